import { unpack } from '../bytes/pack.ts';
import { UserError } from '../errors.ts';
import { LEVEL } from '../places/area-levels.ts';
import { sumOf } from '../stats/sums.ts';
import type { DecisionRule } from './apply/decide.ts';
import { UNCALIBRATED } from './calibration.ts';
import { NO_NAMES } from './evidence/name-odds.ts';
import { REPORT } from './evidence/report-kinds.ts';
import type { BlockName } from './features.ts';
import { BLOCKS, CANDIDATE_FEATURES, OUTPUTS_AT, WEIGHT_NAMES } from './features.ts';
import type { TextModel } from './fit/text-model.ts';
import { nearestScale, SCALES } from './prior/scales.ts';
import type { PublishedModel } from './published.ts';
import { byName, MODEL_FILE, MODEL_FORMAT, rowsByKind } from './published.ts';

// Reads `fusion-model.bin` of every format.

interface Format2 extends Omit<PublishedModel, 'weights' | 'errorModel' | 'names' | 'labels'> {
  readonly weights: Float64Array;
  readonly errorModel: Float64Array;
}

interface Format1 extends TextModel, Pick<Format2, 'format' | 'weights' | 'extentKm' | 'lat' | 'lon'> {
  readonly aim: DecisionRule;
  readonly radius?: object;
  readonly sharpness: number;
  readonly regionSpreads: Float32Array;
  readonly priors: Float64Array;
}

/** How many weights each block had in formats 1 and 2, and each of the candidate's rows. */
const OLD_SIZES = { tie: 13, tieKind: 9, mode: 12, landmark: 6, elsewhere: 4, candidate: 36 };
const FORMAT_1_SIZES = { ...OLD_SIZES, mode: 9, candidate: 32 };
/** Each of those rows ended with the weights of a hidden layer, whose say was too small to keep. */
const HIDDEN_UNITS = 12;
const OLD_KINDS = 10;
/** Format 1 did not say how many seeds it had. */
const IMAGINED_SEEDS = 200;

function nameWeights(old: Float64Array, sizes: typeof OLD_SIZES): PublishedModel['weights'] {
  const names = Object.entries(sizes).flatMap(([block, size]) => {
    const namesFrom = (start: number): string[] => WEIGHT_NAMES.slice(start, start + size);
    if (block !== 'candidate') return namesFrom(BLOCKS[block as BlockName].start);
    const rows = Array.from({ length: 1 + SCALES }, (_, row) => namesFrom(OUTPUTS_AT + row * CANDIDATE_FEATURES));
    return rows.flatMap((row) => [...row, ...new Array<string>(HIDDEN_UNITS).fill('')]);
  });
  return byName(names, (at) => old[at]);
}

const fromFormat2 = (old: Format2): PublishedModel => ({
  ...old,
  weights: nameWeights(old.weights, OLD_SIZES),
  errorModel: rowsByKind(old.errorModel, Object.keys(REPORT).slice(0, OLD_KINDS)),
  names: NO_NAMES,
  labels: sumOf([...old.areaCounts], (count) => count),
});

/** Its regions stand in for the counts of a prior, and a region's one spread for its scales. */
function fromFormat1({ weights, aim, radius, sharpness, regionSpreads, priors, ...same }: Format1): PublishedModel {
  const regionBandwidths = new Float32Array(priors.length * SCALES);
  regionSpreads.forEach((spread, region) => {
    const scale = nearestScale(Math.sqrt(spread));
    regionBandwidths[region * SCALES + scale] += 2;
    regionBandwidths[region * SCALES + Math.min(SCALES - 1, scale + 1)] += 1;
  });
  return {
    ...same,
    weights: nameWeights(weights, FORMAT_1_SIZES),
    errorModel: {},
    names: NO_NAMES,
    rule: aim,
    calibrations: radius ? { inferred: UNCALIBRATED } : {},
    inverseTemperature: sharpness,
    labels: IMAGINED_SEEDS,
    areaLat: Float32Array.from(same.lat),
    areaLon: Float32Array.from(same.lon),
    areaLevels: new Uint8Array(priors.length).fill(LEVEL.place),
    areaCounts: Float32Array.from(priors, (share) => share * IMAGINED_SEEDS),
    areaPooled: new Float32Array(priors.length),
    regionRadiiKm: new Float32Array(priors.length),
    regionBandwidths,
    regionShares: priors,
    unlabelledShare: 0,
  };
}

export function openModel(bytes: Uint8Array): PublishedModel {
  const stored = unpack<{ format: number }>(bytes);
  if (stored.format === 1) return fromFormat1(stored as Format1);
  if (stored.format === 2) return fromFormat2(stored as Format2);
  if (stored.format === MODEL_FORMAT) return stored as PublishedModel;
  throw new UserError(
    `${MODEL_FILE} has format ${stored.format}, expected at most ${MODEL_FORMAT}: upgrade Whereabouts.`,
  );
}
