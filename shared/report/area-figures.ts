import type { Districts } from '../counts/districts/districts.ts';
import type { Grouping } from '../counts/groupings.ts';
import { TableAreas } from '../counts/table/areas.ts';
import type { AreaRow, AreaTable, MappedTable } from '../counts/table/rows.ts';
import { type TableRequest, tabulate } from '../counts/table/table.ts';
import type { Cohort } from '../counts/tally/cohorts.ts';
import { STRATUM } from '../counts/tally/tally.ts';
import { loadAreaTree } from '../places/area-tree.ts';
import type { RowNaming } from '../run/columns.ts';
import { addTo } from '../stats/sums.ts';
import { toChoropleth } from './choropleth.ts';
import { type AreaFigures, MIN_GROUP_USERS, type Ranking } from './data.ts';

// The report's rankings and its shaded map are tables of `aggregate`, with its defaults.

const [RANKED, CANDIDATES] = [10, 100];
/** This keeps the report under 5 MB. */
export const REPORT_POSITIONS = 24_000;

const LEVELS = { country: 'countries', region: 'regions', place: 'places', area: 'areas' } as const;

function toEntry(by: keyof typeof LEVELS, row: AreaRow, isAbroad: boolean): Ranking['entries'][number] {
  const around = by === 'place' ? row.region : by === 'region' && isAbroad && row.country_code;
  const name = [...new Set([row[by], around])].filter(Boolean).join(', ');
  const authors = row.authors ?? 0;
  return [name, authors, row.authors_low ?? authors, row.authors_high ?? authors];
}

/** The code of the US state, or else the country, that holds most of the authors. */
function focusOf(countries: readonly AreaRow[], regions: readonly AreaRow[], everyone: number): string | undefined {
  const [country, region] = [countries, regions].map(([top]) => ((top?.authors ?? 0) > everyone / 2 ? top : undefined));
  if (region?.country_code === 'US') return `US-${region.region_code}`;
  return regions.find(({ country_code }) => country_code === country?.country_code)?.country_code ?? undefined;
}

/** By known homes and summed probabilities. Estimating every town would take a fifth of a large run. */
function largestTowns({ tally }: Cohort): Set<number> {
  const [authors, { places }] = [new Map<number, number>(), loadAreaTree()];
  for (const home of tally.homes()) addTo(authors, home.place, home.authors);
  for (const node of new Set(tally.nodes()))
    for (const stratum of Object.values(STRATUM)) addTo(authors, places[node], tally.sum(stratum, node));
  authors.delete(-1);
  return new Set(
    [...authors]
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, CANDIDATES)
      .map(([town]) => town),
  );
}

export async function drawAreas(
  cohort: Cohort,
  naming: RowNaming,
  run: Pick<TableRequest, 'isEstimate' | 'topic'>,
  districts?: Districts,
): Promise<AreaFigures & Pick<AreaTable, 'notes' | 'totals'>> {
  const tableOf = (query: { by?: Grouping; within?: string }, towns?: ReadonlySet<number>): MappedTable => {
    const areas = Object.assign(new TableAreas(query, naming, districts), { towns });
    return tabulate({ ...run, hasText: false, minSize: MIN_GROUP_USERS, areas }, cohort);
  };
  const levels = (Object.keys(LEVELS) as (keyof typeof LEVELS)[]).slice(0, naming.areaNames.length > 0 ? 4 : 3);
  const tables = levels.map((by) => tableOf({ by }, by === 'place' ? largestTowns(cohort) : undefined));
  const [countries, regions] = tables.map(({ table }) => table);
  const { shown, suppressed } = countries.totals;
  const rankings = levels.map(
    (by, at): Ranking => ({
      level: LEVELS[by],
      entries: tables[at].table.rows
        .filter(({ authors }) => authors !== null)
        .slice(0, RANKED)
        .map((row) => toEntry(by, row, countries.rows.length > 1)),
    }),
  );
  const { notes, totals } = regions;
  // Plain counts overstate cities, so they shade no map.
  if (!run.isEstimate || shown === 0) return { rankings, notes, totals, choropleth: null };
  const within = focusOf(countries.rows, regions.rows, shown + suppressed);
  return {
    rankings,
    notes,
    totals,
    choropleth: await toChoropleth(within ? tableOf({ within }) : tables[0], REPORT_POSITIONS),
  };
}
