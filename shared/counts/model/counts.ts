import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import { type Area, levelOfKind, type TableAreas } from '../table/areas.ts';
import type { Cohort } from '../tally/cohorts.ts';
import { parentOf } from '../tally/geography.ts';
import { type Home, STRATUM } from '../tally/tally.ts';
import { type Estimate, estimateAreas, type Plan } from './estimate.ts';
import { samplesOf } from './samples.ts';

/** A town that spans counties, a metro area or a district is the sum of several estimates. */
export class AreaCount {
  authors = 0;
  variance = 0;
  sharedError = 0;
  posts = 0;
  /** The exact homes among its authors; and all whose own row names the area. */
  exact = 0;
  named = 0;
  /** Its authors, by the area around them. */
  readonly around = new Map<Area | undefined, number>();
}

interface Basis extends Pick<Plan, 'samples' | 'isUnknown' | 'fits' | 'levels'> {
  readonly homes: readonly Home[];
  /** In any area or none. */
  readonly authors: number;
  /** Whether those with no telling evidence are left out. */
  readonly omitsPrior: boolean;
}

export interface Counts extends Basis, Pick<Plan, 'others'> {
  /** For the areas of the table's level and those around them. */
  readonly byArea: ReadonlyMap<Area, AreaCount>;
  readonly estimates: readonly Estimate[];
  /** How many of the authors are in no count: who seem to live where no seed does, and who have no telling evidence. */
  readonly unseeded: number;
  readonly unplaced: number;
}

/** With no sample, authors with no telling evidence are left out once they are this share of all, and would shape a table. */
const MOST_BY_PRIOR = 0.1;
const FEWEST_COUNTED = 0.01;

function exactCounter(homes: readonly Home[], areas: TableAreas): (area: number) => number {
  const exact = new Map<number, number>();
  for (const home of homes) {
    for (let area = areas.nodeOfHome(home); area !== WORLD; area = parentOf(area)) addTo(exact, area, home.authors);
    addTo(exact, WORLD, home.authors);
  }
  return (area) => exact.get(area) ?? 0;
}

/** What a cohort's counts can rest on. */
export function basisOf(cohort: Cohort, areas: TableAreas, hasTopic: boolean): Basis {
  const [{ tally }, homes] = [cohort, cohort.tally.homes()];
  const [inferred, byPrior] = [STRATUM.inferred, STRATUM.prior].map((stratum) => tally.sum(stratum, WORLD));
  const listed = sumOf(Object.values(STRATUM), (stratum) => tally.sum(stratum, WORLD));
  const authors = listed + sumOf(homes, (home) => home.authors) + tally.others.unseededPercents / 100;
  const samples = inferred + byPrior > 0 ? samplesOf(cohort, exactCounter(homes, areas), areas.districts) : [];
  const isUnknown = hasTopic && samples.length === 0 && inferred + byPrior > 0;
  const omitsPrior = isUnknown || (samples.length === 0 && byPrior > MOST_BY_PRIOR * authors);
  return { authors, samples, isUnknown, omitsPrior, homes, fits: new Map(), levels: [] };
}

/** A cohort's tables by the gazetteer's own areas all have the same. */
const plainBases = new WeakMap<Cohort, Basis>();

/** A part of a cohort, such as one period's, is given the counts of the `whole`, and follows what was learnt there. */
export function countAuthors(cohort: Cohort, areas: TableAreas, hasTopic: boolean, whole?: Counts): Counts {
  const isPlain = areas.by !== 'area' && areas.by !== 'metro';
  const basis = (isPlain && plainBases.get(cohort)) || basisOf(cohort, areas, hasTopic);
  if (isPlain) plainBases.set(cohort, basis);
  const [{ tally }, { omitsPrior, fits }] = [cohort, whole ?? basis];
  const [inferred, byPrior] = [STRATUM.inferred, STRATUM.prior].map((stratum) => tally.sum(stratum, WORLD));
  const [placed, unplaced] = omitsPrior ? [inferred, tally.others.byPrior] : [inferred + byPrior, 0];
  const unseeded = Math.max(0, tally.others.unseededPercents / 100 - (omitsPrior ? unplaced - byPrior : 0));
  // Posteriors put some of even the held-out users where no seed lives. As large a share of the others is taken back from there.
  const { p, members } = basis.samples.at(-1)?.heldOutIn(WORLD) ?? { p: 0, members: 0 };
  const others = Math.min(placed + unseeded, placed / (p / members || 1));
  const strata = omitsPrior ? [STRATUM.inferred] : [STRATUM.inferred, STRATUM.prior];
  const plan = { ...basis, omitsPrior, tally, strata, others, fits };
  const { geography, isDivided, towns } = areas;
  const { places } = loadAreaTree();
  const isWanted = towns && ((area: number) => towns.has(places[area]));
  // The plain tables share their fits, so each must fit a level on all of its areas, or on none.
  const finestLevel = isPlain ? levelOfKind(areas.by) : LEVEL.place;
  const estimates = estimateAreas({ ...plan, geography, isDivided, finestLevel, isWanted });

  const byArea = new Map<Area, AreaCount>();
  const add = (area: Area, around: Area | undefined, authors: number, posts: number, named: number): AreaCount => {
    const count = byArea.get(area) ?? new AreaCount();
    count.authors += authors;
    count.posts += posts;
    count.named += named;
    addTo(count.around, around, authors);
    byArea.set(area, count);
    return count;
  };
  for (const home of areas.homesToCount(basis.homes)) {
    const { authors, posts } = home;
    areas.pathOfHome(home).forEach((area, at, path) => {
      add(area, path[at + 1], authors, posts, authors).exact += authors;
    });
  }
  const everyone = Object.values(STRATUM);
  for (const { area: node, authors, variance, sharedError, postsEach } of estimates) {
    const area = authors >= FEWEST_COUNTED ? areas.ofNode(node) : undefined;
    if (area === undefined) continue;
    const around = areas.pathOfNode(parentOf(node))[0];
    const count = add(area, around, authors, authors * postsEach, tally.totals(everyone, node).named);
    count.variance += variance;
    count.sharedError += sharedError;
  }
  return { ...plan, byArea, estimates, unseeded: placed + unseeded - others, unplaced };
}
