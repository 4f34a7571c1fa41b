import { SOURCE } from '../run/shards.ts';
import type { Area, TableAreas } from './table/areas.ts';
import type { Author } from './tally/tally.ts';

// The sums of a regression of authors' values on their posteriors. A row has the probability of each area, at the
// table's level and at those above it, and what else sets authors apart: see `COVARIATES`.

/** A constant; being a seed; and the logarithm of one more than the posts. */
export const COVARIATES = 3;

/** Sums over the authors, each weighted by a probability p of being in one area. */
export interface Column {
  readonly area: Area;
  /** Σ p · each covariate. The first is Σ p. */
  readonly covariates: Float64Array;
  /** Σ p² and Σ p · value. */
  squared: number;
  values: number;
  /** Σ p · q, for the probability q of each area with a smaller id. The array is by that id, and has holes. */
  readonly overlaps: number[];
}

export class Design {
  readonly columns = new Map<Area, Column>();
  /** Over all authors: each product of two covariates, each covariate times the value, and the value's square. */
  readonly products = new Float64Array(COVARIATES ** 2);
  readonly values = new Float64Array(COVARIATES);
  squaredValues = 0;
  /** Every value is summed less this one, so that a large offset costs no digits. */
  origin = Number.NaN;
  isBinary = true;
  readonly areas: TableAreas;
  /** The author at hand's distinct areas, by their columns, and their probability of each. */
  private readonly row: Column[] = [];
  private readonly probabilities: number[] = [];
  private readonly byNode = new Map<number, Column | null>();
  private readonly covariates = new Float64Array(COVARIATES).fill(1);

  constructor(areas: TableAreas) {
    this.areas = areas;
  }

  add(author: Author, givenValue: number): void {
    if (Number.isNaN(this.origin)) this.origin = givenValue;
    this.isBinary &&= givenValue === 0 || givenValue === 1;
    const [value, { covariates, products, row, probabilities }] = [givenValue - this.origin, this];
    const length = this.fillRow(author);
    covariates[1] = Number(author.source < SOURCE.ties);
    covariates[2] = Math.log1p(author.posts);
    this.squaredValues += value * value;
    for (let first = 0; first < COVARIATES; first++) {
      this.values[first] += covariates[first] * value;
      for (let second = 0; second < COVARIATES; second++)
        products[first * COVARIATES + second] += covariates[first] * covariates[second];
    }
    for (let at = 0; at < length; at++) {
      const column = row[at];
      const probability = probabilities[at];
      column.squared += probability * probability;
      column.values += probability * value;
      for (let covariate = 0; covariate < COVARIATES; covariate++)
        column.covariates[covariate] += probability * covariates[covariate];
      const { area, overlaps } = column;
      for (let other = 0; other < length; other++) {
        const { id } = row[other].area;
        if (id < area.id) overlaps[id] = (overlaps[id] ?? 0) + probability * probabilities[other];
      }
    }
  }

  /** Gives the row's length. */
  private fillRow(author: Author): number {
    const { row, probabilities } = this;
    let length = 0;
    for (let area = author.hasPosterior ? undefined : this.areas.ofHome(author); area; area = area.parent) {
      row[length] = this.columnOf(area);
      probabilities[length++] = 1;
    }
    for (let at = author.first; author.hasPosterior && at < author.end; at++) {
      const column = this.columnOfNode(author.areas[at]);
      if (column === null) continue;
      let entry = 0;
      while (entry < length && row[entry] !== column) entry++;
      if (entry === length) probabilities[length++] = 0;
      row[entry] = column;
      probabilities[entry] += author.percents[at] / 100;
    }
    return length;
  }

  private columnOfNode(node: number): Column | null {
    let column = this.byNode.get(node);
    if (column === undefined) {
      const area = this.areas.ofNode(node);
      column = area ? this.columnOf(area) : null;
      this.byNode.set(node, column);
    }
    return column;
  }

  /** The areas around it get theirs first. */
  private columnOf(area: Area): Column {
    let column = this.columns.get(area);
    if (column === undefined) {
      if (area.parent) this.columnOf(area.parent);
      column = { area, covariates: new Float64Array(COVARIATES), squared: 0, values: 0, overlaps: [] };
      this.columns.set(area, column);
    }
    return column;
  }
}
