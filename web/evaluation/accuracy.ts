import { interpolateBlues } from 'd3';
import { type Interval, WITHIN_KM } from '../../shared/evaluate/evaluation.ts';
import { type Child, html } from '../dom.ts';
import { distance, fixed, share } from '../format.ts';
import { columns, note, section } from '../page.ts';
import { type Column, table } from '../table.ts';
import { curvesChart, type StyledMethod } from './methods.ts';

const HEIGHT = 360;
const AXES = { x: 'Error (km)', y: 'Users within that distance' };

function withInterval(
  value: number | null,
  interval: Interval | null,
  format: (value: number | null) => string,
): Child {
  return html('span', {}, format(value), interval && html('small', {}, interval.map(format).join('–')));
}

const COLUMNS: readonly Column<StyledMethod>[] = [
  { title: 'Method', isText: true, cell: ({ name }) => name },
  { title: 'Coverage', cell: (row) => withInterval(row.coverage, row.intervals.coverage, share) },
  { title: 'Median km', cell: (row) => withInterval(row.median_km, row.intervals.median_km, distance) },
  { title: 'Mean km', cell: (row) => withInterval(row.mean_km, row.intervals.mean_km, distance) },
  ...WITHIN_KM.map((km) => ({
    title: `≤ ${km} km`,
    cell: (row: StyledMethod) => withInterval(row.within_km[km], row.intervals.within_km[km], share),
  })),
  { title: 'Area', cell: (row) => withInterval(row.auc, row.intervals.auc, (auc) => fixed(auc, 3)) },
];

function roundsChart({ method, after_round: rounds }: StyledMethod, curveKm: readonly number[]): HTMLElement {
  const series = rounds.map(({ round, curve }, position) => ({
    name: `round ${round}`,
    colour: interpolateBlues(0.4 + (0.6 * position) / (rounds.length - 1)),
    curve,
  }));
  return curvesChart(
    { ...AXES, title: `Error of ${method} after each round`, caption: '', height: HEIGHT },
    curveKm,
    series,
  );
}

export function accuracySection(methods: readonly StyledMethod[], curveKm: readonly number[]): Child {
  const caption =
    'Higher and further left is better. A user who is not located counts as a miss, so a curve ends at its coverage.';
  const byRound = methods.find(({ after_round }) => after_round.length > 1);
  return section(
    'Accuracy',
    columns(
      curvesChart({ ...AXES, title: 'Error by method', caption, height: HEIGHT }, curveKm, methods),
      byRound && methods.length <= 2 && roundsChart(byRound, curveKm),
    ),
    table(COLUMNS, methods),
    note(
      'Small figures are 95% bootstrap intervals. Median and mean are over located users. "Area" is that under the curve.',
    ),
    methods.some(({ kind }) => kind === 'oracle') &&
      note(
        'The oracle is told the true home, and copies the nearest neighbour whose home is known. It shows how well copying one friend could do. A method that has other evidence can beat it.',
      ),
    byRound && methods.length > 2 && roundsChart(byRound, curveKm),
  );
}
