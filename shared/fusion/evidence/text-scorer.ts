import { Kernel } from '../../bytes/kernel.ts';
import { bytesOf } from '../../bytes/pack.ts';
import type { TextModel } from '../fit/text-model.ts';

/** See kernels/fusion/text.ts. Arrays go by their addresses. */
export interface TextLoops {
  scoreText(...values: number[]): void;
  findAtLeast(values: number, count: number, least: number, found: number): number;
  toLogRatios(scores: number, factor: number, shares: number, bytes: number, ratios: number): number;
  toBytes(row: number, factor: number, bytes: number, least: number, target: number): void;
  largestSize(row: number, bytes: number): number;
  learnText(...values: number[]): void;
}

/** The kernels take sixteen regions at a time. */
export const paddedWidth = (regions: number): number => 16 * Math.ceil(regions / 16);

/** Reads texts with one model, one at a time. */
export class TextScorer {
  /** After `temper`: for each region, the logarithm of how much likelier the text makes it. */
  readonly logRatios: Float32Array;
  /** After `findAtLeast`. */
  readonly found: Int32Array;
  private readonly kernel = new Kernel();
  private readonly loops = this.kernel.loops<TextLoops>();
  private readonly model: TextModel;
  private readonly table: Int32Array;
  /** Each term's value and unit. */
  private readonly sizes: Float32Array;
  private readonly meanScores: Float32Array;
  /** A text's terms, and the kernel's room after them. */
  private room: Int32Array = new Int32Array(0);
  private readonly shares: Float32Array;
  private readonly sums: Float32Array;
  private readonly steps: Int8Array;

  constructor(model: TextModel) {
    const { regionShares } = model;
    const width = paddedWidth(regionShares.length);
    this.model = model;
    this.sizes = this.kernel.floats(2 * model.keys.length);
    for (let at = 0; at < this.sizes.length; at++) this.sizes[at] = (at % 2 ? model.units : model.values)[at >> 1];
    this.found = this.kernel.ints(width);
    this.meanScores = new Float32Array(model.keys.length).fill(Number.NaN);
    this.table = this.kernel.ints((model.scores.length >> 2) + 16);
    bytesOf(this.table).set(bytesOf(model.scores));
    [this.shares, this.sums, this.logRatios] = [width, width, width].map(this.kernel.floats, this.kernel);
    const { buffer, byteOffset } = this.kernel.ints(width);
    this.steps = new Int8Array(buffer, byteOffset, regionShares.length);
    this.shares.set(regionShares);
  }

  /** Takes a text's terms, each once, as positions in the model. */
  read(terms: Int32Array): void {
    const count = terms.length;
    this.room = this.kernel.withRoom(this.room, 3 * count + 4);
    const { room, table, sizes, steps, sums } = this;
    for (let at = 0; at < count; at++) room[at] = terms[at];
    this.loops.scoreText(
      room.byteOffset,
      count,
      table.byteOffset,
      sizes.byteOffset,
      steps.length,
      room.byteOffset + 4 * count,
      sums.byteOffset,
    );
  }

  /** How much more a term adds to a region's score than to that of a typical user's region. */
  liftOf(term: number, region: number): number {
    const { scores, units, regionShares } = this.model;
    const first = term * regionShares.length;
    if (Number.isNaN(this.meanScores[term])) {
      let mean = 0;
      for (let other = 0; other < regionShares.length; other++) mean += regionShares[other] * scores[first + other];
      this.meanScores[term] = mean;
    }
    return units[term] * (scores[first + region] - this.meanScores[term]);
  }

  /** Fills `logRatios`, and gives the divergence in nats of the text's probabilities from the regions' shares. */
  temper(inverseTemperature: number): number {
    const { sums, shares, logRatios } = this;
    return this.loops.toLogRatios(
      sums.byteOffset,
      inverseTemperature,
      shares.byteOffset,
      shares.byteLength,
      logRatios.byteOffset,
    );
  }

  /** `logRatios` in whole steps, of at least `least`. The next call reuses the array. */
  inSteps(stepsANat: number, least: number): Int8Array {
    this.loops.toBytes(this.logRatios.byteOffset, stepsANat, this.logRatios.byteLength, least, this.steps.byteOffset);
    return this.steps;
  }

  /** Lists the regions that have at least so many of those steps, and counts them. */
  findAtLeast(least: number): number {
    return this.loops.findAtLeast(this.steps.byteOffset, this.steps.length, least, this.found.byteOffset);
  }
}

const scorers = new WeakMap<Int8Array, TextScorer>();

/** A scorer holds a copy of the model's scores, so one is kept for as long as they are. */
export function scorerOf(model: TextModel): TextScorer {
  if (!scorers.has(model.scores)) scorers.set(model.scores, new TextScorer(model));
  return scorers.get(model.scores) as TextScorer;
}
