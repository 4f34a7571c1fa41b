import { dot } from '../../stats/algebra.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Area } from '../table/areas.ts';
import { levelOfKind } from '../table/areas.ts';
import { COVARIATES, type Design, OF_COLUMN } from './design.ts';
import { Equations } from './equations.ts';
import type { Pooled } from './pooling.ts';
import { Pooling } from './pooling.ts';

/** The covariates are hardly penalised, and an area's strength starts here. */
const FIRST_STRENGTH = 16;

/** The model of `rates.ts`. Its arrays are by unknown, as in `Equations`. */
export class Regression {
  readonly equations: Equations;
  readonly solution: Float64Array;
  readonly penalties: Float64Array;
  readonly pooled: Pooled[];
  /** The variance of the values within areas, and in all. */
  noise: number;
  private readonly total: number;
  private readonly design: Design;
  private readonly poolings = new Map<number, Pooling>();
  /** The weight that counts as one author: Kish's design effect times the mean weight. */
  readonly units: Float64Array;
  /** As how many authors the data of each area count, by `improve`. */
  private readonly sizes: Float64Array;

  constructor(design: Design) {
    this.design = design;
    this.equations = new Equations(design);
    const { areas } = this.equations;
    const unitOf = (area?: Area): number =>
      design.sum(area, OF_COLUMN.doublyWeighted) / design.sum(area, OF_COLUMN.squared);
    this.units = Float64Array.from(areas, (area) => unitOf(area) || unitOf());
    [this.solution, this.sizes] = [new Float64Array(areas.length), new Float64Array(areas.length)];
    this.penalties = this.units.map((unit, at) => unit * (at === 0 ? 0 : at < COVARIATES ? 1 : FIRST_STRENGTH));
    this.pooled = areas.map(() => ({ kept: 0, variance: 0 }));
    const [weight, values] = [design.sum(undefined, OF_COLUMN.weighted), design.sum(undefined, OF_COLUMN.values)];
    this.total = Math.max(1e-30, design.squaredValues / weight - (values / weight) ** 2);
    this.noise = this.total;
  }

  /** The sum of the effects of each area and of those around it. */
  levels(): Float64Array {
    const { solution } = this;
    const levels = new Float64Array(solution.length);
    for (let at = COVARIATES; at < levels.length; at++) levels[at] = levels[this.equations.parents[at]] + solution[at];
    return levels;
  }

  /** x · β, averaged over an area's authors. Those whose posteriors do not list it are like all authors, but no seeds. */
  offsetOf(area: Area | undefined, unlisted = 0): number {
    const { design, solution } = this;
    const meanOf = (covariates: readonly number[], of?: Area): number =>
      sumOf(covariates, (at) => solution[at] * design.sum(of, at)) / design.sum(of, OF_COLUMN.weighted);
    const [listed, own] = [design.sum(area, OF_COLUMN.plain), meanOf([0, 1, 2], area)];
    if (listed === 0) return this.offsetOf(undefined);
    return design.origin + own + (unlisted && (unlisted * (meanOf([0, 2]) - own)) / (listed + unlisted));
  }

  /** τ², for an area whose surroundings have some mean. */
  spreadOf(area: Area, around: number): number {
    return this.pool(area, around, around, 0).variance;
  }

  private pool(area: Area, around: number, own: number, size: number): Pooled {
    const { design, poolings } = this;
    const level = levelOfKind(area.kind) + Number(area.kind === 'county' && design.terms.areas.by === 'metro');
    if (!poolings.has(level)) poolings.set(level, new Pooling());
    // Half an author keeps a share from being taken for certain.
    const least = 0.5 / (design.sum(undefined, OF_COLUMN.plain) + 1);
    const centre = design.isBinary ? Math.max(least, Math.min(1 - least, around)) : around;
    return (poolings.get(level) as Pooling).pool(
      centre,
      own,
      size,
      design.isBinary ? undefined : [this.noise, this.total],
    );
  }

  /** One round of empirical Bayes: the effects, then each one's posterior, and the penalty that would give its mean. */
  improve(kappa: number): void {
    const { design, equations, solution, penalties, units, sizes } = this;
    const { areas, parents, targets } = equations;
    equations.solve(solution, penalties, kappa);
    const explained = dot(solution, 0, targets, 0, solution.length);
    const authors = design.sum(undefined, OF_COLUMN.plain);
    const residual = Math.max(0, design.squaredValues - explained) / design.sum(undefined, OF_COLUMN.weighted);
    // A hundredth of an imagined author keeps it above 0.
    this.noise = (authors * residual + this.total / 100) / (authors + 0.01);
    const levels = this.levels();
    // An area's authors tell of its effect only so far as the effects of its parts do not take them up.
    const takenUp = new Float64Array(solution.length);
    for (let at = solution.length - 1; at >= COVARIATES; at--) {
      const area = areas[at] as Area;
      const held = (1 - kappa) * design.sum(area, OF_COLUMN.squared) + kappa * design.sum(area, OF_COLUMN.weighted);
      const weight = Math.max(1e-9 * units[at], held - takenUp[at]);
      takenUp[parents[at]] += held - (weight * penalties[at]) / (weight + penalties[at]);
      const around = this.offsetOf(area) + levels[parents[at]];
      sizes[at] = weight / units[at];
      this.pooled[at] = this.pool(area, around, around + (solution[at] * (weight + penalties[at])) / weight, sizes[at]);
      penalties[at] = weight * (1 / this.pooled[at].kept - 1);
    }
    sizes[0] = Math.max(1e-9 * units[0], design.sum(undefined, OF_COLUMN.weighted) - takenUp[0]) / units[0];
    for (const pooling of this.poolings.values()) pooling.refit();
  }

  /** Of each area's level: its own error, and as much of its parent's as it borrows. */
  variances(noise: number): Float64Array {
    const variances = new Float64Array(this.solution.length).fill(noise / this.sizes[0]);
    for (let at = COVARIATES; at < variances.length; at++)
      variances[at] =
        this.pooled[at].variance + (1 - this.pooled[at].kept) ** 2 * variances[this.equations.parents[at]];
    return variances;
  }
}
