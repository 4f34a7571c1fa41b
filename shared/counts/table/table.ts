import { UserError } from '../../errors.ts';
import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import type { Areas } from '../../places/areas.ts';
import { zoneOf } from '../../places/zones.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Design } from '../design.ts';
import { type Populations, populationsOf } from '../given/population.ts';
import { countInterval } from '../intervals.ts';
import type { Witness } from '../kappa.ts';
import { type AreaCount, type Cohort, type Counts, countAuthors } from '../model/counts.ts';
import { fitRates, type Rates } from '../model/rates.ts';
import type { AreaQuery } from '../settings.ts';
import { toProbe } from '../tally/held-out.ts';
import type { Area, TableAreas } from './areas.ts';
import { describeCorrection, PLAIN_COUNTS } from './notes.ts';
import { type AreaTable, columnsOf, type MappedTable, type Totals, toRow } from './rows.ts';
import { shapeOf, zonesOfDistrict } from './shapes.ts';
import { type Cell, protect, reaches, ZERO_BELOW } from './suppress.ts';

/** A cohort whose authors each have a value. */
export interface Valued extends Cohort {
  readonly design: Design;
  readonly values: ReadonlyMap<string, number>;
}

export interface TableRequest extends Pick<AreaQuery, 'minSize' | 'maxRadius'> {
  readonly areas: TableAreas;
  /** Whether the run has posteriors, and whether it read any posts. */
  readonly isEstimate: boolean;
  readonly hasText: boolean;
  readonly populations?: Populations;
  /** Whether only the first rows are wanted, and neither the others nor the totals. */
  readonly onlyLargest?: boolean;
  /** The polygons of `--areas`, if the run kept them. */
  loadDistricts(): Promise<Areas | undefined>;
}

const NOBODY: AreaCount = { authors: 0, variance: 0, sure: 0, posts: 0, named: 0 };
/** Under this share, the authors who seem to live where no seed does are not worth widening an interval for. */
const FEW_UNSEEDED = 0.02;

/** Every area of the table's kind within its scope. A district is within it if most of its land is. */
async function listAll({ areas, loadDistricts }: TableRequest, scope: number): Promise<Area[]> {
  if (areas.by === 'area') {
    const districts = await loadDistricts();
    if (!districts)
      throw new UserError('This run kept no outlines of its areas: count them without --within, or run again.');
    const inside = [...districts.names.keys()].filter((district) => {
      const zones = zonesOfDistrict(districts, district);
      return 2 * zones.filter((zone) => areas.holds(zone)).length > zones.length;
    });
    return inside.map((district) => areas.ofNode(FIRST_DISTRICT + district) as Area);
  }
  const { zoneNodes, ends, levels } = loadAreaTree();
  const found = new Set<Area | undefined>();
  for (let node = zoneNodes[scope]; node < ends[zoneNodes[scope]]; node++)
    if (levels[node] === areas.level) found.add(areas.ofNode(node));
  return [...found].filter((area) => area !== undefined);
}

function ratesOf(
  { design, heldOut, values }: Valued,
  { byArea }: Counts,
  { areas, hasText, minSize }: TableRequest,
): Rates {
  const geography = heldOut.length > 0 ? areas.geography() : undefined;
  const witnesses = heldOut.flatMap((seed): Witness[] => {
    const probe = geography && toProbe(seed, geography);
    let node = probe?.home ?? WORLD;
    while (geography && node !== WORLD && !areas.ofNode(node)) node = geography.parentOf(node);
    const home = areas.ofNode(node);
    const posterior = [...(probe?.posterior ?? [])].flatMap(([listed, probability]) => {
      const area = areas.ofNode(listed);
      return area ? [[area, probability] as const] : [];
    });
    return home ? [{ value: values.get(seed.key) as number, home, posterior }] : [];
  });
  return fitRates(design, { witnesses, hasText, minSize, authorsIn: (area) => byArea.get(area)?.authors ?? 0 });
}

function toCell(area: Area, counts: Counts, minSize: number): Cell {
  const { authors, variance, sure, posts } = counts.byArea.get(area) ?? NOBODY;
  const [low, high] = countInterval(authors - sure, variance);
  // Any of those who live where no seed does may be in an area without one.
  const unseeded = sure < ZERO_BELOW && counts.unseeded > FEW_UNSEEDED * counts.authors ? counts.unseeded : 0;
  const state = reaches(authors, minSize) ? 'shown' : authors < ZERO_BELOW ? 'zero' : 'suppressed';
  return { area, authors, low: sure + low, high: Math.min(counts.authors, sure + high + unseeded), posts, state };
}

/** Hidden rows go by their names, so that their order tells nothing of their sizes. */
function inOrder(a: Cell, b: Cell): number {
  const [first, second] = [a, b].map(({ state, authors }) => (state === 'shown' ? authors : state === 'zero' ? -1 : 0));
  return second - first || (a.area.key < b.area.key ? -1 : 1);
}

/** Only the sum of the rows is exact among the figures that say where anyone lives, so no small group can be worked out. */
function totalsOf(cells: readonly Cell[], counts: Counts, { tally }: Cohort, minSize: number): Totals {
  const sum = (some: readonly Cell[], figure: keyof AreaCount): number =>
    sumOf(some, ({ area }) => counts.byArea.get(area)?.[figure] ?? 0);
  const roughly = (authors: number): number => minSize * Math.floor(Math.max(0, Math.round(authors)) / minSize);
  const [shown, inTable] = [cells.filter(({ state }) => state === 'shown'), sum(cells, 'authors')];
  const { unlocated, unsure, byPrior } = tally.others;
  return {
    shown: Math.round(sumOf(shown, ({ authors }) => authors)),
    suppressed: roughly(inTable - sum(shown, 'authors')),
    outside: roughly(counts.authors - counts.unseeded - inTable),
    coarser: roughly(inTable - sum(cells, 'named')),
    unseeded: roughly(counts.unseeded),
    unlocated,
    unsure,
    unplaced: tally.unplaced(),
    by_prior: byPrior - tally.unplaced(),
  };
}

/** The table of a cohort, or of each period's part of it. */
export async function tabulate(
  request: TableRequest,
  whole: Cohort | Valued,
  periods?: ReadonlyMap<string, Valued>,
): Promise<MappedTable> {
  const { areas, minSize, isEstimate, populations } = request;
  const { by, scope } = areas;
  const listed = scope === undefined ? [] : await listAll(request, scope);
  const protection = { minSize, standIn: isEstimate ? minSize / 2 : Math.floor(minSize / 2) };
  const measure = (cohort: Cohort | Valued): { counts: Counts; rates?: Rates; cells: Cell[] } => {
    const counts = countAuthors(cohort, areas, request.onlyLargest);
    const rates = 'design' in cohort && counts.authors > 0 ? ratesOf(cohort, counts, request) : undefined;
    const met = [...counts.byArea.keys()].filter(({ level, zone }) => level === areas.level && areas.holds(zone));
    const exact = [...new Set([...listed, ...counts.byArea.keys()])].map((area) => toCell(area, counts, minSize));
    const safe = protect(exact, { authors: counts.authors - counts.unseeded, posts: counts.posts }, protection);
    return { counts, rates, cells: [...new Set([...listed, ...met])].map((area) => safe.get(area) as Cell) };
  };
  const all = measure(whole);
  const found = [...(periods ?? [[undefined, whole] as const])].flatMap(([period, cohort]) => {
    const { cells, rates } = cohort === whole ? all : measure(cohort);
    const kept = cells.filter(({ state }) => scope !== undefined || state === 'shown');
    return kept.sort(inOrder).map((cell) => ({ cell, period, rate: rates?.(cell.area, cell.rests) }));
  });
  const distinct = [...new Set(found.map(({ cell }) => cell.area))];
  const hasPopulation =
    populations !== undefined || (['region', 'county'].includes(by) && (isEstimate || scope !== undefined));
  const people = hasPopulation ? populationsOf(distinct, populations) : undefined;
  const columns = columnsOf({
    by,
    isEstimate,
    hasPopulation,
    hasMeans: 'design' in whole,
    hasPeriods: periods !== undefined,
    listsAll: scope !== undefined,
  });
  const lacking = populations ? distinct.length - (people?.size ?? 0) : 0;
  const { county, region, country } = zoneOf(scope ?? -1);
  const table: AreaTable = {
    by,
    within: county || region || country || undefined,
    min_size: minSize,
    max_radius: request.maxRadius,
    basis: isEstimate ? 'estimate' : 'count',
    columns,
    rows: found.map(({ cell, ...extras }) => toRow(columns, cell, { ...extras, population: people?.get(cell.area) })),
    totals: totalsOf(all.cells, all.counts, whole, minSize),
    notes: [
      ...(isEstimate ? describeCorrection(all.counts, areas) : [PLAIN_COUNTS]),
      all.rates &&
        `Means are ${isEstimate ? 'corrected for misplaced authors, and ' : ''}pooled: that of a small area leans toward the area around it.`,
      found.some(({ cell }) => cell.rests) &&
        `Where a group of under ${minSize} could be worked out by subtraction, the largest area beside it is moved by a few authors${all.rates ? ', and its mean includes the group' : ''}.`,
      lacking > 0 && `No population was given for ${lacking} of the ${distinct.length} areas.`,
    ].filter((note) => typeof note === 'string'),
  };
  const shapes: MappedTable['shapes'] = async () => {
    const districts = by === 'area' ? await request.loadDistricts() : undefined;
    const byArea = new Map(distinct.map((area) => [area, shapeOf(area, districts)]));
    return found.map(({ cell }) => byArea.get(cell.area) ?? null);
  };
  return { table, shapes };
}
