import { addScaled, inner } from '../../stats/algebra.ts';
import type { Area } from '../table/areas.ts';
import { COVARIATES, type Design, OF_COLUMN, PAIR } from './design.ts';

const [MOST_STEPS, TOLERANCE] = [300, 1e-10];

/**
 * The normal equations of a design, as a sparse symmetric matrix. The unknowns are the covariates' coefficients and then
 * each area's effect, after that of the area around it. An entry between areas is (1 − κ) · Σ p q + κ · Σ P(in both),
 * for the κ of `rates.ts`.
 */
export class Equations {
  /** By unknown: its area, and the unknown of the area around that, which for a country is the constant's. */
  readonly areas: (Area | undefined)[] = Array.from({ length: COVARIATES });
  readonly parents: number[] = Array.from({ length: COVARIATES }, () => 0);
  readonly positions = new Map<Area | undefined, number>([[undefined, 0]]);
  readonly targets: Float64Array;
  /** Four numbers for each entry on or below the diagonal: its row, its column, and its values at κ = 0 and κ = 1. */
  private readonly entries: number[] = [];

  constructor({ terms, columns, overlaps }: Design) {
    const { areas, parents, positions, entries } = this;
    const positionOf = (area: Area | undefined): number => {
      if (!positions.has(area)) {
        parents.push(positionOf(terms.parents.get(area as Area)));
        positions.set(area, areas.push(area) - 1);
      }
      return positions.get(area) as number;
    };
    const unknownOf = (column: number): number =>
      column < COVARIATES ? column : positionOf(terms.areas.all[column - COVARIATES]);
    columns.pack().keys.forEach(unknownOf);
    const sum = (at: number, of: number): number =>
      columns.get(at < COVARIATES ? at : COVARIATES + (areas[at] as Area).id, of);
    this.targets = Float64Array.from(areas, (_, at) => sum(at, OF_COLUMN.values));
    for (const row of areas.keys()) {
      for (let at = 0; at < Math.min(COVARIATES, row + 1); at++) entries.push(row, at, sum(row, at), sum(row, at));
      if (row < COVARIATES) continue;
      entries.push(row, row, sum(row, OF_COLUMN.squared), sum(row, OF_COLUMN.weighted));
      for (let outer = parents[row]; outer > 0; outer = parents[outer])
        entries.push(row, outer, 0, Math.min(sum(row, OF_COLUMN.weighted), sum(outer, OF_COLUMN.weighted)));
    }
    const { keys, values } = overlaps.pack();
    for (const [at, pair] of keys.entries())
      entries.push(unknownOf(Math.floor(pair / PAIR)), unknownOf(pair % PAIR), values[at], 0);
  }

  /** Improves `solution` in place, by conjugate gradients, with `penalties` added to the diagonal. */
  solve(solution: Float64Array, penalties: Float64Array, kappa: number): Float64Array {
    const { entries, targets } = this;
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
    const residual = times(solution).map((value, at) => targets[at] - value);
    const way = scaled(residual);
    const small = TOLERANCE * inner(targets, scaled(targets));
    for (let step = 0, left = inner(residual, way); step < MOST_STEPS && left > small; step++) {
      const image = times(way);
      const length = left / inner(way, image);
      if (!(length > 0)) break;
      addScaled(solution, 0, length, way, 0, way.length);
      addScaled(residual, 0, -length, image, 0, way.length);
      const [next, before] = [scaled(residual), left];
      left = inner(residual, next);
      for (let at = 0; at < way.length; at++) way[at] = next[at] + (left / before) * way[at];
    }
    return solution;
  }
}
