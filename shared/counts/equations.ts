import { COVARIATES, type Column, type Design } from './design.ts';

const [MOST_STEPS, TOLERANCE] = [300, 1e-12];

const dot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, value, at) => sum + value * b[at], 0);

/**
 * The normal equations of a design, as a sparse symmetric matrix. The unknowns are the covariates' coefficients and then
 * each column's. An entry between areas is (1 − κ) · Σ p q + κ · Σ P(in both), for the κ of `rates.ts`.
 */
export class Equations {
  readonly columns: readonly Column[];
  readonly size: number;
  /** For each unknown, that of the area around it, or -1. */
  readonly parents: Int32Array;
  readonly targets: Float64Array;
  /** Four numbers for each entry on or below the diagonal: its row, its column, and its values at κ = 0 and κ = 1. */
  private readonly entries: number[] = [];
  readonly positions: ReadonlyMap<Column['area'] | undefined, number>;

  constructor({ areas, columns, products, values }: Design) {
    this.columns = [...columns.values()];
    this.size = COVARIATES + columns.size;
    this.positions = new Map(this.columns.map(({ area }, at) => [area, COVARIATES + at]));
    this.parents = new Int32Array(this.size).fill(-1);
    this.targets = Float64Array.from([...values, ...this.columns.map((column) => column.values)]);
    const { entries, positions, parents } = this;
    for (let row = 0; row < COVARIATES; row++)
      for (let at = 0; at <= row; at++)
        entries.push(row, at, products[row * COVARIATES + at], products[row * COVARIATES + at]);
    this.columns.forEach(({ area, covariates, squared, overlaps }, at) => {
      const row = COVARIATES + at;
      parents[row] = positions.get(area.parent) ?? -1;
      covariates.forEach((sum, covariate) => void entries.push(row, covariate, sum, sum));
      entries.push(row, row, squared, covariates[0]);
      for (const [id, sum] of Object.entries(overlaps))
        entries.push(row, positions.get(areas.all[Number(id)]) as number, sum, 0);
      for (let outer = parents[row]; outer >= 0; outer = parents[outer]) entries.push(row, outer, 0, covariates[0]);
    });
  }

  /** Improves `solution` in place, by conjugate gradients, with `penalties` added to the diagonal. */
  solve(solution: Float64Array, penalties: Float64Array, kappa: number): void {
    const { entries } = this;
    const diagonal = penalties.slice();
    for (let at = 0; at < entries.length; at += 4)
      if (entries[at] === entries[at + 1])
        diagonal[entries[at]] += (1 - kappa) * entries[at + 2] + kappa * entries[at + 3];
    const times = (vector: Float64Array): Float64Array => {
      const product = diagonal.map((value, at) => value * vector[at]);
      for (let at = 0; at < entries.length; at += 4) {
        const row = entries[at];
        const column = entries[at + 1];
        const value = row === column ? 0 : (1 - kappa) * entries[at + 2] + kappa * entries[at + 3];
        product[row] += value * vector[column];
        product[column] += value * vector[row];
      }
      return product;
    };
    const scaled = (vector: Float64Array): Float64Array => vector.map((value, at) => value / diagonal[at]);
    const residual = times(solution).map((value, at) => this.targets[at] - value);
    const way = scaled(residual);
    const small = TOLERANCE * dot(this.targets, scaled(this.targets));
    for (let step = 0, left = dot(residual, way); step < MOST_STEPS && left > small; step++) {
      const image = times(way);
      const length = left / dot(way, image);
      if (!(length > 0)) return;
      for (let at = 0; at < way.length; at++) {
        solution[at] += length * way[at];
        residual[at] -= length * image[at];
      }
      const [next, before] = [scaled(residual), left];
      left = dot(residual, next);
      for (let at = 0; at < way.length; at++) way[at] = next[at] + (left / before) * way[at];
    }
  }
}
