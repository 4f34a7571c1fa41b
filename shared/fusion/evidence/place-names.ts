import { IntList, withRoom } from '../../bytes/growing.ts';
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

const isSamePlace = (a: Reading, b: Reading): boolean =>
  a.entity === b.entity && (a.entity >= 0 || (a.lat === b.lat && a.lon === b.lon));
const isSameReading = (a: Reading, b: Reading): boolean =>
  isSamePlace(a, b) && a.weight === b.weight && a.isPart === b.isPart && a.lat === b.lat && a.radiusKm === b.radiusKm;

function areSame(a: readonly Reading[], b: readonly Reading[], isSame: typeof isSamePlace): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at] && !isSame(a[at], b[at])) return false;
  return true;
}

/** What a thread has read, from shard to shard. Most who fill in a field type what others have. */
class KnownNames {
  readonly names: PlaceName[] = [];
  /** For each name, the first with its kind, key and places. Only their weights can differ. */
  readonly originals = new IntList();
  private readonly readings: (readonly Reading[])[] = [];
  /** By kind, and then by key or, for a point, by latitude: the latest name, and for each name the one before. */
  private readonly latest = REPORT_KINDS.map(() => new Map<string | number, number>());
  private readonly earlier = new IntList();
  /** A text's uses start at its entry in `firstUse`. */
  private readonly texts = new TextNumbers();
  readonly firstUse = [0];
  readonly useNames = new IntList();
  readonly useStrengths: number[] = [];

  numberOfName({ key, readings }: Toponym, kind: number): number {
    const latest = this.latest[kind].get(key || readings[0].lat) ?? -1;
    let original = this.names.length;
    for (let name = latest; name >= 0; name = this.earlier.values[name]) {
      if (readings === this.readings[name] || areSame(readings, this.readings[name], isSameReading)) return name;
      if (areSame(readings, this.readings[name], isSamePlace)) original = this.originals.values[name];
    }
    this.latest[kind].set(key || readings[0].lat, this.names.length);
    this.earlier.push(latest);
    this.originals.push(original);
    this.readings.push(readings);
    return this.names.push({ key, kind, senses: readings.map((reading) => senseOf(reading, kind)) }) - 1;
  }

  numberOfText(attribute: number, bytes: Buffer, start: number, end: number): number {
    const number = this.texts.numberOf(attribute, bytes, start, end);
    if (number === this.firstUse.length - 1) this.learn(attribute, bytes.toString('utf8', start, end));
    return number;
  }

  private learn(attribute: number, text: string): void {
    const { kind, read, strengthOf } = ATTRIBUTE_READERS[ATTRIBUTES[attribute] as Exclude<Attribute, 'bio'>];
    for (const found of read(text)) {
      this.useNames.push(this.numberOfName(found, kind));
      this.useStrengths.push(strengthOf(found));
    }
    this.firstUse.push(this.useNames.length);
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
  /** For each known original: its position in `names`, from 1. */
  private numbers: Int32Array = new Int32Array(0);
  private uses: NameUse[] = [];

  constructor() {
    if (remembered.names.length + remembered.firstUse.length > MOST_REMEMBERED) remembered = new KnownNames();
    this.known = remembered;
  }

  /** Each name once. Without `withMentions`, only statements are taken from the posts. */
  read(attributes: readonly UserAttribute[], posts: readonly string[], withMentions: boolean): NameUse[] {
    for (const { name, text } of attributes)
      this.addAttribute(ATTRIBUTE[name], Buffer.from(text), 0, Buffer.byteLength(text));
    for (const post of posts) this.addPost(withMentions, Buffer.from(post), 0, Buffer.byteLength(post));
    return this.takeUses();
  }

  /** Texts are ranges of UTF-8, and `attribute` is one of `ATTRIBUTE`. */
  addAttribute(attribute: number, bytes: Buffer, start: number, end: number): void {
    const { known } = this;
    if (attribute === ATTRIBUTE.bio) {
      for (const found of readProseAt(bytes, start, end))
        this.use(known.numberOfName(found, REPORT.bio), strengthInBio(found));
    } else {
      const text = known.numberOfText(attribute, bytes, start, end);
      for (let at = known.firstUse[text]; at < known.firstUse[text + 1]; at++)
        this.use(known.useNames.values[at], known.useStrengths[at]);
    }
  }

  addPost(withMentions: boolean, bytes: Buffer, start: number, end: number): void {
    for (const found of readProseAt(bytes, start, end)) {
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
    const original = this.known.originals.values[known];
    if (original >= this.numbers.length) this.numbers = withRoom(this.numbers, original + 1);
    this.numbers[original] ||= this.names.push(this.known.names[known]);
    this.uses.push({ name: this.numbers[original] - 1, strength });
  }
}
