import { IntList } from '../../bytes/growing.ts';
import { Kernel } from '../../bytes/kernel.ts';
import { bytesOf } from '../../bytes/pack.ts';
import type { TextModel } from '../train/text-model.ts';
import { termFinder } from './terms.ts';

/** See kernels/fusion/text.ts. */
interface Loops {
  sumRows(table: number, width: number, rows: number, factors: number, count: number, sums: number): void;
}

const LARGEST_FACTOR = 2 ** 15 - 1;
/** Factors that add up to this, times scores of a byte, stay within 32 bits. */
const MOST_FACTORS = 2 ** 23;

/** Reads texts with one model. */
class TextScorer {
  private readonly kernel = new Kernel();
  private readonly loops = this.kernel.loops<Loops>();
  private readonly model: TextModel;
  private readonly find: (key: number) => number;
  private readonly table: Int32Array;
  private readonly known = new IntList();
  /** For each term, the last text that had it. */
  private readonly lastText: Int32Array;
  private texts = 0;
  private rows: Int32Array = new Int32Array(0);
  private factors: Int32Array = new Int32Array(0);
  private sums: Int32Array = new Int32Array(0);

  constructor(model: TextModel) {
    this.model = model;
    this.find = termFinder(model.keys);
    this.lastText = new Int32Array(model.keys.length);
    this.table = this.kernel.ints((model.scores.length >> 2) + 16);
    bytesOf(this.table).set(bytesOf(model.scores));
  }

  /** The positions in the model of those of a text's terms that it knows, each once. The next call reuses the array. */
  know(terms: Float64Array): Int32Array {
    const { known, lastText, find } = this;
    const text = ++this.texts;
    known.length = 0;
    for (let at = 0; at < terms.length; at++) {
      const term = find(terms[at]);
      if (term < 0 || lastText[term] === text) continue;
      lastText[term] = text;
      known.push(term);
    }
    return known.view();
  }

  /** Scores each region for a text's known terms. */
  score(known: Int32Array, scores: Float64Array): void {
    this.rows = this.kernel.withRoom(this.rows, known.length + 1);
    this.factors = this.kernel.withRoom(this.factors, known.length + 1);
    this.sums = this.kernel.withRoom(this.sums, scores.length + 16);
    const { rows, factors, sums } = this;
    const { values, units } = this.model;
    let [length, total, largest] = [1, 1e-30, 1e-30];
    for (let at = 0; at < known.length; at++) {
      const unit = units[known[at]];
      length += values[known[at]] * values[known[at]];
      total += unit;
      if (unit > largest) largest = unit;
    }
    const scale = Math.min(LARGEST_FACTOR / largest, MOST_FACTORS / total);
    for (let at = 0; at < known.length; at++) {
      rows[at] = known[at];
      factors[at] = units[known[at]] * scale + 0.5;
    }
    // An odd last term is paired with nothing.
    rows[known.length] = factors[known.length] = 0;
    this.loops.sumRows(
      this.table.byteOffset,
      scores.length,
      rows.byteOffset,
      factors.byteOffset,
      known.length,
      sums.byteOffset,
    );
    const back = 1 / (scale * Math.sqrt(length));
    for (let region = 0; region < scores.length; region++) scores[region] = sums[region] * back;
  }
}

const scorers = new WeakMap<Int8Array, TextScorer>();

/** A scorer holds a copy of the model's scores, so one is kept for as long as they are. */
export function scorerOf(model: TextModel): TextScorer {
  const scorer = scorers.get(model.scores) ?? new TextScorer(model);
  scorers.set(model.scores, scorer);
  return scorer;
}
