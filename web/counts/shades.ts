import { extent, interpolateYlGnBu, median, range, tickStep } from 'd3';
import type { Figures, Measure } from './measures.ts';

const MOST_SHADES = 6;
/** Round numbers in each power of ten, from the closest together. */
const SERIES = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]];

export interface Shades {
  /** Each shade runs from one edge up to the next. */
  readonly edges: readonly number[];
  /** How many shades an interval would cover, if they went on past the key's ends. */
  spanOf(low: number, high: number): number;
}

/** Equal steps, which are never so fine that five of them would fit in a usual interval, and paint mere noise. */
function equalSteps(least: number, most: number, usualWidth: number): Shades {
  const step = tickStep(0, Math.max(most - least, usualWidth) || Math.abs(most) || 1, MOST_SHADES - 2);
  const first = Math.floor(least / step);
  const edges = range(first, Math.max(first + 1, Math.ceil(most / step)) + 1).map((at) => +(at * step).toPrecision(12));
  return { edges, spanOf: (low, high) => (high - low) / step };
}

function equalRatios(least: number, most: number): Shades {
  const breaksOf = (series: readonly number[]): number[] =>
    range(-6, 10)
      .flatMap((power) => series.map((digit) => Number(`${digit}e${power}`)))
      .filter((value) => value > least && value < most);
  const series = SERIES.find((one) => breaksOf(one).length < MOST_SHADES) ?? [1];
  return { edges: [least, ...breaksOf(series), most], spanOf: (low, high) => Math.log10(high / low) * series.length };
}

/** Means go in equal steps, and counts in equal ratios. */
export function shadesOf(figures: readonly Figures[], { column }: Measure): Shades {
  const [least = 1, most = 1] = extent(figures, ([value]) => value);
  if (column !== 'mean') return equalRatios(least, most);
  return equalSteps(least, most, median(figures, ([, low, high]) => high - low) ?? 0);
}

/** Each is darker than the last, so they keep their order in grey print. A few shades stay pale, since they differ little. */
export const colourOf = (shade: number, { edges }: Shades): string =>
  interpolateYlGnBu(0.18 + (0.72 * (shade + 0.5)) / Math.max(MOST_SHADES - 2, edges.length - 1));
