import { roundCoordinate } from '../geo/round.ts';
import type { StoredAreas } from '../places/area-tree.ts';
import { storeAreas } from '../places/area-tree.ts';
import { sumOf } from '../stats/sums.ts';
import { MIN_WORD_USERS } from '../words/word-table.ts';
import type { NameModel } from './evidence/name-odds.ts';
import { OUTCOMES, REPORT } from './evidence/report-kinds.ts';
import { kindOf, TERM } from './evidence/terms.ts';
import { WEIGHT_NAMES } from './features.ts';
import type { TextModel } from './fit/text-model.ts';
import { NO_TEXT_MODEL } from './fit/text-model.ts';
import type { FusionParameters, Model } from './model.ts';
import type { AreaCounts } from './prior/area-prior.ts';
import { poolCounts } from './prior/area-prior.ts';
import { SCALES } from './prior/scales.ts';
import { placeOfSite } from './prior/sites.ts';

/** The run folder's file for locating users who were not in the run. Only fusion runs have one. */
export const MODEL_FILE = 'fusion-model.bin';
export const MODEL_FORMAT = 3;

/** The most bytes of terms in the file. */
const MOST_BYTES = 12_000_000;
const BYTES_A_TERM = 20;

/** The counts behind the prior. */
interface PublishedCounts extends StoredAreas {
  readonly areaCounts: Float32Array;
  readonly areaPooled: Float32Array;
}

/**
 * What may be known of a run without knowing anybody in it, since an erased user cannot be taken out of a model: only
 * terms, names, text regions and areas of at least `MIN_WORD_USERS` users, and no home, landmark or mentioned account.
 * Weights and kinds of report go by name, so that a later version may have others.
 */
export interface PublishedModel extends Pick<FusionParameters, 'rule' | 'calibrations'>, TextModel, PublishedCounts {
  readonly format: number;
  readonly weights: Readonly<Record<string, number>>;
  readonly errorModel: Readonly<Record<string, readonly number[]>>;
  /** Its topic is a position among the areas. */
  readonly names: NameModel;
  readonly inverseTemperature: number;
  /** About how many users were labelled. */
  readonly labels: number;
  readonly extentKm: number;
  /** The text regions' sites, rounded. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly regionRadiiKm: Float32Array;
  readonly regionBandwidths: Float32Array;
  /** The share of users who are in none of those regions. */
  readonly unlabelledShare: number;
}

export const byName = <T>(names: readonly string[], valueAt: (at: number) => T): Record<string, T> =>
  Object.fromEntries(names.flatMap((name, at) => (name ? [[name, valueAt(at)]] : [])));

export const rowsByKind = (errorModel: Float64Array, kinds = Object.keys(REPORT)): PublishedModel['errorModel'] =>
  byName(kinds, (kind) => [...errorModel.subarray(kind * OUTCOMES, (kind + 1) * OUTCOMES)]);

function publishCounts(counted: AreaCounts, names: NameModel): PublishedCounts & Pick<PublishedModel, 'names'> {
  const { nodes, counts, pooled } = poolCounts(counted, MIN_WORD_USERS);
  const { topic } = names;
  const areas = storeAreas(topic === undefined ? nodes : Int32Array.of(...nodes, topic));
  const [areaCounts, areaPooled] = [counts.map(Math.round), pooled.map(Math.round)];
  return { ...areas, areaCounts, areaPooled, names: { ...names, topic: topic === undefined ? topic : nodes.length } };
}

export function publish({ prior, parameters, text: reading }: Model, decimals: number): PublishedModel {
  const { regionShares, regionSites } = prior;
  const text = reading?.terms ?? NO_TEXT_MODEL;
  const regions = [...regionShares.keys()].filter(
    (region) =>
      prior.regionSizes[region] >= MIN_WORD_USERS && regionShares[region] * (prior.seeds + 3) >= MIN_WORD_USERS,
  );
  const terms = [...text.keys.keys()]
    .filter((term) => text.users[term] >= MIN_WORD_USERS && kindOf(text.keys[term]) !== TERM.account)
    .sort((a, b) => text.users[b] - text.users[a] || a - b)
    .slice(0, Math.floor(MOST_BYTES / (BYTES_A_TERM + regions.length)))
    .sort((a, b) => a - b);
  const scores = new Int8Array(terms.length * regions.length);
  terms.forEach((term, row) => {
    for (let at = 0; at < regions.length; at++)
      scores[row * regions.length + at] = text.scores[term * regionShares.length + regions[at]];
  });
  const middles = regions.map((region) => placeOfSite(prior.sites, regionSites[region]));
  const kept = sumOf(regions, (region) => regionShares[region]);
  return {
    format: MODEL_FORMAT,
    weights: byName(WEIGHT_NAMES, (at) => parameters.weights[at]),
    errorModel: rowsByKind(parameters.errorModel),
    rule: parameters.rule,
    calibrations: parameters.calibrations,
    ...publishCounts(prior.areas.counts, parameters.names),
    inverseTemperature: reading?.inverseTemperature ?? 0,
    labels: Number(prior.seeds.toPrecision(2)),
    extentKm: Number(prior.extentKm.toPrecision(2)),
    lat: Float64Array.from(middles, ({ lat }) => roundCoordinate(lat, decimals)),
    lon: Float64Array.from(middles, ({ lon }) => roundCoordinate(lon, decimals)),
    regionRadiiKm: Float32Array.from(regions, (region) => prior.siteRadiiKm[regionSites[region]]),
    regionBandwidths: Float32Array.from(
      regions.flatMap((region) => [...prior.regionBandwidths.subarray(region * SCALES, (region + 1) * SCALES)]),
    ),
    regionShares: Float64Array.from(regions, (region) => regionShares[region] / kept),
    unlabelledShare: 1 - kept * (1 - prior.unlabelledShare),
    keys: Float64Array.from(terms, (term) => text.keys[term]),
    users: Int32Array.from(terms, (term) => text.users[term]),
    values: Float32Array.from(terms, (term) => text.values[term]),
    units: Float32Array.from(terms, (term) => text.units[term]),
    scores,
  };
}
