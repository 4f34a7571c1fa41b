import type { AreaRow } from '../../shared/counts/table/rows.ts';
import { describeTotals } from '../../shared/counts/table/totals.ts';
import type { CountsPage } from '../../shared/report/data.ts';
import { barChart } from '../chart.ts';
import { type Child, fill, html } from '../dom.ts';
import { capitalised, count } from '../format.ts';
import { loadBackdrop } from '../map/backdrop.ts';
import { MAP_CREDIT } from '../map/map.ts';
import { type Column, columns, note, pageData, section, showPage, table } from '../page.ts';
import { areaMap } from './map.ts';
import { describeFigure, figuresOf, measuresOf, nameOf } from './measures.ts';

const [CHARTED, LISTED] = [25, 1000];

const page = pageData<CountsPage>();
const { by, within, rows, notes, min_size } = page.table;
const backdrop = await loadBackdrop(page.labels);
const measures = measuresOf(page.table, page.match);
const periods = [...new Set(rows.flatMap(({ period }) => period ?? []))];

function chooser(label: string, options: readonly string[]): [HTMLSelectElement, Child] {
  const select = html('select', {}, ...options.map((option) => html('option', {}, option)));
  select.addEventListener('change', draw);
  return [select, options.length > 1 && html('label', { class: 'measure' }, label, select)];
}

const [measureChoice, measureField] = chooser(
  'Show',
  measures.map(({ title }) => title),
);
const [periodChoice, periodField] = chooser('Period', periods);
const body = html('div', { class: 'stack' });

const FIELDS: Column<AreaRow>[] = [
  { title: capitalised(by), isText: true, cell: (row) => nameOf(page.table, row) },
  ...measures
    .toReversed()
    .map((measure) => ({ title: measure.title, cell: (row: AreaRow) => describeFigure(row, measure) })),
];

function draw(): void {
  const [measure, period] = [measures[measureChoice.selectedIndex], periods.at(periodChoice.selectedIndex)];
  const own = rows.filter((row) => row.period === period);
  const bars = own
    .flatMap((row) => {
      const figures = figuresOf(row, measure);
      return row.authors && figures ? [[nameOf(page.table, row), ...figures] as const] : [];
    })
    .slice(0, CHARTED)
    .sort((a, b) => b[1] - a[1]);
  const caption = `The ${bars.length} areas with the most authors. A line spans the 95% interval, where there is one.`;
  fill(
    body,
    areaMap(page, backdrop, measure, period),
    bars.length > 0 && barChart(measure.title, caption, bars, undefined, measure.show),
    table(FIELDS, own.slice(0, LISTED)),
    own.length > LISTED &&
      note(`These are the first ${count(LISTED)} of ${count(own.length)} rows. A CSV file has all.`),
  );
}

if (rows.length > 0) draw();
else fill(body, note(`No ${by} has ${min_size} or more authors.`));

showPage(
  `${measures[0].column === 'mean' ? measures[0].title : 'Authors'}, by ${by}${within ? ` in ${within}` : ''}`,
  `${page.match === undefined ? '' : `Posts are matched against ${page.match}. `}${describeTotals(page.table)}`,
  `Made by Whereabouts ${page.version}. ${MAP_CREDIT} Built-in populations: the US Census Bureau and Wikidata.`,
  html('section', {}, columns(measureField, periodField), body),
  section('How the figures were made', ...notes.map(note)),
);
