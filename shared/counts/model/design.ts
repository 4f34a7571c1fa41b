import { SOURCE } from '../../run/shards.ts';
import type { Area } from '../table/areas.ts';
import type { Author } from '../tally/author.ts';
import { Sums } from '../tally/sums.ts';
import type { Terms } from './terms.ts';

// The sums of a weighted regression of authors' values on their posteriors. An author's row has what else sets them
// apart, and then their probability of each area, at the table's level and at those above it.

/** A constant; being a seed; and the logarithm of one more than the posts. An area's column is its id after these. */
export const COVARIATES = 3;

/** For a column, with x its entry, w the weight and y the value: Σ w x c for each covariate c, and then these. */
export const OF_COLUMN = {
  ...{ weighted: 0, ofSeeds: 1, squared: 3, doublyWeighted: 4 },
  ...{ values: 5, seedsValues: 6, plain: 7, plainSquared: 8 },
};
const WIDTH = 9;
/** A pair of columns is the greater times this, plus the lesser. */
export const PAIR = 2 ** 24;
const LONGEST_ROW = 160;

export class Design {
  readonly columns = new Sums(WIDTH);
  /** Σ w p q, for each pair of areas. */
  readonly overlaps = new Sums(1);
  /** Σ w y². */
  squaredValues = 0;
  /** Every value is summed less this one, so that a large offset costs no digits. */
  origin = Number.NaN;
  isBinary = true;
  /** How many authors have a value other than 0. */
  matched = 0;
  readonly terms: Terms;
  /** The row at hand: its columns, and its entry in each. */
  private readonly row = new Int32Array(LONGEST_ROW).map((_, at) => at);
  private readonly entries = new Float64Array(LONGEST_ROW).fill(1);
  private length = 0;

  constructor(terms: Terms) {
    this.terms = terms;
  }

  add(author: Author, givenValue: number, weight: number): void {
    if (Number.isNaN(this.origin)) this.origin = givenValue;
    this.isBinary &&= givenValue === 0 || givenValue === 1;
    this.matched += Number(givenValue !== 0);
    const { row, entries, columns, overlaps } = this;
    const value = givenValue - this.origin;
    this.fillRow(author);
    this.squaredValues += weight * value * value;
    for (let at = 0; at < this.length; at++) {
      const start = columns.rowOf(row[at]);
      const entry = entries[at];
      const weighted = weight * entry;
      const sums = columns.values;
      for (let covariate = 0; covariate < COVARIATES; covariate++)
        sums[start + covariate] += weighted * entries[covariate];
      sums[start + OF_COLUMN.squared] += weighted * entry;
      sums[start + OF_COLUMN.doublyWeighted] += weighted * weighted;
      sums[start + OF_COLUMN.values] += weighted * value;
      sums[start + OF_COLUMN.seedsValues] += weighted * value * entries[1];
      sums[start + OF_COLUMN.plain] += entry;
      sums[start + OF_COLUMN.plainSquared] += entry * entry;
      for (let other = COVARIATES; other < at; other++) {
        const pair = overlaps.rowOf(Math.max(row[at], row[other]) * PAIR + Math.min(row[at], row[other]));
        overlaps.values[pair] += weighted * entries[other];
      }
    }
  }

  /** Of one area, or of all authors. */
  sum(area: Area | undefined, column: number): number {
    return this.columns.get(area ? COVARIATES + area.id : 0, column);
  }

  meanWeight(): number {
    return this.sum(undefined, OF_COLUMN.weighted) / this.sum(undefined, OF_COLUMN.plain);
  }

  private fillRow(author: Author): void {
    this.entries[1] = Number(author.source < SOURCE.ties);
    this.entries[2] = Math.log1p(author.posts);
    this.length = COVARIATES;
    if (!author.hasPosterior) this.enter(this.terms.ofHome(author), 1);
    for (let at = 0; at < author.size; at++) this.enter(this.terms.ofNode(author.areas[at]), author.percents[at] / 100);
  }

  private enter(areas: readonly Area[], probability: number): void {
    const { row, entries } = this;
    for (let at = 0; at < areas.length && probability > 0; at++) {
      let entry = COVARIATES;
      while (entry < this.length && row[entry] !== COVARIATES + areas[at].id) entry++;
      if (entry === this.length) entries[this.length++] = 0;
      row[entry] = COVARIATES + areas[at].id;
      entries[entry] += probability;
    }
  }
}
