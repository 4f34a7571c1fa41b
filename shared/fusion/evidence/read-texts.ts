import { BestFew } from '../../bytes/best-few.ts';
import { IntList, withRoom } from '../../bytes/growing.ts';
import { BLOCKS } from '../features.ts';
import type { Landmarks } from '../fit/landmarks.ts';
import type { TextModel } from '../fit/text-model.ts';
import { LANDMARK, RATIO_STEPS_A_NAT, ratioOfSteps, type TextEvidence } from './evidence.ts';
import { MOST_LANDMARKS } from './scratch.ts';
import { scorerOf, type TextScorer } from './text-scorer.ts';

/** All that is learnt from text. */
export interface TermModel extends TextModel, Landmarks {}

/** Text that moves the prior by fewer nats than this has no telling word, and counts for nothing. */
const LEAST_DIVERGENCE = 0.02;
const GAIN = BLOCKS.landmark.at.gain;
/** No text rules a region out. */
const LEAST_LOG_RATIO = -5 * RATIO_STEPS_A_NAT;

/** A round passes on this many regions at most, and only those that the words make half as likely again. */
const TELLING_REGIONS = 4;
const TELLING_LOG_RATIO = Math.ceil(Math.log(1.5) * RATIO_STEPS_A_NAT);
const SAYS_NOTHING = Int8Array.of(0);

export interface Text {
  /** Each once, as positions in the model to read it with: words and accounts first. */
  readonly terms: Int32Array;
  readonly model: TermModel;
  /** Whether the user wrote anything, and so gets at least the prior. */
  readonly wrote: boolean;
}

/** `textOf` gives nothing for a row whose text is not wanted. */
export function readTexts(
  inverseTemperature: number,
  rows: number,
  textOf: (row: number) => Text | undefined,
): TextEvidence {
  const [firstLogRatio, firstTelling, firstLandmark] = Array.from({ length: 3 }, () => new Uint32Array(rows + 1));
  const [telling, marked] = [new IntList(), new IntList()];
  const [regions, landmarks] = [new BestFew(TELLING_REGIONS), new BestFew(MOST_LANDMARKS)];
  let traits: Float32Array = new Float32Array(0);
  let logRatios: Int8Array = new Int8Array(0);
  let filled = 0;

  const addRegions = (scorer: TextScorer, { regionShares }: TermModel): void => {
    const isTelling = scorer.temper(inverseTemperature) >= LEAST_DIVERGENCE;
    const steps = isTelling ? scorer.inSteps(RATIO_STEPS_A_NAT, LEAST_LOG_RATIO) : SAYS_NOTHING;
    logRatios = withRoom(logRatios, filled + steps.length);
    logRatios.set(steps, filled);
    filled += steps.length;
    regions.size = 0;
    for (let at = 0, count = isTelling ? scorer.findAtLeast(TELLING_LOG_RATIO) : 0; at < count; at++) {
      const region = scorer.found[at];
      regions.add(region, regionShares[region] * ratioOfSteps(steps[region]));
    }
    for (let rank = 0; rank < regions.size; rank++) telling.push(regions.items[rank]);
  };

  const addLandmarks = ({ terms, model: { termSites, termTraits } }: Text): void => {
    landmarks.size = 0;
    for (let at = 0; at < terms.length && terms[at] < termSites.length; at++) {
      const term = terms[at];
      if (termSites[term] >= 0) landmarks.add(term, termTraits[term * LANDMARK + GAIN]);
    }
    traits = withRoom(traits, (marked.length + landmarks.size) * LANDMARK);
    for (let rank = 0; rank < landmarks.size; rank++) {
      const term = landmarks.items[rank];
      for (let trait = 0; trait < LANDMARK; trait++)
        traits[marked.length * LANDMARK + trait] = termTraits[term * LANDMARK + trait];
      marked.push(termSites[term]);
    }
  };

  for (let row = 0; row < rows; row++) {
    const text = textOf(row);
    if (text) {
      const scorer = scorerOf(text.model);
      scorer.read(text.terms);
      if (text.wrote || text.terms.length > 0) addRegions(scorer, text.model);
      addLandmarks(text);
    }
    firstLogRatio[row + 1] = filled;
    firstTelling[row + 1] = telling.length;
    firstLandmark[row + 1] = marked.length;
  }
  return {
    firstLogRatio,
    logRatios: logRatios.subarray(0, filled),
    firstTelling,
    tellingRegions: new Uint8Array(telling.view()),
    firstLandmark,
    landmarkSites: marked.view(),
    landmarks: traits.subarray(0, marked.length * LANDMARK),
  };
}
