import { WORLD } from '../../places/area-tree.ts';
import { addTo } from '../../stats/sums.ts';
import { type AreaEstimate, estimateStratum } from '../estimate.ts';
import { type Sample, weighSample } from '../sample.ts';
import type { Area, TableAreas } from '../table/areas.ts';
import { type HeldOutSeed, toProbe } from '../tally/held-out.ts';
import { STRATUM, SUM, stratumOf, type Tally } from '../tally/tally.ts';
import type { Geography } from './geography.ts';

// An area's authors are its known homes and each stratum's estimate. Seeds correct only the users who are placed as a
// held-out seed is, by ties and words: those who tag their posts or name a town are surer, and often of another crowd.

/** Some of a run's authors. */
export interface Cohort {
  readonly tally: Tally;
  /** The held-out seeds among them. */
  readonly heldOut: readonly HeldOutSeed[];
  /** Users with a wider radius are not in the tally. */
  readonly maxRadiusKm?: number;
}

export interface AreaCount extends Record<keyof AreaEstimate, number> {
  /** The authors whose own row names the area. */
  named: number;
}

export interface Counts {
  /** For the areas of the table's level and those around them. */
  readonly byArea: ReadonlyMap<Area, AreaCount>;
  /** In any area or none. */
  readonly authors: number;
  readonly posts: number;
  /** Of those, how many seem to live where no seed does, and so are in no area's count. */
  readonly unseeded: number;
  /** And how many the sample corrected. */
  readonly corrected: number;
  readonly sample?: Sample;
}

/** Where no home is known, even what users say of themselves cannot be checked against where they live. */
const MODEL_ERRORS = {
  ofSeeds: { ofOdds: 0.5, ofAll: 0 },
  calibrated: { ofOdds: 0.5, ofAll: 0.05 },
  unchecked: { ofOdds: 0.8, ofAll: 0.25 },
};
const FEWEST_TO_CORRECT = 20;
const [NEGLIGIBLE, UNRANKED_SHARE] = [0.01, 1e-5];
/** While this share of the held-out seeds are like the users to correct, all the other seeds are taken to be. */
const NEARLY_ALL = 0.95;

/** Past this share of those with an estimate, authors with no telling evidence would shape a table. */
const MOST_BY_PRIOR = 0.1;

/**
 * The posterior of an author with no telling evidence mostly repeats the population. Seeds can correct that. Without
 * enough of them such authors are left out, unless they are few. This is settled once, for all of a run's tables.
 */
export function mustOmitPrior({ tally, heldOut }: Cohort): boolean {
  const alike = heldOut.filter(({ source }) => stratumOf(source) === STRATUM.inferred);
  return alike.length < FEWEST_TO_CORRECT && tally.priorShare() > MOST_BY_PRIOR;
}

function allSeeds(tally: Tally, areas: TableAreas, geography: Geography): Map<number, number> {
  const homes = new Map<number, number>();
  for (const home of tally.homes()) addTo(homes, areas.nodeOfHome(home), home.authors);
  const addLoose = (area: number): number => {
    const seeds = tally.sum(STRATUM.seeds, area, SUM.listed);
    if (seeds <= 0) return 0;
    const left = geography.childrenOf(area).reduce((rest, child) => rest - addLoose(child), seeds);
    if (left > 1e-9) addTo(homes, area, left);
    return seeds;
  };
  addLoose(WORLD);
  return homes;
}

function sampleOf(
  { tally, heldOut, maxRadiusKm }: Cohort,
  areas: TableAreas,
  geography: Geography,
): Sample | undefined {
  const alike = heldOut.filter(
    ({ source, radiusKm }) =>
      stratumOf(source) === STRATUM.inferred && (maxRadiusKm === undefined || (radiusKm ?? Number.NaN) <= maxRadiusKm),
  );
  const listed = (area: number): number => tally.sum(STRATUM.inferred, area, SUM.listed);
  if (alike.length < FEWEST_TO_CORRECT || listed(WORLD) === 0) return undefined;
  const probes = alike.map((seed) => toProbe(seed, geography));
  const isEveryone = maxRadiusKm === undefined && alike.length >= NEARLY_ALL * heldOut.length;
  const homes = isEveryone ? allSeeds(tally, areas, geography) : new Map<number, number>();
  if (!isEveryone) for (const { home } of probes) addTo(homes, home, 1);
  return weighSample(geography, homes, probes, listed);
}

/** The tables of one cohort by the gazetteer's areas all have the same sample. */
const samples = new WeakMap<Cohort, Sample | undefined>();

function rememberedSample(cohort: Cohort, areas: TableAreas, geography: Geography): Sample | undefined {
  if (areas.by === 'area') return sampleOf(cohort, areas, geography);
  if (!samples.has(cohort)) samples.set(cohort, sampleOf(cohort, areas, geography));
  return samples.get(cohort);
}

/** `onlyLargest` is for a ranking: it passes over small towns. */
export function countAuthors(cohort: Cohort, areas: TableAreas, onlyLargest = false): Counts {
  const { tally } = cohort;
  const byArea = new Map<Area, AreaCount>();
  const add = (area: Area, { authors, variance, sure, posts }: AreaEstimate, named: number): void => {
    const count = byArea.get(area) ?? { authors: 0, variance: 0, sure: 0, posts: 0, named: 0 };
    byArea.set(area, count);
    count.authors += authors;
    count.variance += variance;
    count.sure += sure;
    count.posts += posts;
    count.named += named;
  };
  let [all, allPosts] = [0, 0];
  for (const home of tally.homes()) {
    const { authors, posts } = home;
    all += authors;
    allPosts += posts;
    for (let area = areas.ofHome(home); area; area = area.parent)
      add(area, { authors, posts, variance: 0, sure: authors }, authors);
  }
  let unseeded = tally.unseeded();
  all += unseeded;
  const strata = Object.values(STRATUM).filter((stratum) => tally.sum(stratum, WORLD, SUM.listed) > 0);
  if (strata.length === 0) return { byArea, authors: all, posts: allPosts, unseeded, corrected: 0 };
  const geography = areas.geography();
  const sample = rememberedSample(cohort, areas, geography);
  for (const stratum of strata) {
    all += tally.sum(stratum, WORLD, SUM.listed);
    const error =
      MODEL_ERRORS[stratum === STRATUM.seeds ? 'ofSeeds' : cohort.heldOut.length > 0 ? 'calibrated' : 'unchecked'];
    const estimates = estimateStratum(
      tally,
      stratum,
      geography,
      areas.level,
      (stratum === STRATUM.inferred && sample) || error,
      onlyLargest,
    );
    unseeded -= (estimates.get(WORLD) as AreaEstimate).authors - tally.sum(stratum, WORLD, SUM.listed);
    allPosts += (estimates.get(WORLD) as AreaEstimate).posts;
    const least = onlyLargest
      ? Math.max(NEGLIGIBLE, UNRANKED_SHARE * tally.sum(stratum, WORLD, SUM.listed))
      : NEGLIGIBLE;
    for (const [node, estimate] of estimates) {
      const area = estimate.authors >= least ? areas.ofNode(node) : undefined;
      if (area) add(area, estimate, tally.sum(stratum, node, SUM.named));
    }
  }
  return {
    byArea,
    authors: all,
    posts: allPosts,
    unseeded,
    corrected: sample ? tally.sum(STRATUM.inferred, WORLD, SUM.listed) : 0,
    sample,
  };
}
