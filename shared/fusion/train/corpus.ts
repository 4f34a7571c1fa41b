import { IntList } from '../../bytes/growing.ts';
import { hasPieces, kindOf, TERM, termFinder } from '../evidence/terms.ts';

/** A seed's terms, ascending, and the site of their home. */
export interface Document {
  readonly home: number;
  readonly terms: Float64Array;
}

/** Documents with their terms numbered, and the rare ones left out. */
export interface Corpus {
  /** Ascending. */
  readonly keys: Float64Array;
  /** How many documents have each term. */
  readonly users: Int32Array;
  readonly homes: Int32Array;
  readonly firstTerm: Uint32Array;
  readonly terms: Int32Array;
}

/**
 * Keeps the terms of at least two documents, and raises that bar until no more than `mostTerms` pass. Only short texts
 * have pairs and pieces. Where those are the minority, what the few taught would drown a word that the many taught.
 */
export function toCorpus(documents: readonly Document[], mostTerms: number): Corpus {
  const all = new Float64Array(documents.reduce((sum, { terms }) => sum + terms.length, 0));
  let filled = 0;
  for (const { terms } of documents) {
    all.set(terms, filled);
    filled += terms.length;
  }
  all.sort();
  const short = documents.filter(({ terms }) => hasPieces(terms)).length;
  const lastKind = 2 * short >= documents.length ? TERM.piece : TERM.account;
  const counts = new IntList();
  for (let first = 0, end = 1; first < all.length && kindOf(all[first]) <= lastKind; first = end++) {
    while (end < all.length && all[end] === all[first]) end++;
    if (end - first < 2) continue;
    all[counts.length] = all[first];
    counts.push(end - first);
  }
  const bar =
    counts
      .view()
      .slice()
      .sort()
      .at(-mostTerms - 1) ?? 0;
  const keys = all.subarray(0, counts.length).filter((_, term) => counts.values[term] > bar);
  const find = termFinder(keys);
  const firstTerm = new Uint32Array(documents.length + 1);
  const terms = new IntList();
  documents.forEach((document, at) => {
    for (let i = 0; i < document.terms.length; i++) {
      const term = find(document.terms[i]);
      if (term >= 0) terms.push(term);
    }
    firstTerm[at + 1] = terms.length;
  });
  const users = counts.view().filter((count) => count > bar);
  return { keys, users, homes: Int32Array.from(documents, ({ home }) => home), firstTerm, terms: terms.view() };
}
