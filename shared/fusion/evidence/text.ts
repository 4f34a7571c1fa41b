import { IntList, withRoom } from '../../bytes/growing.ts';
import { GAIN, type Landmarks } from '../train/landmarks.ts';
import { type TextModel, toLeanings } from '../train/text-model.ts';
import { type Clues, LANDMARK, LEANINGS_A_NAT } from './evidence.ts';
import { MOST_LANDMARKS } from './scratch.ts';
import { scorerOf } from './text-scorer.ts';

/** All that is learnt from text. */
export interface TermModel extends TextModel, Landmarks {}

/** Text that moves the prior by fewer nats than this has no telling word, and counts for nothing. */
const LEAST_DIVERGENCE = 0.02;
/** No text rules a region out. */
const LEAST_LEANING = -5 * LEANINGS_A_NAT;

function divergence(leanings: Float64Array, regionShares: Float64Array): number {
  let sum = 0;
  for (let region = 0; region < regionShares.length; region++)
    sum += regionShares[region] * Math.exp(leanings[region]) * leanings[region];
  return sum;
}

/** Moves the landmarks among some terms to the front, and counts them. */
function keepLandmarks(terms: Int32Array, termSites: Int32Array): number {
  let count = 0;
  for (let at = 0; at < terms.length; at++)
    if (terms[at] < termSites.length && termSites[terms[at]] >= 0) terms[count++] = terms[at];
  return count;
}

export interface Text {
  readonly terms: Float64Array;
  /** Whether the user wrote anything, and so gets at least the prior. */
  readonly wrote: boolean;
}

/** `textOf` gives nothing for a row whose text is not wanted. */
export function readClues(
  lexicon: TermModel,
  regionShares: Float64Array,
  sharpness: number,
  rows: number,
  textOf: (row: number) => Text | undefined,
): Clues {
  const { termSites, termTraits } = lexicon;
  const [firstLeaning, firstLandmark] = [new Uint32Array(rows + 1), new Uint32Array(rows + 1)];
  const scorer = scorerOf(lexicon);
  const scores = new Float64Array(regionShares.length);
  const marked = new IntList();
  let leanings: Int8Array = new Int8Array(0);
  let filled = 0;
  for (let row = 0; row < rows; row++) {
    const text = textOf(row);
    const known = text && scorer.know(text.terms);
    if (text && known && (text.wrote || known.length > 0)) {
      scorer.score(known, scores);
      toLeanings(scores, regionShares, sharpness);
      if (divergence(scores, regionShares) < LEAST_DIVERGENCE) scores.fill(0);
      leanings = withRoom(leanings, filled + scores.length);
      for (let region = 0; region < scores.length; region++) {
        leanings[filled++] = Math.max(LEAST_LEANING, Math.min(127, Math.round(scores[region] * LEANINGS_A_NAT)));
      }
      const landmarks = known.subarray(0, keepLandmarks(known, termSites));
      landmarks.sort((a, b) => termTraits[b * LANDMARK + GAIN] - termTraits[a * LANDMARK + GAIN] || a - b);
      for (const term of landmarks.subarray(0, MOST_LANDMARKS)) marked.push(term);
    }
    firstLeaning[row + 1] = filled;
    firstLandmark[row + 1] = marked.length;
  }
  return {
    firstLeaning,
    leanings: leanings.subarray(0, filled),
    firstLandmark,
    landmarkSites: marked.view().map((term) => termSites[term]),
    landmarks: new Float32Array(marked.length * LANDMARK).map(
      (_, at) => termTraits[marked.values[Math.floor(at / LANDMARK)] * LANDMARK + (at % LANDMARK)],
    ),
  };
}
