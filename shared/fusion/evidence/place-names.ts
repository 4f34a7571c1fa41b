import type { Attribute, UserAttribute } from '../../ingest/attributes.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import {
  type Cue,
  type Reading,
  readCommunity,
  readLanguage,
  readLocation,
  readProse,
  readTimeZone,
  type Toponym,
} from '../../places/toponyms.ts';
import { loadTowns } from '../../places/towns.ts';
import { keyOfArea, keyOfPlace, TYPICAL_REACH } from '../prior/sites.ts';
import { REPORT, REPORT_KINDS } from './report-kinds.ts';

/** One place that a name may mean. */
export interface Sense {
  readonly kind: number;
  readonly key: number;
  /** Its prior is this area's times `weight`. */
  readonly area: number;
  readonly weight: number;
}

/** A place name as one kind of evidence, before the prior has chosen among its namesakes. Plain JSON. */
export interface PlaceName {
  /** The name without case, accents or spaces. */
  readonly key: string;
  readonly kind: number;
  readonly senses: readonly Sense[];
}

/** One user's use of a name. For a mention, the strength is the probability that they live near the place, by its wording alone. */
export interface NameUse {
  /** A position among the reader's names. */
  readonly name: number;
  readonly strength: number;
}

/** The strength of a name that is surely a place, by what stands beside it. */
const IN_LOCATION: Record<Cue, number> = { home: 1, here: 1, address: 1, none: 1, origin: 0.3 };
const IN_BIO: Record<Cue, number> = { home: 1.5, here: 1, address: 1, none: 0.4, origin: 0.25 };
const IN_POST: Record<Cue, number> = { home: 1.5, here: 0.75, address: 0.6, none: 0.5, origin: 0.45 };
/** In a bio, a name that is likelier a word than not is a team's, an employer's or a person's. */
const BIO_WORDINESS = 0.5;
/** Each further use of a name by one user adds this share of its odds. */
const REPEAT = 0.5;
const MOST_REMEMBERED = 100_000;

function senseOf({ entity, lat, lon, radiusKm, level, weight, isPart }: Reading, kind: number): Sense {
  const [tree, towns] = [loadAreaTree(), loadTowns()];
  const own = kind === REPORT.profileTown && (level === 'region' || level === 'country') ? REPORT.profileArea : kind;
  if (entity < 0) return { kind: own, key: keyOfPlace(lat, lon, 0), area: WORLD, weight };
  const isTown = entity < towns.lat.length;
  const area = isTown ? tree.townNodes[entity] : tree.zoneNodes[entity - towns.lat.length];
  // A district, or a village within a city, has no area of its own.
  const isWhole = isTown ? tree.places[area] === entity || tree.seats[area] === entity : !isPart;
  const share = isTown && !isWhole ? Math.min(1, (towns.population[entity] + 500) / tree.people[area]) : 1;
  return {
    kind: own,
    key: isWhole ? keyOfArea(area) : keyOfPlace(lat, lon, (0.45 * radiusKm) / TYPICAL_REACH),
    area,
    weight: weight * share,
  };
}

const signOf = (key: string, readings: readonly Reading[]): Toponym[] =>
  readings.length > 0 ? [{ key, readings, cue: 'none', wordiness: 0 }] : [];

interface AttributeReader {
  readonly kind: number;
  read(text: string): Toponym[];
  strengthOf(found: Toponym): number;
}

const ATTRIBUTE_READERS: Record<Attribute, AttributeReader> = {
  location: {
    kind: REPORT.profileTown,
    read: readLocation,
    strengthOf: ({ cue, wordiness }) => IN_LOCATION[cue] * (1 - wordiness) ** 2,
  },
  bio: {
    kind: REPORT.bio,
    read: readProse,
    strengthOf: ({ cue, wordiness }) => IN_BIO[cue] * (1 - wordiness) * (wordiness > BIO_WORDINESS ? BIO_WORDINESS : 1),
  },
  community: { kind: REPORT.statement, read: readCommunity, strengthOf: ({ wordiness }) => 0.7 * (1 - wordiness) },
  language: { kind: REPORT.language, read: (code) => signOf(code, readLanguage(code)), strengthOf: () => 1 },
  timeZone: { kind: REPORT.timeZone, read: (zone) => signOf(zone, readTimeZone(zone)), strengthOf: () => 1 },
};

const FEW_USES = 12;

function mayRepeat(uses: readonly NameUse[]): boolean {
  for (let at = 1; at < uses.length; at++)
    for (let other = 0; other < at; other++) if (at === FEW_USES || uses[other].name === uses[at].name) return true;
  return false;
}

/** Reads the place names in users' attributes and posts, and numbers the distinct ones. */
export class NameReader {
  readonly names: PlaceName[] = [];
  private readonly numbers = new Map<string, number>();
  /** By kind. Readings are shared by all who write a name alike, and most who fill in a field type what others have. */
  private readonly byReadings = REPORT_KINDS.map(() => new WeakMap<readonly Reading[], number>());
  private readonly byText = REPORT_KINDS.map(() => new Map<string, NameUse[]>());

  /** Each name once. Without `withMentions`, only statements are taken from the posts. */
  read(attributes: readonly UserAttribute[], posts: readonly string[], withMentions: boolean): NameUse[] {
    const uses: NameUse[] = [];
    for (const attribute of attributes) for (const use of this.readAttribute(attribute)) uses.push(use);
    for (const post of posts) {
      for (const found of readProse(post)) {
        const kind = found.cue === 'home' ? REPORT.statement : REPORT.mention;
        if (kind === REPORT.statement || withMentions)
          uses.push(this.use(found, kind, IN_POST[found.cue] * (1 - found.wordiness ** 2)));
      }
    }
    return mayRepeat(uses) ? this.mergeRepeats(uses) : uses;
  }

  private mergeRepeats(uses: readonly NameUse[]): NameUse[] {
    const byName = new Map<number, number[]>();
    for (const { name, strength } of uses) if (!byName.get(name)?.push(strength)) byName.set(name, [strength]);
    return Array.from(byName, ([name, strengths]) => {
      const [most, times] = [strengths.reduce((a, b) => Math.max(a, b)), 1 + REPEAT * Math.log2(strengths.length)];
      return {
        name,
        strength: this.names[name].kind === REPORT.mention ? (most * times) / (1 - most + most * times) : most * times,
      };
    });
  }

  private readAttribute({ name, text }: UserAttribute): NameUse[] {
    const { kind, read, strengthOf } = ATTRIBUTE_READERS[name];
    const known = name === 'bio' ? undefined : this.byText[kind];
    let uses = known?.get(text);
    if (uses === undefined) {
      uses = read(text).map((found) => this.use(found, kind, strengthOf(found)));
      if (known && known.size < MOST_REMEMBERED) known.set(text, uses);
    }
    return uses;
  }

  private use({ key, readings }: Toponym, kind: number, strength: number): NameUse {
    let name = this.byReadings[kind].get(readings);
    if (name === undefined || this.names[name].key !== key) {
      const id = `${kind} ${key} ${readings.map(({ entity, lat, lon }) => (entity < 0 ? `${lat} ${lon}` : entity))}`;
      name =
        this.numbers.get(id) ??
        this.names.push({ key, kind, senses: readings.map((reading) => senseOf(reading, kind)) }) - 1;
      this.numbers.set(id, name);
      this.byReadings[kind].set(readings, name);
    }
    return { name, strength };
  }
}
