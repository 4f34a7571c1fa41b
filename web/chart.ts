import * as Plot from '@observablehq/plot';
import { percent } from '../shared/stored/wording.ts';
import type { Measure } from './counts/measures.ts';
import { type Child, fill, html, onWidth, svg } from './dom.ts';
import { figure } from './figure.ts';
import { count, shortened } from './format.ts';
import { drawKey, type KeyEntry } from './key.ts';
import { BLUE, FONT, INK, MUTED, PALE_BLUE, textWidth } from './theme.ts';

const FONT_PX = 12;

export const SHARE_AXIS: Plot.ScaleOptions = {
  domain: [0, 1],
  tickFormat: (value) => percent(value),
  grid: true,
  ticks: 5,
};

/** A log axis with a plain number at each power of ten, or at 1, 2 and 5 of each where it is short. */
export function logAxis(label: string, [low, high]: readonly number[]): Plot.ScaleOptions {
  const steps = high / low > 150 ? [1] : [1, 2, 5];
  const ticks = Array.from({ length: 19 }, (_, power) => steps.map((step) => Number(`${step}e${power - 9}`)))
    .flat()
    .filter((tick) => tick >= low && tick <= high);
  const tickFormat = (tick: number): string => tick.toLocaleString('en-US', { maximumSignificantDigits: 1 });
  return { type: 'log', label, domain: [low, high], ticks, tickFormat, grid: true };
}

/** An axis of named groups, slanted where their names would touch. */
export function groupAxis(label: string, groups: readonly string[], width: number): Plot.PlotOptions {
  const isCrowded = groups.some((group) => textWidth(group, FONT_PX) + 4 > (width - 80) / groups.length);
  return {
    x: { type: 'band', label, domain: groups, padding: 0.3, tickRotate: isCrowded ? -40 : 0 },
    marginBottom: isCrowded ? 66 : 42,
  };
}

/** Plot leaves colours to a style sheet, which a dark theme overrides and only a browser can read. */
function paintOutright(picture: Element): void {
  picture.querySelector('style')?.remove();
  for (const paint of ['fill', 'stroke']) {
    for (const shape of picture.querySelectorAll(`[${paint}=currentColor]`)) shape.setAttribute(paint, INK);
  }
  const attributes = { role: 'img', fill: INK, 'font-family': FONT, 'font-size': FONT_PX };
  for (const [name, value] of Object.entries(attributes)) picture.setAttribute(name, String(value));
  picture.prepend(svg('rect', { width: '100%', height: '100%', fill: 'white' }));
}

/** A figure that is drawn anew for each width. Marks coloured by the name of an entry of `key` take its colour. */
export function chart(
  title: string,
  caption: Child,
  optionsAt: (width: number) => Plot.PlotOptions,
  key: readonly KeyEntry[] = [],
): HTMLElement {
  const body = html('div', { class: 'chart' });
  onWidth(body, (width) => {
    const { height = 270, marginTop = 12, x, y, ...options } = optionsAt(width);
    const legend = drawKey(key, width);
    const picture = Plot.plot({
      width,
      height: height + legend.height,
      marginTop: marginTop + legend.height,
      marginLeft: 58,
      marginRight: 20,
      marginBottom: 42,
      ariaLabel: title,
      color: { type: 'categorical', domain: key.map(({ name }) => name), range: key.map(({ colour }) => colour) },
      x: { labelAnchor: 'center', labelArrow: 'none', ...x },
      y: { labelAnchor: 'center', labelArrow: 'none', tickSize: 0, ...y },
      ...options,
    });
    paintOutright(picture);
    picture.append(legend.node);
    fill(body, picture);
  });
  return figure(title, caption, body);
}

type Bar = readonly [name: string, value: number, low?: number, high?: number];

/**
 * Named bars, top to bottom as given, each with its value written at its end, and a line over its interval if it has one.
 * Where that would leave the bars under a third of the width, each has its name and value above it. A mean is a dot,
 * since it need not be read from 0.
 */
export function barChart(
  title: string,
  caption: string,
  bars: readonly Bar[],
  { show = count, column, colours }: Partial<Pick<Measure, 'show' | 'column'>> & { colours?: string[] } = {},
): HTMLElement {
  const figures = bars.map(
    ([, value, low = 0, high = 0]) => `${show(value)}${low === high ? '' : ` (${show(low)} to ${show(high)})`}`,
  );
  const widest = (texts: readonly string[]): number => Math.max(...texts.map((text) => textWidth(text, FONT_PX))) + 10;
  const optionsAt = (width: number): Plot.PlotOptions => {
    const names = bars.map(([name]) =>
      shortened(name, Math.floor(Math.max(8, Math.min(45, (width - widest(figures)) / 6.5)))),
    );
    const isNarrow = widest(names) + widest(figures) > (2 * width) / 3;
    const [y, isMean] = [(_: unknown, bar: number): number => bar, column === 'mean'];
    const textAt = (frameAnchor: 'left' | 'right', side: number): Plot.TextOptions =>
      isNarrow ? { y, frameAnchor, dy: -12 } : { y, frameAnchor, dx: 7 * side, textAnchor: side < 0 ? 'end' : 'start' };
    return {
      height: bars.length * (isNarrow ? 30 : 22) + (isNarrow ? 16 : 8),
      marginTop: isNarrow ? 12 : 4,
      marginBottom: 4,
      marginLeft: isNarrow ? 0 : widest(names),
      marginRight: isNarrow ? 0 : widest(figures),
      color: { type: 'identity' },
      x: { axis: null, inset: isMean ? 4 : 0 },
      y: { type: 'band', axis: null, paddingInner: isNarrow ? 0.7 : 0.25, paddingOuter: 0.12 },
      marks: [
        isMean
          ? null
          : Plot.barX(bars, { x: '1', y, fill: colours ?? (([, , low, high]) => (low === high ? BLUE : PALE_BLUE)) }),
        Plot.ruleY(bars, { x1: '2', x2: '3', y, stroke: INK }),
        isMean ? Plot.dot(bars, { x: '1', y, fill: BLUE, r: 4 }) : null,
        Plot.text(names, textAt('left', -1)),
        Plot.text(figures, { ...textAt('right', 1), fill: MUTED }),
      ],
    };
  };
  return chart(title, caption, optionsAt);
}
