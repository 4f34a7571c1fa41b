// Finds the names and the addresses among the words of a profile's location, from left to right.
import { NAMING } from '../names.ts';
import { landsAbbreviated, qualify } from './address.ts';
import { readAlone, type Setting } from './lone-name.ts';
import { isContinent, isStateCode, isTown, type Meaning, meaningsOf, NOTHING, standsAlone } from './meanings.ts';
import { asAddress, isLikely, type Toponym } from './reading.ts';
import { GAP, LEADING_FILLERS, NOT_PLACES, PREPOSITIONS, TRAILING_FILLERS, type Words, wordSet } from './words.ts';

/** The words from `first` up to `end`. */
interface Name {
  readonly first: number;
  readonly end: number;
  readonly key: string;
  readonly meanings: readonly Meaning[];
}

export interface Mention extends Name {
  /** What it is read as; nothing for a joke, or a code that can only qualify another name. */
  readonly toponym: Toponym<Meaning> | undefined;
  readonly setting: Setting | 'address';
  /** Of an address: the meanings of its first name, and of its last. */
  readonly inners: readonly Meaning[];
  readonly outers: readonly Meaning[];
}

/** With the names that start at each word. */
interface Text extends Words {
  readonly names: (readonly Name[] | undefined)[];
}

const MOST_NAME_WORDS = 6;
/** A place's own name of this many letters may run across a sign: "Frankfurt (Oder)", "Trinidad & Tobago". */
const PARTED_LETTERS = 10;
/** Codes that are also words. With more words after it, "Portland or" is no address. */
const LITTLE_WORDS = wordSet('in or me ok hi oh on so to am as at de la el al se es do no by is it my and are us up');
/** After a name, these make it another place's: Hamilton Island, Auckland Park. */
const FEATURES = wordSet(
  'island islands forest park valley peninsula hill hills ranges point street avenue road river lake',
);

/** The runs of words from `first` on, the longest first, with what each may mean. */
function namesAt({ words, gaps, names }: Text, first: number): readonly Name[] {
  if (names[first] !== undefined) return names[first];
  const found: Name[] = [];
  let key = '';
  let isParted = false;
  for (let end = first + 1; end <= Math.min(words.length, first + MOST_NAME_WORDS); end++) {
    key += words[end - 1];
    const meanings = isParted && key.length < PARTED_LETTERS ? NOTHING : meaningsOf(key);
    if (!isParted || meanings[0]?.naming === NAMING.own) found.push({ first, end, key, meanings });
    if (gaps[end] === GAP.comma || (isParted && gaps[end] !== GAP.space)) break;
    isParted ||= gaps[end] !== GAP.space;
  }
  names[first] = found.reverse();
  return found;
}

const isJoining = (word: string): boolean => word === 'and' || word === 'or';

/** Where the fillers before a word start. */
export function beforeFillers({ words, gaps }: Words, first: number): number {
  let at = first;
  while (gaps[at] === GAP.space && LEADING_FILLERS.has(words[at - 1])) at--;
  return at;
}

/** The first word from `end` on that is no filler of the same phrase. */
function pastFillers({ words, gaps }: Words, end: number): number {
  let at = end;
  while (gaps[at] === GAP.space && TRAILING_FILLERS.has(words[at])) at++;
  return at;
}

/** Whether a phrase starts at a word, but for fillers, or has a preposition there. */
function opens(text: Words, first: number): boolean {
  const at = beforeFillers(text, first);
  return text.gaps[at] !== GAP.space || PREPOSITIONS.has(text.words[at - 1]) || isJoining(text.words[at - 1]);
}

/** Nothing if the words around a name show that it is none. */
function settingOf(text: Words, { first, end, key, meanings }: Name, followsName: boolean): Setting | undefined {
  const { words, gaps } = text;
  const isFirst = gaps[first] !== GAP.space;
  const isLast = gaps[end] !== GAP.space;
  if (isFirst && isLast) return 'whole';
  // A state's letters need nothing else at a phrase's edge: "Southern NJ", "NSW coast". But "near me" is not Maine.
  if (meanings.some((meaning) => isStateCode(meaning) && standsAlone(meaning, key))) {
    const isCode = key === 'la' || key === 'mount' ? opens(text, first) : !LITTLE_WORDS.has(key);
    if (isCode && (isLast || (isFirst && key.length === 3))) return 'whole';
  }
  if (LITTLE_WORDS.has(key) && !opens(text, first)) return undefined;
  if (LEADING_FILLERS.has(key) || (!isLast && FEATURES.has(words[end]))) return undefined;
  const next = pastFillers(text, end);
  const isOpened = followsName || opens(text, first) || (isLast && meanings.length > 0 && !isTown(meanings[0]));
  return isOpened && (gaps[next] !== GAP.space || isJoining(words[next])) ? 'framed' : 'running';
}

/** A place of this size is meant by its own name, which is then short for nothing else. */
const isWellKnown = ({ naming, population }: Meaning): boolean => naming === NAMING.own && population >= 100_000;

/** The places of `inner` that a later name holds or, if it ends its phrase, abbreviates a land around. */
function narrow({ gaps }: Words, inner: Name, { key, end, meanings }: Name): readonly Meaning[] {
  const exact = meanings.length === 0 ? meanings : qualify(inner.meanings, meanings);
  if (exact.length > 0) return inner.meanings[0].level !== 'country' && isContinent(key) ? NOTHING : exact;
  if (gaps[end] === GAP.space || (key.length > 3 && (meanings.some(isWellKnown) || NOT_PLACES.has(key)))) return exact;
  return qualify(inner.meanings, landsAbbreviated(key, inner.meanings));
}

/** The longest address that starts with a name, and its last name: each settles further what the first means. */
function extend(text: Text, inner: Name): { address: Name; outer: Name } | undefined {
  const { words, gaps } = text;
  // Fillers may stand between the two, or start the outer name, as in "Durban, South Africa".
  const last = pastFillers(text, inner.end);
  for (let at = inner.end; at < words.length && gaps[at] <= GAP.dash; at++) {
    const outers = namesAt(text, at);
    for (let next = 0; next < outers.length; next++) {
      const outer = outers[next];
      const meanings = narrow(text, inner, outer);
      if (meanings.length === 0) {
        // "West Virginia" is not Virginia, but "West London" is London.
        if (outer.end > at + 1 && outer.meanings.some((each) => !isTown(each) && each.naming < NAMING.other)) return;
        continue;
      }
      const address = { first: inner.first, end: outer.end, key: inner.key + outer.key, meanings };
      const longer = extend(text, address);
      if (longer !== undefined) return longer;
      const isWord = gaps[at] === GAP.space && gaps[outer.end] === GAP.space && LITTLE_WORDS.has(outer.key);
      if (!isWord) return { address, outer };
    }
    if (at >= last && !LEADING_FILLERS.has(words[at]) && words[at] !== 'in') break;
  }
  return undefined;
}

/** An address whose town stands amid other words must be a large one: "Fort Vermilion, AB" is not Vermilion. */
const AMID_WORDS_PEOPLE = 20_000;

function addressAt(text: Text, name: Name): Mention | undefined {
  const extended = extend(text, name);
  if (extended === undefined) return undefined;
  const { first, end, key, meanings } = extended.address;
  const best = meanings[0];
  // "Made in US" is not Indiana, though "LA CA" is Los Angeles.
  const isWord = (LITTLE_WORDS.has(name.key) || LEADING_FILLERS.has(name.key)) && best.naming !== NAMING.everyday;
  if (isWord && (text.gaps[first] === GAP.space || (name.key !== 'on' && text.gaps[name.end] === GAP.space)))
    return undefined;
  if (isTown(best) && best.writers < AMID_WORDS_PEOPLE && !opens(text, first)) return undefined;
  const toponym = asAddress(key, meanings);
  return {
    first,
    end,
    key,
    meanings,
    toponym,
    setting: 'address',
    inners: name.meanings,
    outers: extended.outer.meanings,
  };
}

function loneNameAt(text: Words, name: Name, followsName: boolean): Mention | undefined {
  const { first, end, key, meanings } = name;
  const isJoke = NOT_PLACES.has(key);
  const setting = isJoke || meanings.length > 0 ? settingOf(text, name, followsName) : undefined;
  if (setting === undefined) return undefined;
  const isOneWord = end === first + 1;
  const spaced = isOneWord ? key : text.words.slice(first, end).join(' ');
  const toponym = isJoke ? undefined : readAlone(spaced, key, meanings, setting);
  // An unlikely name hides those within it only if it is a place's own: "Paris Crossing", but not "London Town".
  const isOwn = meanings[0]?.naming === NAMING.own && text.words[first].length > 2;
  const isKept = isOneWord ? setting !== 'running' : isJoke || (setting === 'whole' && isOwn);
  return isKept || isLikely(toponym)
    ? { first, end, key, meanings, toponym, setting, inners: NOTHING, outers: NOTHING }
    : undefined;
}

/** "Salem MA" is an address before it is Salema in Portugal. */
function isBetter(address: Mention, rival: Mention | undefined): boolean {
  if (rival === undefined || address.end !== rival.end) return address.end > (rival?.end ?? 0);
  return (
    rival.setting !== 'address' && (!isLikely(rival.toponym) || address.meanings[0].writers > rival.meanings[0].writers)
  );
}

/** At each word, the name or the address that explains most words is taken. */
export function findMentions({ words, gaps }: Words): Mention[] {
  const text: Text = { words, gaps, names: new Array(words.length) };
  const mentions: Mention[] = [];
  for (let at = 0, followsName = false; at < words.length; ) {
    let best: Mention | undefined;
    const names = namesAt(text, at);
    for (let next = 0; next < names.length; next++) {
      const name = names[next];
      const address = name.meanings.length === 0 ? undefined : addressAt(text, name);
      if (address !== undefined && isBetter(address, best)) best = address;
      best ??= loneNameAt(text, name, followsName);
    }
    if (best !== undefined) mentions.push(best);
    at = best?.end ?? at + 1;
    followsName = isLikely(best?.toponym);
  }
  return mentions;
}
