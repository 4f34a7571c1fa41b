import { IntList, withRoom } from '../../bytes/growing.ts';
import { type StringTable, stringReader, toStringTable } from '../../bytes/string-table.ts';
import { ATTRIBUTE, ATTRIBUTES, type Attribute, type UserAttribute } from '../../ingest/attributes.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { TextNumbers } from '../../places/text-numbers.ts';
import {
  type Cue,
  type Reading,
  readCommunity,
  readLanguage,
  readLocation,
  readProseAt,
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
  const tree = loadAreaTree();
  const towns = loadTowns();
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

const ATTRIBUTE_READERS: Record<Exclude<Attribute, 'bio'>, AttributeReader> = {
  location: {
    kind: REPORT.profileTown,
    read: readLocation,
    strengthOf: ({ cue, wordiness }) => IN_LOCATION[cue] * (1 - wordiness) ** 2,
  },
  community: { kind: REPORT.statement, read: readCommunity, strengthOf: ({ wordiness }) => 0.7 * (1 - wordiness) },
  language: { kind: REPORT.language, read: (code) => signOf(code, readLanguage(code)), strengthOf: () => 1 },
  timeZone: { kind: REPORT.timeZone, read: (zone) => signOf(zone, readTimeZone(zone)), strengthOf: () => 1 },
};

const strengthInBio = ({ cue, wordiness }: Toponym): number =>
  IN_BIO[cue] * (1 - wordiness) * (wordiness > BIO_WORDINESS ? BIO_WORDINESS : 1);

const isSameReading = (a: Reading, b: Reading): boolean =>
  a.entity === b.entity && a.weight === b.weight && a.isPart === b.isPart && a.lat === b.lat && a.lon === b.lon;

const areSame = (a: readonly Reading[], b: readonly Reading[]): boolean =>
  a === b || (a.length === b.length && a.every((reading, at) => isSameReading(reading, b[at])));

/** What a thread has read, from shard to shard. Most who fill in a field type what others have. */
class KnownNames {
  readonly names: PlaceName[] = [];
  private readonly readings: (readonly Reading[])[] = [];
  /** By kind, and then by key or, for a point, by latitude: the latest name, and for each name the one before. */
  private readonly latest = REPORT_KINDS.map(() => new Map<string | number, number>());
  private readonly earlier = new IntList();
  /** For each text, where it starts in `uses`: with how many uses it has, and then each one's name and strength. */
  readonly texts = new TextNumbers();
  readonly uses: number[] = [];

  numberOfName({ key, readings }: Toponym, kind: number): number {
    const latest = this.latest[kind].get(key || readings[0].lat) ?? -1;
    for (let name = latest; name >= 0; name = this.earlier.values[name])
      if (areSame(readings, this.readings[name])) return name;
    const senses = readings.map((reading) => senseOf(reading, kind));
    this.latest[kind].set(key || readings[0].lat, this.names.length);
    this.earlier.push(latest);
    this.readings.push(readings);
    return this.names.push({ key, kind, senses }) - 1;
  }

  /** For a text that `texts` has just missed. */
  learn(attribute: number, text: string): number {
    const { kind, read, strengthOf } = ATTRIBUTE_READERS[ATTRIBUTES[attribute] as Exclude<Attribute, 'bio'>];
    const toponyms = read(text);
    const first = this.uses.push(toponyms.length) - 1;
    for (const found of toponyms) this.uses.push(this.numberOfName(found, kind), strengthOf(found));
    return this.texts.add(first);
  }
}

let remembered = new KnownNames();

const FEW_USES = 12;

function mayRepeat(uses: readonly NameUse[]): boolean {
  for (let at = 1; at < uses.length; at++)
    for (let other = 0; other < at; other++) if (at === FEW_USES || uses[other].name === uses[at].name) return true;
  return false;
}

/** Reads the place names in users' attributes and posts, and numbers the distinct ones. */
export class NameReader {
  readonly names: PlaceName[] = [];
  private readonly known: KnownNames;
  /** For each known name: its position in `names`, from 1. */
  private numbers: Int32Array = new Int32Array(0);
  private uses: NameUse[] = [];

  constructor() {
    if (remembered.names.length + remembered.texts.size > MOST_REMEMBERED) remembered = new KnownNames();
    this.known = remembered;
  }

  /** Each name once. Without `withMentions`, only statements are taken from the posts. */
  read(attributes: readonly UserAttribute[], posts: readonly string[], withMentions: boolean): NameUse[] {
    const texts = toStringTable([...attributes.map(({ text }) => text), ...posts]);
    for (const [at, { name }] of attributes.entries()) this.addAttribute(ATTRIBUTE[name], texts, at);
    for (const at of posts.keys()) this.addPost(withMentions, texts, attributes.length + at);
    return this.takeUses();
  }

  /** `attribute` is one of `ATTRIBUTE`. */
  addAttribute(attribute: number, texts: StringTable, at: number): void {
    const { known } = this;
    if (attribute === ATTRIBUTE.bio) {
      for (const found of readProseAt(texts, at)) this.use(known.numberOfName(found, REPORT.bio), strengthInBio(found));
      return;
    }
    let first = known.texts.find(attribute, texts.bytes, texts.offsets[at], texts.offsets[at + 1]);
    if (first < 0) first = known.learn(attribute, stringReader(texts)(at));
    for (let use = first + 1; use < first + 2 * known.uses[first]; use += 2)
      this.use(known.uses[use] | 0, known.uses[use + 1]);
  }

  addPost(withMentions: boolean, texts: StringTable, at: number): void {
    for (const found of readProseAt(texts, at)) {
      const kind = found.cue === 'home' ? REPORT.statement : REPORT.mention;
      if (kind === REPORT.statement || withMentions)
        this.use(this.known.numberOfName(found, kind), IN_POST[found.cue] * (1 - found.wordiness ** 2));
    }
  }

  /** Those of the texts that were added since the last call, each name once. */
  takeUses(): NameUse[] {
    const { uses } = this;
    this.uses = [];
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

  private use(known: number, strength: number): void {
    if (known >= this.numbers.length) this.numbers = withRoom(this.numbers, known + 1);
    this.numbers[known] ||= this.names.push(this.known.names[known]);
    this.uses.push({ name: this.numbers[known] - 1, strength });
  }
}
