import { greatest, group, max, sort } from 'd3';
import type { AreaRow } from '../../shared/counts/table/rows.ts';
import { describeTotals } from '../../shared/counts/table/totals.ts';
import type { CountsPage } from '../../shared/report/data.ts';
import { barChart } from '../chart.ts';
import { type Child, fill, html } from '../dom.ts';
import { capitalised, folded, shortened } from '../format.ts';
import { loadBackdrop } from '../map/backdrop.ts';
import { MAP_CREDIT } from '../map/map.ts';
import { columns, note, pageData, section, showPage, warnings } from '../page.ts';
import { type Column, createTable } from '../table.ts';
import { INK, SERIES } from '../theme.ts';
import { areaMap } from './map.ts';
import {
  describeFigures,
  figuresOf,
  hasNoMatches,
  type Measure,
  measuresOf,
  nameOf,
  sureSign,
  titleOf,
  whyNone,
} from './measures.ts';
import { trendChart } from './trend.ts';

const [CHARTED, LISTED, FIRST_CHOSEN] = [25, 1000, 3];
/** So that areas can be told apart in grey print. */
const DASHES = ['7 4', '1 4', '9 4 1 4'];

const page = pageData<CountsPage>();
const { table, match } = page;
const { by, rows, overall = [] } = table;
const measures = measuresOf(table, match);
const mean = measures.find(({ column }) => column === 'mean');
const periods = sort(new Set([...overall, ...rows].flatMap(({ period }) => period ?? [])));
const mapOf = areaMap(page, await loadBackdrop(page.labels));

/** Namesakes have different codes. */
const keyOf = (row: AreaRow): string =>
  [nameOf(table, row), row.region_code, row.county_code, row.place_id, row.area_code].join();
const histories = group(rows, keyOf);
const risesOf = (row: AreaRow): AreaRow[] =>
  (histories.get(keyOf(row)) ?? []).filter((one) => sureSign(one, 'change') > 0);

/** The areas in the chart over time, with their colours: at first those that rose most surely, or else the largest. */
const chosen = new Map(
  sort(
    histories,
    ([, own]) => -(max(risesOf(own[0]), (row) => row.change_low) ?? 0),
    ([, own]) => -(max(own, (row) => row.authors) ?? 0),
  )
    .slice(0, FIRST_CHOSEN)
    .map(([key], at) => [key, SERIES[at]]),
);

function chooser(label: string, options: readonly string[]): [HTMLSelectElement, Child] {
  const select = html('select', {}, ...options.map((option) => html('option', {}, option)));
  select.addEventListener('change', draw);
  return [select, options.length > 1 && html('label', { class: 'measure' }, label, select)];
}

const [measureChoice, measureField] = chooser(
  'Show',
  measures.map(({ short }) => short),
);
const [periodChoice, periodField] = chooser('Period', periods);
periodChoice.value =
  greatest(
    rows.filter((row) => sureSign(row, 'change') > 0),
    (row) => row.change_low,
  )?.period ??
  periods.at(-1) ??
  '';
const search = html('input', { type: 'search', placeholder: 'Search the areas', 'aria-label': 'Search the areas' });
const [trend, figures] = [html('div'), html('div', { class: 'stack' })];
const inPeriod = (): AreaRow[] => rows.filter(({ period = '' }) => period === periodChoice.value);

const areas = sort(histories, ([, [row]]) => nameOf(table, row));
const areaChoice = html('select');
areaChoice.addEventListener('change', () => {
  // With every colour in use, the area that was chosen first gives way.
  const [[key], [oldest]] = [areas[areaChoice.selectedIndex - 1], chosen.keys()];
  if (!chosen.has(key) && chosen.size === SERIES.length) chosen.delete(oldest);
  if (!chosen.delete(key)) chosen.set(key, SERIES.find((colour) => ![...chosen.values()].includes(colour)) as string);
  drawTrend();
});
const areaField = periods.length > 1 && html('label', { class: 'measure' }, 'Areas in the chart', areaChoice);

const figureColumn = (measure: Measure): Column<AreaRow> => ({
  title: measure.short,
  sortBy: (row) => row[measure.column],
  cell(row) {
    const own = figuresOf(row, measure);
    if (own === undefined)
      return measure.column === 'authors' ? whyNone(table, row, measure).replace(' authors', '') : '–';
    const [value, interval] = describeFigures(own, measure);
    const sign =
      measure.column === 'mean' ? sureSign(row, 'excess') : measure.column === 'change' ? sureSign(row, 'change') : 0;
    return html('span', {}, ['▼ ', '', '▲ '][sign + 1], value, interval && html('small', {}, interval));
  },
});

const RISES: Column<AreaRow> = {
  title: 'Sure rises',
  sortBy: (row) => risesOf(row).length,
  cell: (row) => html('span', {}, ...risesOf(row).map(({ period }) => html('small', {}, period))),
};
const list = createTable<AreaRow>(
  [
    { title: capitalised(by), isText: true, cell: (row) => nameOf(table, row), sortBy: (row) => nameOf(table, row) },
    ...measures.toReversed().map(figureColumn),
    ...(mean && periods.length > 1 ? [figureColumn({ ...mean, column: 'change', short: 'Change' })] : []),
    ...(mean && rows.some((row) => sureSign(row, 'change') > 0) ? [RISES] : []),
  ],
  LISTED,
);

function drawList(): void {
  list.show(inPeriod().filter((row) => folded(nameOf(table, row)).includes(folded(search.value))));
}

function drawTrend(): void {
  if (periods.length < 2) return;
  const measure = measures[measureChoice.selectedIndex];
  const series = [
    { name: 'all authors', colour: INK, rows: overall },
    ...[...chosen].map(([key, colour]) => {
      const own = histories.get(key) ?? [];
      return {
        name: shortened(nameOf(table, own[0]), 40),
        colour,
        dashes: DASHES[SERIES.indexOf(colour) % DASHES.length],
        rows: own,
      };
    }),
  ].filter((one) => one.rows.some((row) => figuresOf(row, measure)));
  const title = titleOf(table, measure, `${periods[0]} to ${periods.at(-1)}`);
  const options = areas.map(([key, [row]]) =>
    html('option', {}, `${nameOf(table, row)}${chosen.has(key) ? ' ✓' : ''}`),
  );
  fill(areaChoice, html('option', {}, 'Add or remove one…'), ...options);
  fill(trend, trendChart(title, measure, series, periods, periodChoice.value));
}

function draw(): void {
  const [measure, period] = [measures[measureChoice.selectedIndex], periods.at(periodChoice.selectedIndex)];
  const bars = inPeriod()
    .flatMap((row) => {
      const own = figuresOf(row, measure);
      return row.authors !== 0 && own ? [[nameOf(table, row), ...own] as const] : [];
    })
    .slice(0, CHARTED)
    .sort((a, b) => b[1] - a[1]);
  const caption = `The ${bars.length} areas with the most authors. A line spans the 95% interval, where there is one.`;
  const isCharted = bars.length > 1 && periods.length < 2;
  fill(figures, mapOf(measure, period), isCharted && barChart(titleOf(table, measure, period), caption, bars, measure));
  drawTrend();
  drawList();
}

search.addEventListener('input', drawList);
if (rows.length > 0) draw();

const help = [
  periods.length > 1 && 'The table is of the chosen period. A change is the difference from the period before.',
  'A heading sorts by its column, and small figures are 95% intervals.',
  mean && '▲ and ▼ mark a sure difference from all other authors, or a sure change.',
];
const noMatches = `${table.min_size > 1 ? `Fewer than ${table.min_size} authors` : 'No author'} wrote a post that matches “${match}”, so there is no rate to show. The figures are of all the authors whose posts were searched.`;

showPage(
  titleOf(table, mean ?? (measures.at(-1) as Measure)),
  describeTotals(table),
  `Made by Whereabouts ${page.version}. ${MAP_CREDIT} Built-in populations: the US Census Bureau and Wikidata.`,
  rows.length > 0 && match !== undefined && hasNoMatches(table) && warnings([noMatches]),
  rows.length === 0
    ? html('section', {}, note(`No ${by} has ${table.min_size} or more authors.`))
    : html(
        'section',
        {},
        trend,
        columns(areaField, measureField, periodField),
        figures,
        search,
        note(help.filter(Boolean).join(' ')),
        list.element,
      ),
  section('How the figures were made', ...table.notes.map(note)),
);
