import { pick } from '../../bytes/columns.ts';
import { areaAt, storedArea } from '../../places/area-tree.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import { MIN_WORD_USERS } from '../../words/word-table.ts';
import { regionAround } from '../evidence/destinations.ts';
import { OUTCOMES, REPORT } from '../evidence/report-kinds.ts';
import { WEIGHT_NAMES } from '../features.ts';
import type { FusionParameters, TextReading } from '../model.ts';
import { defaultParameters } from '../model.ts';
import type { AreaCounts, AreaPrior } from '../prior/area-prior.ts';
import { toAreaCounts } from '../prior/area-prior.ts';
import type { AreaShapes } from '../prior/area-shapes.ts';
import { cutIntoCells } from '../prior/cells.ts';
import { expectedDensity, measureDensity } from '../prior/seed-density.ts';
import type { Site, Sites } from '../prior/sites.ts';
import { SITE } from '../prior/sites.ts';
import type { LabelSpread, SpatialPrior } from '../prior/spatial-prior.ts';
import { plainPrior } from '../prior/spatial-prior.ts';
import type { PublishedModel } from '../published.ts';

// From a published model to a `Model` for new users: on their sites, and under their prior.

export function parametersOf(published: PublishedModel): FusionParameters {
  const { weights, errorModel, names, rule, calibrations } = published;
  const [usual, kinds] = [defaultParameters(), Object.keys(REPORT)];
  return {
    ...usual,
    weights: usual.weights.map((weight, at) => weights[WEIGHT_NAMES[at]] ?? weight),
    errorModel: usual.errorModel.map(
      (odds, at) => errorModel[kinds[Math.floor(at / OUTCOMES)]]?.[at % OUTCOMES] ?? odds,
    ),
    names: { ...names, topic: names.topic === undefined ? undefined : storedArea(published, names.topic) },
    rule,
    calibrations,
  };
}

export function countsOf(published: PublishedModel): AreaCounts {
  const [all, pooled] = [new Map<number, number>(), new Map<number, number>()];
  published.areaCounts.forEach((count, at) => {
    const node = storedArea(published, at);
    if (count > 0) addTo(all, node, count);
    pooled.set(node, published.areaPooled[at]);
  });
  const { nodes, counts } = toAreaCounts(all);
  return { nodes, counts, pooled: Float32Array.from(nodes, (node) => pooled.get(node) ?? 0) };
}

export const regionSitesOf = ({ lat, lon, regionRadiiKm }: PublishedModel): Site[] =>
  Array.from(lat, (own, at) => ({
    ...{ lat: own, lon: lon[at], area: areaAt(own, lon[at]) },
    ...{ isArea: false, spread: 0, radiusKm: regionRadiiKm[at] },
  }));

/** Each text region grows or shrinks as the share of its first-level region does from the model's prior to the new one. */
function sharesUnder(
  published: PublishedModel,
  regionAreas: Int32Array,
  { shares }: AreaPrior,
  own: AreaPrior,
): Pick<LabelSpread, 'regionShares' | 'unlabelledShare'> {
  const moved = published.regionShares.map((share, region) => {
    const area = regionAround(regionAreas[region]);
    return ((1 - published.unlabelledShare) * share * shares[area]) / own.shares[area];
  });
  const total = sumOf([...moved], (share) => share);
  return { regionShares: moved.map((share) => share / total), unlabelledShare: Math.max(0, 1 - total) };
}

/** Enough to show where people live within an area, which the model's counts cannot. */
const FEWEST_HOMES = 200;

/**
 * The last sites of `table` are the model's text regions. `own` is the prior of the model's own counts. `homes` has the
 * site of each labelled user whom no fold hides.
 */
export function layOutPrior(
  published: PublishedModel,
  own: AreaPrior,
  table: Sites,
  areas: AreaShapes,
  homes: Int32Array = new Int32Array(0),
): SpatialPrior {
  const { regionBandwidths, extentKm, labels, lat } = published;
  const first = table.siteAreas.length - lat.length;
  const regionAreas = table.siteAreas.subarray(first);
  const shares = sharesUnder(published, regionAreas, areas.prior, own);
  const prior = plainPrior(table, areas, {
    centres: table.sites.subarray(first * SITE),
    regionSites: Int32Array.from(lat, (_, at) => first + at),
    regionSizes: new Int32Array(lat.length).fill(MIN_WORD_USERS),
    ...{ regionBandwidths, extentKm, ...shares },
  });
  if (homes.length < FEWEST_HOMES)
    return { ...prior, ...expectedDensity(areas, labels, table.siteAreas, regionAreas, shares.regionShares) };
  const tree = cutIntoCells(table.sites);
  const { masses, logDensities, rings } = measureDensity(table.sites, tree, homes);
  return {
    ...{ ...prior, logDensities, rings, seeds: labels },
    masses: masses.map((mass) => (mass * labels) / homes.length),
    cellRegions: pick(prior.cellRegions, tree.cellSites),
  };
}

export function layOutText(published: PublishedModel, { regionShares }: LabelSpread): TextReading | undefined {
  const { keys, users, values, scores, units, inverseTemperature } = published;
  const landmarks = { termSites: new Int32Array(0), termTraits: new Float32Array(0) };
  if (regionShares.length === 0) return undefined;
  return { terms: { keys, users, values, scores, units, regionShares, ...landmarks }, inverseTemperature };
}
