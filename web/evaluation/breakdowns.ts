import * as Plot from '@observablehq/plot';
import type { Breakdown, Group } from '../../shared/evaluate/evaluation.ts';
import { chart, groupAxis, logAxis, SHARE_AXIS } from '../chart.ts';
import { type Child, fill, html } from '../dom.ts';
import { anyOf, capitalised, count, shortened } from '../format.ts';
import type { KeyEntry } from '../key.ts';
import { note, section } from '../page.ts';
import { textWidth } from '../theme.ts';
import { type StyledMethod, strokeOf } from './methods.ts';

const MAX_ROWS = 14;

/** `isOrdered` groups follow one another, and are joined by lines. */
const SHOWN: readonly { readonly by: Breakdown; readonly label: string; readonly isOrdered?: boolean }[] = [
  { by: 'neighbours', label: 'number of neighbours', isOrdered: true },
  { by: 'country', label: 'country' },
  { by: 'posts', label: 'number of posts', isOrdered: true },
  { by: 'region', label: 'region' },
  { by: 'area', label: 'area' },
  { by: 'urban', label: 'town or countryside' },
  { by: 'layer', label: 'layer' },
  { by: 'home', label: 'kind of home' },
];

interface Measure {
  readonly label: string;
  valueOf(group: Group): number | null;
  axis(values: readonly number[]): Plot.ScaleOptions;
}

const MEASURES: readonly Measure[] = [
  ...(['161', '25', '10'] as const).map((km) => ({
    label: `Users within ${km} km`,
    valueOf: (group: Group) => group.within_km[km],
    axis: () => SHARE_AXIS,
  })),
  {
    label: 'Median error (km)',
    // A log axis has no zero.
    valueOf: ({ median_km }) => (median_km === null ? null : Math.max(0.1, median_km)),
    axis: (values) => logAxis('', [Math.min(10, ...values) / 1.5, Math.max(100, ...values) * 1.5]),
  },
];

function breakdownChart(methods: readonly StyledMethod[], shown: (typeof SHOWN)[number], measure: Measure): Child {
  const { by, label, isOrdered } = shown;
  const series = methods.filter((method) => method.by[by] !== undefined);
  const groups = (series[0]?.by[by] ?? []).slice(0, MAX_ROWS);
  if (groups.length < 2) return undefined;
  const positions = groups.map((_, position) => position);
  const valuesOf = (method: StyledMethod): (number | null)[] =>
    groups.map(({ group }) => {
      const found = method.by[by]?.find((other) => other.group === group);
      return found ? measure.valueOf(found) : null;
    });
  const axis = { ...measure.axis(series.flatMap(valuesOf).filter((value) => value !== null)), label: measure.label };
  const keys = groups.map(({ group }) => group);
  const asLines = (width: number): Plot.PlotOptions => ({
    ...groupAxis(capitalised(label), keys, width),
    y: axis,
    marks: series.flatMap((method) => [
      Plot.line(positions, { x: keys, y: valuesOf(method), ...strokeOf(method) }),
      Plot.dot(positions, { x: keys, y: valuesOf(method), fill: method.colour, r: 2.5 }),
    ]),
  });
  const asRows = (width: number): Plot.PlotOptions => {
    const names = groups.map(({ group, users }) => `${shortened(group, Math.floor(width / 22))} (${count(users)})`);
    return {
      height: groups.length * 22 + 50,
      marginTop: 4,
      marginLeft: Math.max(...names.map((name) => textWidth(name, 12))) + 14,
      x: axis,
      y: { type: 'point', label: null, grid: true, tickPadding: 8, tickFormat: (position: number) => names[position] },
      marks: series.map((method) =>
        Plot.dot(positions, {
          x: valuesOf(method),
          y: positions,
          r: 3.5,
          stroke: method.colour,
          fill: method.dashes ? 'none' : method.colour,
        }),
      ),
    };
  };
  if (isOrdered) return chart(`By ${label}`, '', asLines, series);
  const dots = series.map(({ name, colour, dashes }): KeyEntry => ({ name, colour, mark: dashes ? 'ring' : 'dot' }));
  return chart(
    `By ${label}`,
    'In brackets, the users scored. A method has no median error where it located too few of them.',
    asRows,
    dots,
  );
}

export function breakdownsSection(methods: readonly StyledMethod[]): Child {
  const choice = html(
    'select',
    { class: 'measure', 'aria-label': 'Measure' },
    ...MEASURES.map(({ label }) => html('option', {}, label)),
  );
  const charts = html('div', { class: 'columns wide' });
  const draw = (): HTMLElement =>
    fill(charts, ...SHOWN.map((shown) => breakdownChart(methods, shown, MEASURES[choice.selectedIndex])));
  choice.addEventListener('change', draw);
  const undrawn = SHOWN.filter(({ by }) => !methods.some((method) => (method.by[by]?.length ?? 0) > 1));
  return section(
    'Who is placed well',
    ...(draw().hasChildNodes() ? [choice, charts] : []),
    undrawn.length > 0 &&
      note(
        `There is no chart by ${anyOf(undrawn.map(({ label }) => label))}, since the scored users do not form two groups that are large enough to show.`,
      ),
  );
}
