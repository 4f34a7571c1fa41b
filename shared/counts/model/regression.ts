import { dot } from '../../stats/algebra.ts';
import type { Area } from '../table/areas.ts';
import { levelOfKind } from '../table/areas.ts';
import { COVARIATES, type Design, OF_COLUMN } from './design.ts';
import { Equations } from './equations.ts';
import type { Pooled } from './pooling.ts';
import { Pooling } from './pooling.ts';
/** Its arrays are by unknown, as in `Equations`. */
export class Regression {
  readonly equations: Equations;
  readonly solution: Float64Array;
  readonly penalties: Float64Array;
  readonly pooled: Pooled[];
  noise: number;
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
    this.penalties = this.units.map((unit, at) => unit * (at === 0 ? 0 : at < COVARIATES ? 1 : 16));
    this.pooled = areas.map(() => ({ kept: 0, variance: 0 }));
    const [weight, values] = [design.sum(undefined, OF_COLUMN.weighted), design.sum(undefined, OF_COLUMN.values)];
    this.noise = Math.max(1e-30, design.squaredValues / weight - (values / weight) ** 2);
  }

  /** The sum of the effects of each area and of those around it. */
  levels(solution = this.solution): Float64Array {
    const levels = new Float64Array(solution.length);
    for (let at = COVARIATES; at < levels.length; at++) levels[at] = levels[this.equations.parents[at]] + solution[at];
    return levels;
  }

  /** x · β, averaged over an area's authors. Those whose posteriors do not list it are taken to be like all authors. */
  offsetOf(area: Area | undefined, unlisted: number, solution = this.solution): number {
    const { design } = this;
    const [own, all] = [area, undefined].map((of) => {
      const sum = [0, 1, 2].reduce((total, covariate) => total + solution[covariate] * design.sum(of, covariate), 0);
      return sum / design.sum(of, OF_COLUMN.weighted);
    });
    const listed = design.sum(area, OF_COLUMN.plain);
    return design.origin + (Number.isNaN(own) ? all : (listed * own + unlisted * all) / (listed + unlisted));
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
    return (poolings.get(level) as Pooling).pool(centre, own, size, design.isBinary ? undefined : this.noise);
  }

  /** One round of empirical Bayes: the effects, then each one's posterior, and the penalty that would give its mean. */
  improve(kappa: number): void {
    const { design, equations, solution, penalties, units, sizes } = this;
    const { areas, parents, targets } = equations;
    equations.solve(solution, penalties, kappa);
    const explained = dot(solution, 0, targets, 0, solution.length);
    const authors = design.sum(undefined, OF_COLUMN.plain);
    const residual = Math.max(0, design.squaredValues - explained) / design.sum(undefined, OF_COLUMN.weighted);
    this.noise = (authors * residual + this.noise) / (authors + 1) || 1e-30;
    const levels = this.levels();
    // An area's authors tell of its effect only so far as the effects of its parts do not take them up.
    const takenUp = new Float64Array(solution.length);
    for (let at = solution.length - 1; at >= COVARIATES; at--) {
      const area = areas[at] as Area;
      const held = (1 - kappa) * design.sum(area, OF_COLUMN.squared) + kappa * design.sum(area, OF_COLUMN.weighted);
      const weight = Math.max(1e-9 * units[at], held - takenUp[at]);
      takenUp[parents[at]] += held - (weight * penalties[at]) / (weight + penalties[at]);
      const around = this.offsetOf(area, 0) + levels[parents[at]];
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
