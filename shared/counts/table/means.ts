import { proportionInterval, Z_95 } from '../../stats/intervals.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Counts } from '../model/counts.ts';
import { type Design, OF_COLUMN } from '../model/design.ts';
import type { Rate, Rates } from '../model/rates.ts';
import type { Area } from './areas.ts';
import type { Parts } from './parts.ts';
import { reaches, roundDirect, roundMeans } from './rounding.ts';
import type { AreaRow } from './rows.ts';

// The columns of a rate. Differences treat their two sides as independent. Pooling and shared authors make them move
// together, so these intervals err on the wide side.

/** Some areas together: their weight, Σ weight · mean, and Σ weight² · variance. */
type Pool = readonly [weight: number, sum: number, variance: number];

const together = ([weight, sum, variance]: Pool): Rate => ({ mean: sum / weight, variance: variance / weight ** 2 });

function difference(name: 'excess' | 'change', own: Rate, other: Rate | undefined): AreaRow {
  if (other === undefined) return {};
  const [gap, reach] = [own.mean - other.mean, Z_95 * Math.sqrt(own.variance + other.variance)];
  const [middle, low, high] = roundMeans([gap, gap - reach, gap + reach], 2 * reach);
  return { [name]: middle, [`${name}_low`]: low, [`${name}_high`]: high };
}

/** The means of one cohort's table. */
export class Means {
  /** Of all the table's areas together, if they have enough authors. */
  readonly overall: Rate | undefined;
  private readonly design: Design;
  private readonly rates: Rates;
  private readonly minSize: number;
  private readonly byArea = new Map<Area, Rate & { authors: number; weight: number }>();
  private readonly pool: Pool;
  private readonly authors: number;

  /** `inTable` has every area of the table that has any authors, shown or not. */
  constructor(design: Design, rates: Rates, counts: Counts, inTable: readonly Area[], minSize: number, parts?: Parts) {
    [this.design, this.rates, this.minSize] = [design, rates, minSize];
    const authorsIn = (area: Area): number => counts.byArea.get(area)?.authors ?? 0;
    const small = new Set(inTable.filter((area) => !reaches(authorsIn(area), minSize)));
    // A few authors in no row could be told from the others by subtraction.
    const isKept = minSize === 1 || reaches(sumOf([...small], authorsIn), minSize);
    for (const area of inTable.filter((own) => isKept || !small.has(own))) {
      const { mean, variance } = parts?.rateOf(area, rates) ?? rates.rateOf(area, this.isOwn(area));
      const weightEach = design.sum(area, OF_COLUMN.weighted) / design.sum(area, OF_COLUMN.plain);
      const weight = parts?.peopleOf(area) ?? authorsIn(area) * (weightEach || design.meanWeight());
      const bounded = design.isBinary ? Math.max(0, Math.min(1, mean)) : mean;
      this.byArea.set(area, { mean: bounded, variance, weight, authors: authorsIn(area) });
    }
    const all = [...this.byArea.values()];
    this.authors = sumOf(all, ({ authors }) => authors);
    this.pool = [
      sumOf(all, ({ weight }) => weight),
      sumOf(all, ({ weight, mean }) => weight * mean),
      sumOf(all, ({ weight, variance }) => weight ** 2 * variance),
    ];
    this.overall = this.poolWithout({ mean: 0, variance: 0, weight: 0, authors: 0 });
  }

  /** Nothing for an area that is not shown. */
  rateOf(area: Area): Rate | undefined {
    const rate = this.byArea.get(area);
    return rate && (this.minSize === 1 || reaches(rate.authors, this.minSize)) ? rate : undefined;
  }

  /** Of an area, or of all together. */
  figuresOf(area: Area | undefined, before: Means | undefined): AreaRow {
    const rate = area ? this.rateOf(area) : this.overall;
    if (rate === undefined) return {};
    const { mean, variance } = rate;
    const reach = Z_95 * Math.sqrt(variance);
    let [low, high] = [mean - reach, mean + reach];
    if (this.design.isBinary) {
      const [least, most] = proportionInterval(mean, Math.max(mean * (1 - mean), this.rates.noise / 4) / variance);
      [low, high] = [Math.max(0, Math.min(low, least)), Math.min(1, Math.max(high, most))];
    }
    const [middle, mean_low, mean_high] = roundMeans([mean, low, high], high - low);
    const own = area && this.byArea.get(area);
    return {
      ...{ mean: middle, mean_low, mean_high, direct: area && this.directOf(area, high - low) },
      ...difference('excess', rate, own && this.poolWithout(own)),
      ...difference('change', rate, area ? before?.rateOf(area) : before?.overall),
    };
  }

  /** The errors of pooled means do not cancel below that of their authors' plain mean. */
  private poolWithout({
    weight,
    mean,
    variance,
    authors,
  }: Rate & { authors: number; weight: number }): Rate | undefined {
    const [all, left] = [this.pool, this.authors - authors];
    if (!reaches(left, this.minSize) || !(all[0] - weight > 0)) return undefined;
    const rest = together([all[0] - weight, all[1] - weight * mean, all[2] - weight ** 2 * variance]);
    const ofPlain = (this.rates.rateOf(undefined).variance * this.design.sum(undefined, OF_COLUMN.plain)) / left;
    return { mean: rest.mean, variance: Math.max(rest.variance, ofPlain) };
  }

  /** As how many authors those who are listed in an area count. */
  private sizeOf(area: Area): number {
    return this.design.sum(area, OF_COLUMN.plain) ** 2 / this.design.sum(area, OF_COLUMN.plainSquared) || 0;
  }

  /** An area with too few of them takes the mean of the area around it, and so tells of nobody. */
  private isOwn(area: Area): boolean {
    return reaches(this.sizeOf(area), this.minSize);
  }

  private directOf(area: Area, width: number): number | undefined {
    const { design, rates, minSize } = this;
    if (!this.isOwn(area)) return undefined;
    const mean = design.origin + design.sum(area, OF_COLUMN.values) / design.sum(area, OF_COLUMN.weighted);
    return minSize === 1 ? roundMeans([mean], width)[0] : roundDirect(mean, Math.sqrt(rates.noise / this.sizeOf(area)));
  }
}
