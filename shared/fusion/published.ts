import { unpack } from '../bytes/pack.ts';
import type { RadiusModel } from '../calibrate/radius.ts';
import { UserError } from '../errors.ts';
import { roundCoordinate } from '../geo/round.ts';
import { latLonOf } from '../geo/vectors.ts';
import { MIN_WORD_USERS } from '../words/word-table.ts';
import type { Parameters } from './estimator.ts';
import { kindOf, TERM } from './evidence/terms.ts';
import { SITE } from './prior/sites.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';
import type { TextModel } from './train/text-model.ts';

/** The run folder's file for locating users who were not in the run. Only fusion runs have one. */
export const MODEL_FILE = 'fusion-model.bin';
const MODEL_FORMAT = 1;
/** The most bytes of terms in the file. */
const MOST_BYTES = 12_000_000;
const BYTES_A_TERM = 20;

/**
 * What may be known of a run without knowing anybody in it, since an erased user cannot be taken out of a model: only
 * terms and regions of at least `MIN_WORD_USERS` seeds, and no home, landmark or mentioned account.
 */
export interface PublishedModel extends Parameters, TextModel {
  readonly format: number;
  readonly radius?: RadiusModel;
  readonly sharpness: number;
  readonly extentKm: number;
  /** The regions' centres, rounded. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly regionSpreads: Float32Array;
  readonly regionShares: Float64Array;
}

export interface Learnt {
  readonly prior: SpatialPrior;
  readonly parameters: Parameters;
  readonly text: TextModel;
  readonly sharpness: number;
  readonly radius?: RadiusModel;
}

export function publish({ prior, parameters, text, sharpness, radius }: Learnt, decimals: number): PublishedModel {
  const regions = [...prior.regionShares.keys()].filter(
    (region) =>
      prior.regionSizes[region] >= MIN_WORD_USERS && prior.regionShares[region] * (prior.seeds + 3) >= MIN_WORD_USERS,
  );
  const terms = [...text.keys.keys()]
    .filter((term) => text.users[term] >= MIN_WORD_USERS && kindOf(text.keys[term]) !== TERM.account)
    .sort((a, b) => text.users[b] - text.users[a] || a - b)
    .slice(0, Math.floor(MOST_BYTES / (BYTES_A_TERM + regions.length)));
  const centres = regions.map((region) => {
    const [x, y, z] = prior.centres.subarray(region * SITE);
    return latLonOf(x, y, z);
  });
  const kept = regions.reduce((sum, region) => sum + prior.regionShares[region], 0);
  return {
    format: MODEL_FORMAT,
    ...parameters,
    radius,
    sharpness,
    extentKm: Number(prior.extentKm.toPrecision(2)),
    lat: Float64Array.from(centres, ({ lat }) => roundCoordinate(lat, decimals)),
    lon: Float64Array.from(centres, ({ lon }) => roundCoordinate(lon, decimals)),
    regionSpreads: Float32Array.from(regions, (region) => prior.regionSpreads[region]),
    regionShares: Float64Array.from(regions, (region) => prior.regionShares[region] / kept),
    keys: Float64Array.from(terms, (term) => text.keys[term]),
    users: Int32Array.from(terms, (term) => text.users[term]),
    values: Float32Array.from(terms, (term) => text.values[term]),
    units: Float32Array.from(terms, (term) => text.units[term]),
    scores: new Int8Array(terms.length * regions.length).map(
      (_, at) =>
        text.scores[terms[Math.floor(at / regions.length)] * prior.regionShares.length + regions[at % regions.length]],
    ),
  };
}

export function openModel(bytes: Uint8Array): PublishedModel {
  const model = unpack<PublishedModel>(bytes);
  if (model.format === MODEL_FORMAT) return model;
  throw new UserError(`${MODEL_FILE} has format ${model.format}, expected ${MODEL_FORMAT}: run infer again.`);
}
