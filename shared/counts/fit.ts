import { AREA_LEVELS } from '../places/area-levels.ts';
import { COVARIATES, type Design } from './design.ts';
import { Equations } from './equations.ts';
import type { Area } from './table/areas.ts';

/** Before any area is seen, τ is this share of the values' standard deviation, which counts as one area's evidence. */
const USUAL_SPREAD = 0.25;
const TAIL_FREEDOM = 20;

/** Where results by unknown keep the figure for all authors together, which is the constant's place. */
export const WHOLE = 0;

/** The areas' effects at one κ. */
export interface Solved {
  readonly solution: Float64Array;
  effectOf(area: Area): number;
  /** The sum of the effects of an area and of those around it. */
  levelOf(area: Area | undefined): number;
  /** The share of that which is due to the value of one author who surely lives there. */
  leverageOf(area: Area): number;
}

/** The model of `rates.ts`, fitted. Its arrays are by unknown, as in `Equations`. */
export class Fit {
  readonly equations: Equations;
  private readonly solution: Float64Array;
  private readonly penalties: Float64Array;
  /** The variance of one author's value, and the prior's of the effect. */
  readonly noises: Float64Array;
  readonly spreads: Float64Array;
  /** The precision with which the data alone would give an area's mean. */
  readonly precisions: Float64Array;
  private readonly design: Design;
  private readonly variance: number;
  readonly levelSpreads: number[];

  constructor(design: Design) {
    this.design = design;
    this.equations = new Equations(design);
    const { size } = this.equations;
    const authors = design.products[0];
    this.variance = Math.max(1e-30, design.squaredValues / authors - (design.values[0] / authors) ** 2);
    this.levelSpreads = AREA_LEVELS.map(() => USUAL_SPREAD ** 2 * this.variance);
    [this.solution, this.precisions] = [new Float64Array(size), new Float64Array(size)];
    this.noises = new Float64Array(size).fill(this.variance);
    this.spreads = new Float64Array(size).fill(this.levelSpreads[0]);
    this.penalties = new Float64Array(size).fill(1, 1, COVARIATES).fill(USUAL_SPREAD ** -2, COVARIATES);
  }

  /** One round of empirical Bayes: the effects, and then their spread by MacKay's update. */
  improve(kappa: number): void {
    const { design, equations, solution, noises, spreads, precisions, penalties, levelSpreads, variance } = this;
    const { columns, parents, targets } = equations;
    equations.solve(solution, penalties, kappa);
    const explained = solution.reduce((sum, effect, at) => sum + effect * targets[at], 0);
    const residual = (Math.max(0, design.squaredValues - explained) + variance) / design.products[0];
    const means = this.means(solution, () => 0);
    const [squares, freedoms] = [USUAL_SPREAD ** 2 * variance, 1].map((start) => levelSpreads.map(() => start));
    const [ofChildren, inChildren] = [new Float64Array(solution.length), new Float64Array(solution.length)];
    for (let at = solution.length - 1; at >= COVARIATES; at--) {
      const { squared, area } = columns[at - COVARIATES];
      noises[at] = design.isBinary ? (variance + Math.max(0, means[at] * (1 - means[at]))) / 2 : residual;
      precisions[at] = ofChildren[at] + Math.max(0, squared - inChildren[at]) / noises[at];
      squares[area.level] += (solution[at] ** 2 * levelSpreads[area.level]) / spreads[at];
      freedoms[area.level] += precisions[at] / (precisions[at] + 1 / spreads[at]);
      if (parents[at] < 0) continue;
      ofChildren[parents[at]] += precisions[at] / (1 + precisions[at] * spreads[at]);
      inChildren[parents[at]] += squared;
    }
    for (const level of levelSpreads.keys()) levelSpreads[level] = squares[level] / freedoms[level];
    for (let at = COVARIATES; at < solution.length; at++) {
      const own = solution[at] ** 2 + 1 / (precisions[at] + 1 / spreads[at]);
      spreads[at] = (TAIL_FREEDOM * levelSpreads[columns[at - COVARIATES].area.level] + own) / (TAIL_FREEDOM + 1);
      penalties[at] = noises[at] / spreads[at];
    }
  }

  solveAt(kappa: number): Solved {
    const { equations, penalties } = this;
    const { columns, parents, positions } = equations;
    const solution = this.solution.slice();
    equations.solve(solution, penalties, kappa);
    const [levels, leverages] = [new Float64Array(solution.length), new Float64Array(solution.length)];
    for (let at = COVARIATES; at < solution.length; at++) {
      const { squared, covariates } = columns[at - COVARIATES];
      const [own, parent] = [
        1 / (penalties[at] + (1 - kappa) * squared + kappa * covariates[0]),
        Math.max(WHOLE, parents[at]),
      ];
      levels[at] = levels[parent] + solution[at];
      leverages[at] = Math.min(0.9, own + (own * penalties[at]) ** 2 * leverages[parent]);
    }
    const read =
      (values: Float64Array) =>
      (area?: Area): number =>
        values[positions.get(area) ?? -1] ?? 0;
    return { solution, effectOf: read(solution), levelOf: read(levels), leverageOf: read(leverages) };
  }

  /** Authors whose posteriors do not list an area are like those who are known only to the area around it. */
  means(solution: Float64Array, authorsIn: (area: Area) => number): Float64Array {
    const { columns, parents } = this.equations;
    const offsetOf = (sums: ArrayLike<number>): number =>
      solution.subarray(0, COVARIATES).reduce((sum, slope, at) => sum + slope * sums[at], 0);
    // For the whole and for each area: its authors, and the sum of their x · β.
    const [counts, offsets, effects, means] = [0, 1, 2, 3].map(() => new Float64Array(solution.length));
    [counts[WHOLE], offsets[WHOLE]] = [this.design.products[0], offsetOf(this.design.products)];
    for (const [at, { covariates }] of columns.entries())
      [counts[COVARIATES + at], offsets[COVARIATES + at]] = [covariates[0], offsetOf(covariates)];
    const [leftCounts, leftOffsets] = [
      counts.map((count) => count + 1),
      offsets.map((sum) => sum + offsets[WHOLE] / counts[WHOLE]),
    ];
    for (let at = COVARIATES; at < solution.length; at++) {
      leftCounts[Math.max(WHOLE, parents[at])] -= counts[at];
      leftOffsets[Math.max(WHOLE, parents[at])] -= offsets[at];
    }
    for (let at = COVARIATES; at < solution.length; at++) {
      const parent = Math.max(WHOLE, parents[at]);
      const unlisted = Math.max(1e-9, authorsIn(columns[at - COVARIATES].area) - counts[at]);
      const offset =
        (offsets[at] + (unlisted * leftOffsets[parent]) / Math.max(1, leftCounts[parent])) / (counts[at] + unlisted);
      effects[at] = effects[parent] + solution[at];
      means[at] = this.design.origin + effects[at] + offset;
    }
    means[WHOLE] = this.design.origin + this.design.values[0] / counts[WHOLE];
    return means;
  }

  /** Of each area's mean: its own error, and as much of its parent's as it borrows. */
  variances(): Float64Array {
    const { precisions, spreads, equations } = this;
    const variances = new Float64Array(precisions.length);
    let ofWorld = 1 / this.variance;
    for (let at = COVARIATES; at < variances.length; at++)
      if (equations.parents[at] < 0) ofWorld += precisions[at] / (1 + precisions[at] * spreads[at]);
    variances[WHOLE] = 1 / ofWorld;
    for (let at = COVARIATES; at < variances.length; at++) {
      const borrowed = 1 / (1 + precisions[at] * spreads[at]);
      variances[at] = borrowed * spreads[at] + borrowed ** 2 * variances[Math.max(WHOLE, equations.parents[at])];
    }
    return variances;
  }
}
