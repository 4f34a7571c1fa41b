import * as Plot from '@observablehq/plot';
import type { AreaRow } from '../../shared/counts/table/rows.ts';
import { chart } from '../chart.ts';
import type { KeyEntry } from '../key.ts';
import { INK, MUTED, textWidth } from '../theme.ts';
import { figuresOf, type Measure, sureSign } from './measures.ts';

/** The whole table or one area, with its row of each period. */
export interface Series extends KeyEntry {
  readonly rows: readonly AreaRow[];
}

const RISE: KeyEntry = { name: 'a sure rise', colour: INK, mark: 'up' };
const CAPTION =
  'A band is the 95% interval, and a gap a period with too few authors. The dashed line is the period of the map.';
const RISES = 'A triangle marks a rise from the period before whose 95% interval is all above zero.';

/** A period is named by its first day, or by its month. */
const dateOf = (period: string): Date => new Date(period);

export function trendChart(
  title: string,
  measure: Measure,
  series: readonly Series[],
  periods: readonly string[],
  chosen: string,
): HTMLElement {
  const points = series.flatMap(({ colour, rows }) => {
    const byPeriod = new Map(rows.map((row) => [row.period, row]));
    return periods.map((period) => {
      const row = byPeriod.get(period) ?? {};
      const [value, low, high] = figuresOf(row, measure) ?? [];
      const isRise = measure.column === 'mean' && sureSign(row, 'change') > 0;
      return { colour, date: dateOf(period), value, low, high, isRise };
    });
  });
  const rises = points.filter(({ isRise }) => isRise);
  const optionsAt = (width: number): Plot.PlotOptions => {
    const everyNth = Math.ceil((periods.length * (textWidth(periods[0], 12) + 24)) / (width - 90));
    const names = new Map(periods.map((period) => [+dateOf(period), period]));
    const at = { x: 'date', y: 'value', fill: 'colour' };
    return {
      height: 300,
      marginRight: 36,
      color: { type: 'identity' },
      x: {
        type: 'utc',
        label: 'Period, by its start',
        inset: 12,
        ticks: periods.filter((_, position) => position % everyNth === 0).map(dateOf),
        tickFormat: (date: Date) => names.get(+date),
      },
      y: { label: null, grid: true, ticks: 5, nice: true, tickFormat: (value) => measure.show(value, true) },
      marks: [
        Plot.ruleX([dateOf(chosen)], { stroke: MUTED, strokeDasharray: '4 3' }),
        Plot.areaY(points, { x: 'date', y1: 'low', y2: 'high', z: 'colour', fill: 'colour', fillOpacity: 0.13 }),
        // A period between two gaps has no band.
        Plot.ruleX(points, { x: 'date', y1: 'low', y2: 'high', stroke: 'colour', strokeOpacity: 0.2 }),
        ...series.map(({ colour, dashes }) =>
          Plot.line(
            points.filter((point) => point.colour === colour),
            { x: 'date', y: 'value', stroke: colour, strokeWidth: 2, strokeDasharray: dashes },
          ),
        ),
        Plot.dot(points, { ...at, r: periods.length > width / 12 ? 1.2 : 2.5 }),
        Plot.dot(rises, { ...at, r: 6, symbol: 'triangle', stroke: 'white', ariaLabel: () => RISE.name }),
      ],
    };
  };
  const caption = measure.column === 'mean' ? `${CAPTION} ${RISES}` : CAPTION;
  return chart(title, caption, optionsAt, [...series, ...(rises.length > 0 ? [RISE] : [])]);
}
