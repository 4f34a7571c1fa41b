import { readFileSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { unpack } from '../bytes/pack.ts';
import { stringReader } from '../bytes/string-table.ts';
import {
  COMMON_NOUN,
  isContent,
  isFinal,
  type KoreanModel,
  lettersOf,
  NO_TAG,
  PLACE,
  trigramAt,
} from './korean-model.ts';

// A run of Hangul is cut into the pieces, and each piece given the reading as morphemes, that minimise
//
//   cost = Σ over pieces of cost(reading) + Σ over morphemes of -ln P(tag | the two tags before),
//
// by Viterbi's algorithm. A syllable that begins no piece is a noun by itself, and a short run that costs too much
// however it is cut is one unknown noun.

const UNKNOWN_SYLLABLE_COST = 4;
const unknownRunCost = (syllables: number): number =>
  syllables >= 3 && syllables <= 7 ? 11.2 * Math.sqrt(syllables) : Number.POSITIVE_INFINITY;
/** A path that costs this much more than the best one to the same letter is given up. */
const BEAM = 10;
const UNKNOWN = -1;

/** The cheapest way found to reach a letter with these two last tags. */
interface Path {
  readonly cost: number;
  readonly lastButOne: number;
  readonly last: number;
  /** Its last piece: the reading or `UNKNOWN`, the letter where it starts, and the path up to there. */
  readonly reading: number;
  readonly start: number;
  readonly before: Path | undefined;
}

const EMPTY: Path = { cost: 0, lastButOne: NO_TAG, last: NO_TAG, reading: UNKNOWN, start: 0, before: undefined };

let loaded: { readonly model: KoreanModel; readonly nounsOf: (reading: number) => string } | undefined;

function load(): NonNullable<typeof loaded> {
  const model = unpack<KoreanModel>(readFileSync(assetPath('korean.bin')));
  return { model, nounsOf: stringReader(model) };
}

/** Among readings that share their first `depth` letters and have more, the first whose next is at least `letter`. */
function firstFrom(model: KoreanModel, from: number, to: number, depth: number, letter: number): number {
  const { letters, firstLetter } = model;
  let low = from;
  for (let high = to; low < high; ) {
    const middle = (low + high) >> 1;
    if (letters[firstLetter[middle] + depth] < letter) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Puts a path among those to the same letter, the cheapest first, unless one of them makes it needless. */
function offer(rivals: Path[], path: Path): void {
  let at = 0;
  while (at < rivals.length && (rivals[at].last !== path.last || rivals[at].lastButOne !== path.lastButOne)) at++;
  if (at < rivals.length && rivals[at].cost <= path.cost) return;
  for (; at > 0 && rivals[at - 1].cost > path.cost; at--) rivals[at] = rivals[at - 1];
  rivals[at] = path;
}

/** Offers each of the paths to a letter, with one more reading after it. */
function extend(model: KoreanModel, paths: readonly Path[], reading: number, start: number, rivals: Path[]): void {
  const { places, costs, tags, transitions } = model;
  const place = places[reading];
  const first = tags[4 * reading];
  const second = tags[4 * reading + 1];
  for (let at = 0; at < paths.length && paths[at].cost <= paths[0].cost + BEAM; at++) {
    const before = paths[at];
    if (place <= NO_TAG ? place !== before.last : place === PLACE.afterContent && !isContent(before.last)) continue;
    const cost =
      before.cost +
      costs[reading] +
      transitions[trigramAt(before.lastButOne, before.last, first)] +
      transitions[trigramAt(before.last, first, second)];
    if (rivals.length > 0 && cost > rivals[0].cost + BEAM) continue;
    const lastButOne = second === NO_TAG ? before.last : tags[4 * reading + 2];
    offer(rivals, { cost, lastButOne, last: tags[4 * reading + 3], reading, start, before });
  }
}

function cheapestPath(model: KoreanModel, letters: readonly number[]): Path {
  const { firstLetter, firstReading, places, tags, transitions } = model;
  const isInSyllable = (at: number): boolean => at < letters.length && isFinal(letters[at]);
  const pathsTo: Path[][] = [[EMPTY]];
  while (pathsTo.length <= letters.length) pathsTo.push([]);
  for (let start = 0; start < letters.length; start++) {
    const paths = pathsTo[start];
    if (paths.length === 0) continue;
    let beginsPiece = false;
    let low = firstReading[letters[start]];
    let high = firstReading[letters[start] + 1];
    for (let end = start + 1; low < high; end++) {
      for (; low < high && firstLetter[low + 1] - firstLetter[low] === end - start; low++) {
        if (places[low] === PLACE.wholeRun && end - start < letters.length) continue;
        // Only a word's stem can leave its last syllable to an ending.
        if (!isInSyllable(end)) beginsPiece ||= places[low] === PLACE.anywhere;
        else if (tags[4 * low + 1] !== NO_TAG || !isContent(tags[4 * low])) continue;
        extend(model, paths, low, start, pathsTo[end]);
      }
      if (end === letters.length) break;
      low = firstFrom(model, low, high, end - start, letters[end]);
      high = firstFrom(model, low, high, end - start, letters[end] + 1);
    }
    if (beginsPiece || isInSyllable(start)) continue;
    for (const before of paths) {
      const { lastButOne, last } = before;
      const cost = before.cost + UNKNOWN_SYLLABLE_COST + transitions[trigramAt(lastButOne, last, COMMON_NOUN)];
      const path = { cost, lastButOne: last, last: COMMON_NOUN, reading: UNKNOWN, start, before };
      offer(pathsTo[start + (isInSyllable(start + 1) ? 2 : 1)], path);
    }
  }
  return pathsTo[letters.length][0];
}

/** `isOneCommonNoun` holds for a word of the dictionary and for an unknown run alike. */
function analyse(hangul: string): { readonly nouns: string[]; readonly isOneCommonNoun: boolean } {
  loaded ??= load();
  const letters = lettersOf(hangul);
  const best = cheapestPath(loaded.model, letters);
  if (best.cost > unknownRunCost(hangul.length)) return { nouns: [hangul], isOneCommonNoun: true };
  const nouns: string[] = [];
  for (let path = best, end = letters.length; path.before; end = path.start, path = path.before) {
    const found =
      path.reading === UNKNOWN
        ? String.fromCharCode(...letters.slice(path.start, end)).normalize()
        : loaded.nounsOf(path.reading);
    if (found.includes(' ')) nouns.push(...found.split(' ').reverse());
    else if (found !== '') nouns.push(found);
  }
  return { nouns: nouns.reverse(), isOneCommonNoun: nouns[0] === hangul && best.last === COMMON_NOUN };
}

/** A name and a particle. 도, 로, 이 and 가 are left out, and 을 in 마을: they end the names of islands, roads and villages. */
const WITH_PARTICLE = /^(.{2,}?)(?:에서?[는도의]?|까지|부터|으로|이랑|처럼|[의은는를]|(?<![마가노])을)$/;

/** The common and proper nouns in a run of Hangul, without their particles: 부산에서 ("in Busan") gives 부산. */
export function koreanNouns(hangul: string): string[] {
  const { nouns, isOneCommonNoun } = analyse(hangul);
  // A form that is not in the dictionary, as many place names are not, is taken for one common noun, particle and all.
  // A noun that is, and that only ends like a particle (민주주의), shows itself by shedding a further one.
  const name = isOneCommonNoun ? WITH_PARTICLE.exec(hangul)?.[1] : undefined;
  return name !== undefined && analyse(`${hangul}에서`).nouns[0] !== hangul ? analyse(name).nouns : nouns;
}
