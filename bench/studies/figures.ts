import { mean } from '../../shared/stats/descriptive.ts';
import type { Bench } from './run.ts';

/** What is measured: how it is printed, and whether it should be low, high or near some value. */
export interface Measure {
  readonly name: string;
  readonly unit: keyof typeof UNITS;
  readonly aim: 'low' | 'high' | number;
}

/** One measure on one collection. */
export interface Figure extends Measure {
  readonly collection: string;
  readonly value: number;
  /** What a researcher would get by hand. */
  readonly plain?: number;
}

export type Study = (bench: Bench) => Figure[] | Promise<Figure[]>;

const UNITS = {
  share: (value: number): string => `${(100 * value).toFixed(1)}%`,
  points: (value: number): string => (100 * value).toFixed(1),
  km: (value: number): string => `${value.toFixed(1)} km`,
  number: (value: number): string => `${+value.toFixed(2)}`,
};

export const shareOf = <T>(items: readonly T[], holds: (item: T) => boolean): number =>
  items.filter(holds).length / items.length;

/** How badly a collection did: against its plain answer where it has one. */
function shortfall({ aim, value, plain }: Figure): number {
  if (typeof aim === 'number') return Math.abs(value - aim);
  const excess = plain === undefined ? value : aim === 'low' ? value / plain : value - plain;
  return aim === 'low' ? excess : -excess;
}

function describe({ unit, aim, value, plain }: Figure): string {
  if (plain === undefined) return UNITS[unit](value);
  const ratio = aim === 'low' && plain > 0 ? `; ${(value / plain).toFixed(2)}x` : '';
  return `${UNITS[unit](value)} (${UNITS[unit](plain)}${ratio})`;
}

/** A Markdown table with a row for each measure. */
export function scoreboard(figures: readonly Figure[]): string {
  const measured = figures.filter(({ value }) => Number.isFinite(value));
  const rows = [...new Set(measured.map(({ name }) => name))].map((name) => {
    const own = measured.filter((figure) => figure.name === name);
    const plains = own.flatMap(({ plain }) => plain ?? []);
    const plain = plains.length === own.length ? mean(plains) : undefined;
    const [worst, ...others] = own
      .toSorted((a, b) => shortfall(b) - shortfall(a))
      .map((figure) => `${figure.collection} ${describe(figure)}`);
    const overall = describe({ ...own[0], value: mean(own.map(({ value }) => value)), plain });
    return [name, overall, worst, others.join(', ')];
  });
  const headings = ['Figure', 'Mean (the plain answer)', 'Worst', 'Others'];
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
