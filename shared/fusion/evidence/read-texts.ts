import { IntList, withRoom } from '../../bytes/growing.ts';
import { BLOCKS } from '../features.ts';
import type { Landmarks } from '../train/landmarks.ts';
import { type TextModel, toLogRatios } from '../train/text-model.ts';
import { LANDMARK, RATIO_STEPS_A_NAT, type TextEvidence } from './evidence.ts';
import { MOST_LANDMARKS } from './scratch.ts';
import { scorerOf } from './text-scorer.ts';

/** All that is learnt from text. */
export interface TermModel extends TextModel, Landmarks {}

/** Text that moves the prior by fewer nats than this has no telling word, and counts for nothing. */
const LEAST_DIVERGENCE = 0.02;
const GAIN = BLOCKS.landmark.at.gain;
/** No text rules a region out. */
const LEAST_LOG_RATIO = -5 * RATIO_STEPS_A_NAT;

function divergence(logRatios: Float64Array, regionShares: Float64Array): number {
  let sum = 0;
  for (let region = 0; region < regionShares.length; region++)
    sum += regionShares[region] * Math.exp(logRatios[region]) * logRatios[region];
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
  /** The model to read it with. */
  readonly model: TermModel;
  /** Whether the user wrote anything, and so gets at least the prior. */
  readonly wrote: boolean;
}

/** `textOf` gives nothing for a row whose text is not wanted. */
export function readTexts(
  regionShares: Float64Array,
  inverseTemperature: number,
  rows: number,
  textOf: (row: number) => Text | undefined,
): TextEvidence {
  const [firstLogRatio, firstLandmark] = [new Uint32Array(rows + 1), new Uint32Array(rows + 1)];
  const scores = new Float64Array(regionShares.length);
  const marked = new IntList();
  let traits: Float32Array = new Float32Array(0);
  let logRatios: Int8Array = new Int8Array(0);
  let filled = 0;
  for (let row = 0; row < rows; row++) {
    const text = textOf(row);
    const scorer = text && scorerOf(text.model);
    const known = text && scorer?.know(text.terms);
    if (text && scorer && known && (text.wrote || known.length > 0)) {
      scorer.score(known, scores);
      toLogRatios(scores, regionShares, inverseTemperature);
      if (divergence(scores, regionShares) < LEAST_DIVERGENCE) scores.fill(0);
      logRatios = withRoom(logRatios, filled + scores.length);
      for (let region = 0; region < scores.length; region++) {
        logRatios[filled++] = Math.max(LEAST_LOG_RATIO, Math.min(127, Math.round(scores[region] * RATIO_STEPS_A_NAT)));
      }
      const { termSites, termTraits } = text.model;
      const landmarks = known.subarray(0, keepLandmarks(known, termSites));
      landmarks.sort((a, b) => termTraits[b * LANDMARK + GAIN] - termTraits[a * LANDMARK + GAIN] || a - b);
      for (const term of landmarks.subarray(0, MOST_LANDMARKS)) {
        traits = withRoom(traits, (marked.length + 1) * LANDMARK);
        traits.set(termTraits.subarray(term * LANDMARK, (term + 1) * LANDMARK), marked.length * LANDMARK);
        marked.push(termSites[term]);
      }
    }
    firstLogRatio[row + 1] = filled;
    firstLandmark[row + 1] = marked.length;
  }
  return {
    firstLogRatio,
    logRatios: logRatios.subarray(0, filled),
    firstLandmark,
    landmarkSites: marked.view(),
    landmarks: traits.subarray(0, marked.length * LANDMARK),
  };
}
