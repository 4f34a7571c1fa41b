import * as Plot from '@observablehq/plot';
import type { MethodScore } from '../../shared/evaluate/evaluation.ts';
import { chart, logAxis, SHARE_AXIS } from '../chart.ts';
import type { KeyEntry } from '../key.ts';
import { SERIES } from '../theme.ts';

export type StyledMethod = MethodScore & KeyEntry;

const DASHES = { method: undefined, baseline: '6 3', oracle: '2 3' } as const;

/** A method keeps its colour in every figure. Baselines are dashed and oracles dotted, which survives grey print. */
export function styleMethods(methods: readonly MethodScore[]): StyledMethod[] {
  return methods.map((score, position) => ({
    ...score,
    name: score.kind === 'method' ? score.method : `${score.method} (${score.kind})`,
    colour: SERIES[position % SERIES.length],
    dashes: DASHES[score.kind],
  }));
}

export function strokeOf({ colour, dashes }: KeyEntry): Plot.MarkOptions {
  return { stroke: colour, strokeDasharray: dashes, strokeWidth: dashes ? 1.5 : 2.2, strokeLinecap: 'butt' };
}

export interface CurveLabels {
  readonly title: string;
  readonly caption: string;
  readonly x: string;
  readonly y: string;
  readonly height?: number;
}

/** Shares within each distance, on a log axis. */
export function curvesChart(
  { title, caption, x, y, height = 300 }: CurveLabels,
  curveKm: readonly number[],
  series: readonly (KeyEntry & { readonly curve: readonly number[] })[],
): HTMLElement {
  return chart(
    title,
    caption,
    (width) => ({
      height: Math.min(height, width * 0.85),
      x: logAxis(x, [curveKm[0], curveKm[curveKm.length - 1]]),
      y: { ...SHARE_AXIS, label: y },
      marks: [
        Plot.ruleY([0]),
        ...series.map((one) => Plot.line(curveKm, { x: curveKm, y: one.curve, ...strokeOf(one) })),
      ],
    }),
    series,
  );
}
