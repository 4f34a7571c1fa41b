import type { StringTable } from '../../bytes/string-table.ts';
import { nameKey } from '../name-key.ts';
import { TextNumbers } from '../text-numbers.ts';
import { qualify } from './address.ts';
import { readFlags } from './countries.ts';
import { Cues, isOwn, type Sense } from './cues.ts';
import { entryOf, isName, loadLexicon, TRAIT, wordOddsOf } from './lexicon.ts';
import {
  foremost,
  isContinent,
  type Meaning,
  meaningsOf,
  NOTHING,
  only,
  standsAlone,
  withoutShadowed,
} from './meanings.ts';
import { ADDRESS_WORDINESS, chanceOf, MOST_WORDINESS, type Toponym } from './reading.ts';
import { BREAK, EMPTY_HASH, extendHash, MARK, PUNCTUATION, Tokens } from './tokens.ts';

/** A name in the lexicon, as the tokens from `first` up to `end`. */
interface Span {
  readonly first: number;
  readonly end: number;
  readonly entry: number;
}

interface Name {
  readonly key: string;
  readonly meanings: readonly Meaning[];
  /** What it may mean with nothing after it. */
  readonly readings: readonly Meaning[];
  /** The addresses that it makes with names that have followed it; null where it makes none. */
  addresses: Map<Name, Name | null> | undefined;
}

/** What each circumstance multiplies a name's odds of being a plain word by. */
const FACTOR = { lowerCase: 2, capital: 1 / 6, cue: 1 / 12, preposition: 1 / 3, inLongerName: 8, attribute: 3 };
/** The least odds in some circumstances, however distinctive the name is. */
const LEAST_ODDS = { inLongerName: 3, attribute: 1.2 };
/** The odds of initials that are written in capitals. */
const CODE_ODDS = 0.7;
/** Above these odds a name is first of all a word, and needs capitals to be half of an address. */
const WORD_ODDS = 8;
const MOST_ODDS = MOST_WORDINESS / (1 - MOST_WORDINESS);
/** Three letters or fewer are too often initials to mean a smaller place: UN is not the village of Un. */
const SHORT_NAME_PEOPLE = 50_000;
/** A district, a city, a region and a country. */
const LONGEST_ADDRESS = 4;
const MOST_REMEMBERED = 50_000;

/** Japanese, Korean and Chinese put the larger place first. */
const LARGEST_FIRST = /^[\p{Script=Han}\p{Script=Hangul}\p{Script=Katakana}]/u;

/** The address that two names make, if one lies in the other. */
function join(name: Name, next: Name): Name | null {
  name.addresses ??= new Map();
  let address = name.addresses.get(next);
  if (address === undefined) {
    const inner = LARGEST_FIRST.test(name.key) ? next : name;
    const outer = inner === name ? next : name;
    const key = name.key + next.key;
    const meanings = isContinent(outer.key) ? NOTHING : qualify(inner.meanings, outer.meanings);
    address = meanings.length === 0 ? null : { key, meanings, readings: foremost(key, meanings), addresses: undefined };
    name.addresses.set(next, address);
  }
  return address;
}

function nameWritten(written: string): Name {
  const key = nameKey(written);
  const meanings = meaningsOf(key);
  const leastPeople = /^[a-z]{1,3}$/.test(key) ? SHORT_NAME_PEOPLE : 0;
  const alone = only(withoutShadowed(meanings), (each) => standsAlone(each, key) && each.population >= leastPeople);
  return { key, meanings, readings: foremost(key, alone), addresses: undefined };
}

class ProseReader {
  private readonly slots = loadLexicon().slots;
  private readonly cues = new Cues(loadLexicon().cues);
  readonly tokens = new Tokens(loadLexicon().characters);
  /** By how they are written. */
  private readonly numbers = new TextNumbers();
  readonly names: Name[] = [];

  /** In the text that `tokens` has read. */
  findToponyms(): Toponym<Meaning>[] {
    const { count, marks, hasFlag } = this.tokens;
    const found: Toponym<Meaning>[] = [];
    for (let at = 0; at < count; ) {
      const span = marks[at] & MARK.glued ? undefined : this.longestName(at);
      at = span === undefined ? at + 1 : this.readName(span, found);
    }
    return hasFlag ? found.concat(readFlags(this.tokens.text())) : found;
  }

  private longestName(first: number): Span | undefined {
    const { count, hashes, marks } = this.tokens;
    let longest: Span | undefined;
    for (let at = first, hash = EMPTY_HASH; at < count && (at === first || !(marks[at] & BREAK)); at++) {
      hash = extendHash(hash, hashes[at]);
      const entry = entryOf(this.slots, hash);
      if (isName(entry)) longest = { first, end: at + 1, entry };
      if (!(entry & TRAIT.continues)) break;
    }
    return longest;
  }

  private nameOf({ first, end }: Span): Name {
    const { tokens, names, numbers } = this;
    const known = numbers.find(0, tokens.bytes, 2 * tokens.starts[first], 2 * tokens.ends[end - 1]);
    if (known >= 0) return names[known];
    const name = nameWritten(tokens.text(tokens.starts[first], tokens.ends[end - 1]));
    numbers.add(names.push(name) - 1);
    return name;
  }

  /** Adds the toponym that starts with a name, if there is one, and returns the token to go on from. */
  private readName(span: Span, found: Toponym<Meaning>[]): number {
    const { first, entry } = span;
    const isPlainWord = wordOddsOf(entry) * FACTOR.cue > MOST_ODDS && !(this.tokens.marks[first] & MARK.capital);
    if (isPlainWord) return first + 1;

    let address: Name | undefined;
    let last = span;
    for (let names = 1; names < LONGEST_ADDRESS; names++) {
      const next = this.nextInAddress(last);
      if (next === undefined) break;
      const joined = join(address ?? this.nameOf(span), this.nameOf(next));
      if (joined === null) break;
      address = joined;
      last = next;
    }

    const sense = this.senseAround(first, last.end, address !== undefined);
    const odds = address === undefined ? this.oddsOf(span, sense) : 0;
    if (odds > MOST_ODDS) return first + 1;
    const { key, readings } = address ?? this.nameOf(span);
    if (readings.length === 0) return first + 1;
    found.push({
      key,
      readings,
      cue: isOwn(sense) && odds <= 1 ? sense : address !== undefined && sense !== 'away' ? 'address' : 'none',
      wordiness: address === undefined ? chanceOf(odds) : ADDRESS_WORDINESS,
    });
    return last.end;
  }

  /** The name after another, if the two are written as an address is: "Hope, AR", "omaha ne", but not "Portland or". */
  private nextInAddress({ first, end, entry }: Span): Span | undefined {
    const { marks } = this.tokens;
    const next = marks[end] & BREAK & ~MARK.comma ? undefined : this.longestName(end);
    if (next === undefined || marks[first] & MARK.syllable) return next;
    const hasComma = (marks[end] & MARK.comma) > 0;
    if (!hasComma && !(next.entry & TRAIT.land)) return undefined;
    const isCode = (next.entry & TRAIT.code) > 0 && (marks[end] & MARK.upper) > 0 && !(marks[first] & MARK.upper);
    if (wordOddsOf(entry) > WORD_ODDS && !(marks[first] & MARK.capital && (hasComma || isCode))) return undefined;
    if (isCode || wordOddsOf(next.entry) <= WORD_ODDS) return next;
    const endsPhrase = (marks[next.end] & PUNCTUATION) > 0;
    return (hasComma ? endsPhrase : next.entry & TRAIT.code && !(next.entry & TRAIT.caseless)) ? next : undefined;
  }

  private senseAround(first: number, end: number, isAddress: boolean): Sense | undefined {
    const before = this.cues.senseBefore(this.tokens, first);
    const after = this.cues.senseAfter(this.tokens, first, end);
    if (after !== undefined && (before === undefined || before === 'place' || after === 'home')) return after;
    // "From Paris Hilton" is no origin.
    const isInTitle = !isAddress && after === undefined && this.isTitleWord(end) && this.cues.runsOn(this.tokens, end);
    return isInTitle ? 'title' : before;
  }

  private isTitleWord(at: number): boolean {
    return (this.tokens.marks[at] & (MARK.capital | MARK.upper)) === MARK.capital;
  }

  private oddsOf({ first, end, entry }: Span, sense: Sense | undefined): number {
    const { marks, starts, ends } = this.tokens;
    const mark = marks[first];
    const isBeside = sense !== undefined && sense !== 'title';
    const isTwoLetters = ends[first] - starts[first] === 2 && entry & TRAIT.code;
    const isBare = entry & TRAIT.bare && (!isTwoLetters || mark & MARK.upper);
    if (!isBeside && !isBare && !(mark & MARK.hashtag)) return Number.POSITIVE_INFINITY;

    let odds = wordOddsOf(entry);
    const caseTells = !(entry & TRAIT.caseless);
    if (!(mark & (MARK.capital | MARK.syllable | MARK.hashtag))) odds *= FACTOR.lowerCase;
    else if (entry & TRAIT.code) {
      const isShouted = (marks[end] | (first > 0 && !(mark & BREAK) ? marks[first - 1] : 0)) & MARK.upper;
      if (mark & MARK.upper && caseTells && !isShouted) odds = Math.min(odds, CODE_ODDS);
    } else if (caseTells && this.isTitleWord(end - 1) && !(marks[end - 1] & (BREAK & ~MARK.comma)))
      odds *= FACTOR.capital;

    if (isBeside) return odds * (isOwn(sense) ? FACTOR.cue : FACTOR.preposition);
    const followsName =
      !(mark & PUNCTUATION) &&
      this.isTitleWord(first - 1) &&
      !this.cues.isLinking(this.tokens, first - 1) &&
      (!caseTells || !(marks[first - 1] & BREAK));
    if (sense === 'title' || followsName) return Math.max(odds * FACTOR.inLongerName, LEAST_ODDS.inLongerName);
    return this.cues.runsOn(this.tokens, end) ? Math.max(odds * FACTOR.attribute, LEAST_ODDS.attribute) : odds;
  }
}

let reader: ProseReader | undefined;

function currentReader(): ProseReader {
  if (reader === undefined || reader.names.length > MOST_REMEMBERED) reader = new ProseReader();
  return reader;
}

/** The places named in a bio or a post, in their order, and then the countries of its flags. */
export function readProse(text: string): Toponym<Meaning>[] {
  const prose = currentReader();
  prose.tokens.read(text);
  return prose.findToponyms();
}

/** The same for one of a table's texts, which it makes no string of. */
export function readProseAt({ bytes, offsets }: StringTable, at: number): Toponym<Meaning>[] {
  const prose = currentReader();
  prose.tokens.readUtf8(bytes, offsets[at], offsets[at + 1]);
  return prose.findToponyms();
}
