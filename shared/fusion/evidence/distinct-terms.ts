import { withRoom } from '../../bytes/growing.ts';

/** Drops the repeats from one text's terms after another's. */
export class DistinctTerms {
  /** For each term, and before them for none, the last text that had it. */
  private lastTexts: Int32Array = new Int32Array(1);
  private texts = 0;

  /** Keeps the first of each of `count` terms, in place, and counts them. -1 is no term. */
  keep(terms: Int32Array, count: number): number {
    const text = ++this.texts;
    let highest = 0;
    for (let at = 0; at < count; at++) highest |= terms[at] + 1;
    this.lastTexts = withRoom(this.lastTexts, highest + 1);
    const { lastTexts } = this;
    lastTexts[0] = text;
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const term = terms[at];
      terms[kept] = term;
      kept += (lastTexts[term + 1] - text) >>> 31;
      lastTexts[term + 1] = text;
    }
    return kept;
  }
}
