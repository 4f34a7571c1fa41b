import { UserError } from '../../errors.ts';
import { loadAreaTree } from '../../places/area-tree.ts';
import { zoneCoded } from '../../places/zone-codes.ts';
import { zoneOf } from '../../places/zones.ts';
import type { RunRecord } from '../../run/record.ts';
import { grouped } from '../../run/wording.ts';
import { sumOf } from '../../stats/sums.ts';
import { noPopulationFits, type Populations } from '../given/population.ts';
import { type AreaCount, type Counts, countAuthors } from '../model/counts.ts';
import { fitRates } from '../model/rates.ts';
import type { AreaQuery } from '../settings.ts';
import type { Cohort, Valued } from '../tally/cohorts.ts';
import type { Area, TableAreas } from './areas.ts';
import { countsOf, isShown, namesOf } from './cells.ts';
import { Means } from './means.ts';
import { describeCounts, describeMeans, PLAIN_COUNTS } from './notes.ts';
import { Parts } from './parts.ts';
import { populationsOf } from './populations.ts';
import { roundCount, roundTotal } from './rounding.ts';
import { type AreaColumn, type AreaRow, type AreaTable, columnsOf, type MappedTable, type Totals } from './rows.ts';
import { listAll } from './scope.ts';
import { shapeOf } from './shapes.ts';

export interface TableRequest extends Pick<AreaQuery, 'minSize' | 'maxRadius'>, Partial<Pick<AreaQuery, 'perCapita'>> {
  readonly areas: TableAreas;
  /** Whether the run has posteriors, and whether it read any posts. */
  readonly isEstimate: boolean;
  readonly hasText: boolean;
  readonly topic?: RunRecord['topic'];
  readonly populations?: Populations;
  /** The most that the table's reader can take. */
  readonly mostRows?: number;
}

const OVERALL: readonly AreaColumn[] = [
  'period',
  'authors',
  'mean',
  'mean_low',
  'mean_high',
  'change',
  'change_low',
  'change_high',
];

export function checkRows(rows: number, { mostRows = Number.POSITIVE_INFINITY }: Pick<TableRequest, 'mostRows'>): void {
  if (rows > mostRows)
    throw new UserError(
      `The table would have ${grouped(rows)} rows or more, past the limit of ${grouped(mostRows)} in this format: use a longer --per, --since and --until, a smaller --within, or CSV.`,
    );
}

/** The table's areas that are in or around the topic's area; and of those, the ones that surely need a row. */
function areasOfTopic(areas: TableAreas, topic: TableRequest['topic']): { within: Set<Area>; around: Area[] } {
  if (topic === undefined) return { within: new Set(), around: [] };
  const zone = zoneCoded(topic.code);
  const around = areas.pathOfNode(loadAreaTree().zoneNodes[zone]).filter(({ kind }) => kind === areas.by);
  return { within: new Set([...around, ...listAll(areas, zone)]), around };
}

function totalsOf(inTable: readonly Area[], counts: Counts, { tally }: Cohort, minSize: number): Totals {
  const sum = (some: readonly Area[], figure: 'authors' | 'named'): number =>
    sumOf(some, (area) => (counts.byArea.get(area) as AreaCount)[figure]);
  const [shown, all] = [inTable.filter((area) => isShown(area, counts, minSize)), sum(inTable, 'authors')];
  const { unlocated, unsure, byPrior } = tally.others;
  return {
    shown: Math.round(sumOf(shown, (area) => roundCount(sum([area], 'authors'), minSize))),
    suppressed: roundTotal(all - sum(shown, 'authors'), minSize),
    outside: roundTotal(counts.authors - counts.unseeded - counts.unplaced - all, minSize),
    coarser: roundTotal(all - sum(inTable, 'named'), minSize),
    unseeded: roundTotal(counts.unseeded, minSize),
    ...{ unlocated, unsure, unplaced: counts.unplaced, by_prior: byPrior - counts.unplaced },
  };
}

const toRow = (columns: readonly AreaColumn[], cells: AreaRow): AreaRow =>
  Object.fromEntries(columns.map((column) => [column, cells[column] === '' ? null : (cells[column] ?? null)]));

/** The table of a cohort, or of each period's part of it. */
export function tabulate(
  request: TableRequest,
  whole: Cohort | Valued,
  periods?: ReadonlyMap<string, Valued>,
): MappedTable {
  const { areas, minSize, isEstimate, populations, topic } = request;
  const { by, scope } = areas;
  const listed = scope === undefined ? undefined : new Set(listAll(areas, scope));
  const areasOf = ({ byArea }: Counts): Area[] =>
    [...byArea.keys()].filter((area) => area.kind === by && (listed?.has(area) ?? true));
  const all = countAuthors(whole, areas, topic !== undefined);
  const design = 'design' in whole ? whole.design : undefined;
  const parts = design?.terms.hasParts
    ? new Parts(design.terms, [...new Set([...areasOf(all), ...(listed ?? [])])], populations)
    : undefined;

  const hasPopulation =
    populations !== undefined || (['region', 'county', 'metro'].includes(by) && (isEstimate || scope !== undefined));
  const columns = columnsOf({
    ...{ by, isEstimate, hasPopulation, hasMeans: design !== undefined, hasPeriods: periods !== undefined },
    hasPerCapita:
      hasPopulation && (design === undefined || request.perCapita || (populations !== undefined && !parts?.areGiven)),
    listsAll: scope !== undefined,
  });
  const shown = [...(listed ?? areasOf(all).filter((area) => isShown(area, all, minSize)))];
  const given = hasPopulation ? populationsOf(shown, areas, populations) : undefined;
  if (populations && given?.people.size === 0 && shown.length > 0 && !parts?.areGiven) throw noPopulationFits(shown[0]);

  const [rows, rowAreas, overall, names] = [[] as AreaRow[], [] as Area[], [] as AreaRow[], new Map<Area, AreaRow>()];
  let before: Means | undefined;
  for (const [period, cohort] of periods ?? [[undefined, whole] as const]) {
    const counts = cohort === whole ? all : countAuthors(cohort, areas, topic !== undefined, all);
    const inTable = areasOf(counts);
    const ofTopic = areasOfTopic(areas, counts.isUnknown ? topic : undefined);
    const means =
      'design' in cohort && counts.authors > 0
        ? new Means(cohort.design, fitRates(cohort, counts, request.hasText), counts, inTable, minSize, parts)
        : undefined;
    const kept = listed ?? new Set([...ofTopic.around, ...inTable.filter((area) => isShown(area, counts, minSize))]);
    checkRows(rows.length + kept.size, request);
    // Rows go by their rounded counts and then their names, so that their order tells no more than they do.
    const cells = Array.from(kept, (area) => {
      const own = countsOf(area, counts, minSize, given?.people.get(area), ofTopic.within.has(area));
      return { area, own, rank: own.authors ?? own.authors_high ?? -1 };
    }).sort((a, b) => b.rank - a.rank || (a.area.key < b.area.key ? -1 : 1));
    for (const { area, own } of cells) {
      if (!names.has(area)) names.set(area, namesOf(area));
      const figures = own.authors === undefined ? undefined : means?.figuresOf(area, before);
      rows.push(toRow(columns, { ...names.get(area), period, ...own, ...figures }));
      rowAreas.push(area);
    }
    const authors = roundTotal(
      sumOf(inTable, (area) => counts.byArea.get(area)?.authors ?? 0),
      minSize,
    );
    overall.push(toRow(OVERALL, { period, authors: authors || undefined, ...means?.figuresOf(undefined, before) }));
    before = means;
  }

  const { county, region, country } = zoneOf(scope ?? -1);
  const isBinary = [...(periods?.values() ?? [whole])].every((cohort) => 'design' in cohort && cohort.design.isBinary);
  const matched = design && isBinary ? roundTotal(design.matched, minSize) : undefined;
  const table: AreaTable = {
    ...{ by, within: county || region || country || undefined, min_size: minSize, max_radius: request.maxRadius },
    ...{ basis: isEstimate ? ('estimate' as const) : ('count' as const), columns, rows, overall: periods && overall },
    totals: { ...totalsOf(areasOf(all), all, whole, minSize), ...(matched !== undefined && { matched }) },
    notes: [
      ...(isEstimate ? describeCounts(all, request) : [PLAIN_COUNTS]),
      ...(design ? describeMeans(matched, request, rows, parts?.coveredShare(shown, design)) : []),
      ...(parts?.areGiven && given?.people.size === 0 ? given.notes.slice(0, 1) : (given?.notes ?? [])),
    ],
  };
  return {
    table,
    async shapes() {
      const byArea = new Map([...names.keys()].map((area) => [area, shapeOf(area, areas)]));
      return rowAreas.map((area) => byArea.get(area) ?? null);
    },
    propertiesOf: (row) => areas.districts?.areas.properties?.[rowAreas[row].district],
  };
}
