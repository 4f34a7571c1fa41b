/** Lists the terms of one text after another, each term once. */
export class DistinctTerms {
  readonly terms: Int32Array;
  private readonly termOfWord: Int32Array;
  /** For each term, and before them for none, the last text that had it. */
  private readonly lastTexts: Int32Array;
  private texts = 0;

  /** `termOfWord` has -1 for a word with no term. */
  constructor(termOfWord: Int32Array, termCount: number, mostTokens: number) {
    this.termOfWord = termOfWord;
    this.lastTexts = new Int32Array(termCount + 1);
    this.terms = new Int32Array(mostTokens);
  }

  /** Fills `terms`, and counts them. */
  read(tokens: Int32Array): number {
    const { terms, termOfWord, lastTexts } = this;
    const text = ++this.texts;
    // In a bare loop the cache misses overlap.
    for (let at = 0; at < tokens.length; at++) terms[at] = termOfWord[tokens[at]];
    lastTexts[0] = text;
    let count = 0;
    for (let at = 0; at < tokens.length; at++) {
      const term = terms[at];
      terms[count] = term;
      count += (lastTexts[term + 1] - text) >>> 31;
      lastTexts[term + 1] = text;
    }
    return count;
  }
}
