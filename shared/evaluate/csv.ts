import { csvCell } from '../bytes/csv.ts';
import { type Evaluation, WITHIN_KM } from './evaluation.ts';

type Cell = string | number | null | undefined;

const toCsv = (rows: readonly (readonly Cell[])[]): string =>
  rows
    .map((row) => `${row.map((cell) => (typeof cell === 'string' ? csvCell(cell) : (cell ?? ''))).join(',')}\n`)
    .join('');

/** One row for each method and distance. `round` is empty for the final answer. */
export function curvesCsv({ methods, curve_km }: Evaluation): string {
  const rows = methods.flatMap(({ method, curve, after_round }) =>
    [{ round: null, curve }, ...after_round].flatMap((stage) =>
      stage.curve.map((share, at) => [method, stage.round, curve_km[at], share]),
    ),
  );
  return toCsv([['method', 'round', 'km', 'share_within'], ...rows]);
}

export function breakdownsCsv({ methods }: Evaluation): string {
  const figures = ['group', 'users', 'coverage', 'median_km', 'mean_km', 'auc', 'same_area'] as const;
  const rows = methods.flatMap(({ method, by }) =>
    Object.entries(by).flatMap(([breakdown, groups]) =>
      groups.map((group) => [
        method,
        breakdown,
        ...figures.map((name) => group[name]),
        ...WITHIN_KM.map((km) => group.within_km[km]),
      ]),
    ),
  );
  return toCsv([['method', 'by', ...figures, ...WITHIN_KM.map((km) => `within_${km}_km`)], ...rows]);
}
