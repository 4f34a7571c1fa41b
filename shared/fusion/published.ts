import { roundCoordinate } from '../geo/round.ts';
import type { StoredAreas } from '../places/area-tree.ts';
import { storeAreas, storedArea } from '../places/area-tree.ts';
import { MIN_WORD_USERS } from '../words/word-table.ts';
import type { FusionParameters } from './apply/estimator.ts';
import type { NameModel } from './evidence/name-odds.ts';
import { kindOf, TERM } from './evidence/terms.ts';
import { LAYOUT_HASH } from './features.ts';
import type { TextModel } from './fit/text-model.ts';
import type { AreaCounts } from './prior/area-prior.ts';
import { poolCounts, toAreaCounts } from './prior/area-prior.ts';
import { SCALES } from './prior/scales.ts';
import { placeOfSite } from './prior/sites.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';

/** The run folder's file for locating users who were not in the run. Only fusion runs have one. */
export const MODEL_FILE = 'fusion-model.bin';
export const MODEL_FORMAT = 2;
/** The most bytes of terms in the file. */
const MOST_BYTES = 12_000_000;
const BYTES_A_TERM = 20;

/** The counts behind the prior. */
export interface PublishedCounts extends StoredAreas {
  readonly areaCounts: Float32Array;
  readonly areaPooled: Float32Array;
}

/**
 * What may be known of a run without knowing anybody in it, since an erased user cannot be taken out of a model: only
 * terms, text regions and areas of at least `MIN_WORD_USERS` users, and no home, landmark or mentioned account.
 */
export interface PublishedModel extends FusionParameters, TextModel, PublishedCounts {
  readonly format: number;
  /** The `LAYOUT_HASH` under which `weights` were learnt. */
  readonly layout: number;
  readonly inverseTemperature: number;
  readonly names?: NameModel;
  readonly extentKm: number;
  /** The text regions' sites, rounded. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly regionRadiiKm: Float32Array;
  readonly regionBandwidths: Float32Array;
  /** The share of users who are in none of those regions. */
  readonly unlabelledShare: number;
}

export interface Learnt {
  readonly prior: SpatialPrior;
  readonly counts: AreaCounts & { readonly names: NameModel };
  readonly parameters: FusionParameters;
  readonly text: TextModel;
  readonly inverseTemperature: number;
}

export function publishCounts(counted: AreaCounts): PublishedCounts {
  const { nodes, counts, pooled } = poolCounts(counted, MIN_WORD_USERS);
  return { ...storeAreas(nodes), areaCounts: counts.map(Math.round), areaPooled: pooled.map(Math.round) };
}

export function openCounts(published: PublishedCounts): AreaCounts {
  const [all, pooled] = [new Map<number, number>(), new Map<number, number>()];
  published.areaCounts.forEach((count, at) => {
    const node = storedArea(published, at);
    if (count > 0) all.set(node, (all.get(node) ?? 0) + count);
    pooled.set(node, published.areaPooled[at]);
  });
  const { nodes, counts } = toAreaCounts(all);
  return { nodes, counts, pooled: Float32Array.from(nodes, (node) => pooled.get(node) ?? 0) };
}

export function publish(
  { prior, counts, parameters, text, inverseTemperature }: Learnt,
  decimals: number,
): PublishedModel {
  const { regionShares, regionSites } = prior;
  const regions = [...regionShares.keys()].filter(
    (region) =>
      prior.regionSizes[region] >= MIN_WORD_USERS && regionShares[region] * (prior.seeds + 3) >= MIN_WORD_USERS,
  );
  const terms = [...text.keys.keys()]
    .filter((term) => text.users[term] >= MIN_WORD_USERS && kindOf(text.keys[term]) !== TERM.account)
    .sort((a, b) => text.users[b] - text.users[a] || a - b)
    .slice(0, Math.floor(MOST_BYTES / (BYTES_A_TERM + regions.length)));
  const middles = regions.map((region) => placeOfSite(prior.sites, regionSites[region]));
  const kept = regions.reduce((sum, region) => sum + regionShares[region], 0);
  return {
    format: MODEL_FORMAT,
    layout: LAYOUT_HASH,
    ...parameters,
    ...publishCounts(counts),
    names: { ...counts.names, topic: undefined },
    inverseTemperature,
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
    scores: new Int8Array(terms.length * regions.length).map(
      (_, at) =>
        text.scores[terms[Math.floor(at / regions.length)] * regionShares.length + regions[at % regions.length]],
    ),
  };
}
