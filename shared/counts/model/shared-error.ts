import { sumOf } from '../../stats/sums.ts';
import { type Design, OF_COLUMN } from './design.ts';
import type { Rate } from './rates.ts';
import type { Regression } from './regression.ts';

// The posteriors of one area's authors share their errors, so its mean may be off by
//
//   ρ · τ · (1 − Σ p² / Σ p)
//
// where τ is how much areas differ. The mean of its seeds corrects it, by their precision against that, and how far
// seeds and areas disagree over all tells ρ, by weighted moments.

/** ρ before any seed is seen, and the precision of its square. */
const [USUAL, PRECISION] = [0.4, 1];

/** For each unknown of a regression, what to add to its mean and to its variance. */
export function correctBySeeds(
  design: Design,
  fit: Regression,
  overall: number,
  noise: number,
  variances: Float64Array,
): Rate[] {
  const levels = fit.levels();
  const checks = fit.equations.areas.map((area, at) => {
    const sum = (column: number): number => design.sum(area, column);
    const doubt = area ? 1 - sum(OF_COLUMN.squared) / sum(OF_COLUMN.weighted) || 0 : 0;
    const seeds = sum(OF_COLUMN.ofSeeds) / fit.units[at];
    return {
      ...{ seeds, isRow: area?.kind === design.terms.areas.by && seeds > 0, chance: noise / seeds + variances[at] },
      reach: area ? doubt ** 2 * fit.spreadOf(area, overall) : 0,
      gap: seeds > 0 ? sum(OF_COLUMN.seedsValues) / sum(OF_COLUMN.ofSeeds) - levels[at] : 0,
    };
  });
  const rows = checks.filter(({ isRow }) => isRow);
  // Seeds may differ from other authors everywhere alike.
  const offset = sumOf(rows, ({ seeds, gap }) => seeds * gap) / sumOf(rows, ({ seeds }) => seeds) || 0;
  const weightOf = ({ reach, chance }: (typeof rows)[number]): number =>
    reach / (2 * (chance + USUAL ** 2 * reach) ** 2);
  const excess = sumOf(rows, (row) => weightOf(row) * ((row.gap - offset) ** 2 - row.chance));
  const squared = Math.max(
    USUAL ** 2 * 0.5,
    (PRECISION * USUAL ** 2 + excess) / (PRECISION + sumOf(rows, (row) => weightOf(row) * row.reach)),
  );
  return checks.map(({ seeds, reach, gap }) => {
    const trust = (squared * reach * seeds) / (squared * reach * seeds + noise);
    return { mean: trust * (gap - offset), variance: (1 - trust) * squared * reach };
  });
}
