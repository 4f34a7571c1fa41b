import { unpack } from '../bytes/pack.ts';
import { UserError } from '../errors.ts';
import { LEVEL } from '../places/area-levels.ts';
import type { DecisionRule } from './apply/decide.ts';
import { defaultParameters } from './apply/estimator.ts';
import { UNCALIBRATED } from './calibration.ts';
import type { BlockName } from './features.ts';
import { BLOCKS, CANDIDATE_FEATURES, defaultWeights, LAYOUT_HASH, OUTPUTS_AT } from './features.ts';
import type { TextModel } from './fit/text-model.ts';
import { nearestScale, SCALES } from './prior/scales.ts';
import type { PublishedModel } from './published.ts';
import { MODEL_FILE, MODEL_FORMAT } from './published.ts';

/** What version 0.1.0 saved. */
interface Format1 extends TextModel {
  readonly format: 1;
  readonly weights: Float64Array;
  readonly effort: { readonly usesHiddenLayer: boolean };
  readonly aim: DecisionRule;
  readonly radius?: object;
  readonly sharpness: number;
  readonly extentKm: number;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly regionSpreads: Float32Array;
  readonly priors: Float64Array;
}

/** How many weights each block had in format 1. Features have since been added only at the ends of blocks. */
const FORMAT_1_SIZES: Record<Exclude<BlockName, 'candidate'>, number> = {
  tie: 13,
  tieKind: 9,
  mode: 9,
  landmark: 6,
  elsewhere: 4,
};
const [FORMAT_1_FEATURES, FORMAT_1_HIDDEN_UNITS] = [32, 12];
/** It did not say how many seeds it had. */
const IMAGINED_SEEDS = 200;

function migrateWeights(old: Float64Array): Float64Array {
  const weights = defaultWeights().fill(0, OUTPUTS_AT);
  let next = 0;
  const take = (count: number, to: number): void => {
    weights.set(old.subarray(next, next + count), to);
    next += count;
  };
  for (const [name, size] of Object.entries(FORMAT_1_SIZES)) take(size, BLOCKS[name as BlockName].start);
  for (let row = 0; row <= SCALES; row++) {
    take(FORMAT_1_FEATURES, OUTPUTS_AT + row * CANDIDATE_FEATURES);
    next += FORMAT_1_HIDDEN_UNITS;
  }
  return weights;
}

/** Its regions stand in for the counts of a prior, and a region's one spread for its scales. */
function migrate({ weights, aim, radius, sharpness, regionSpreads, priors, effort, ...same }: Format1): PublishedModel {
  const regionBandwidths = new Float32Array(priors.length * SCALES);
  regionSpreads.forEach((spread, region) => {
    const scale = nearestScale(Math.sqrt(spread));
    regionBandwidths[region * SCALES + scale] += 2;
    regionBandwidths[region * SCALES + Math.min(SCALES - 1, scale + 1)] += 1;
  });
  return {
    ...defaultParameters(),
    ...same,
    format: MODEL_FORMAT,
    layout: LAYOUT_HASH,
    weights: migrateWeights(weights),
    rule: aim,
    calibrations: radius ? { inferred: UNCALIBRATED } : {},
    inverseTemperature: sharpness,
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
  const stored = unpack<PublishedModel | Format1>(bytes);
  const model = stored.format === 1 ? migrate(stored as Format1) : (stored as PublishedModel);
  if (model.format !== MODEL_FORMAT)
    throw new UserError(
      `${MODEL_FILE} has format ${model.format}, expected at most ${MODEL_FORMAT}: upgrade Whereabouts.`,
    );
  if (model.layout !== LAYOUT_HASH)
    throw new UserError(`${MODEL_FILE} has its weights in another layout than this version's: run infer again.`);
  return model;
}
