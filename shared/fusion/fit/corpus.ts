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

/** A hash table of how many documents have each key, which is made again at a larger size when it is half full. */
function countKeys(documents: readonly Document[], size: number): { slots: Float64Array; counts: Int32Array } {
  const [slots, counts] = [new Float64Array(size), new Int32Array(size)];
  let used = 0;
  for (const { terms } of documents) {
    if (2 * (used + terms.length) > size) return countKeys(documents, 4 * size);
    for (let at = 0; at < terms.length; at++) {
      let slot = terms[at] & (size - 1);
      while (counts[slot] > 0 && slots[slot] !== terms[at]) slot = (slot + 1) & (size - 1);
      slots[slot] = terms[at];
      used += Number(counts[slot]++ === 0);
    }
  }
  return { slots, counts };
}

/**
 * Keeps the terms of at least two documents, and raises that bar until no more than `mostTerms` pass. Only short texts
 * have pairs and pieces. Where those are the minority, what the few taught would drown a word that the many taught.
 */
export function toCorpus(documents: readonly Document[], mostTerms: number): Corpus {
  const short = documents.filter(({ terms }) => hasPieces(terms)).length;
  const lastKind = 2 * short >= documents.length ? TERM.piece : TERM.account;
  const { slots, counts } = countKeys(documents, 2 ** Math.ceil(Math.log2(1000 + 16 * documents.length)));
  const isEligible = (slot: number): boolean => counts[slot] >= 2 && kindOf(slots[slot]) <= lastKind;
  const bar =
    counts
      .filter((_, slot) => isEligible(slot))
      .sort()
      .at(-mostTerms - 1) ?? 0;
  const keys = slots.filter((_, slot) => isEligible(slot) && counts[slot] > bar).sort();
  const users = new Int32Array(keys.length);
  const find = termFinder(keys);
  const firstTerm = new Uint32Array(documents.length + 1);
  const terms = new IntList();
  documents.forEach((document, at) => {
    for (let i = 0; i < document.terms.length; i++) {
      const term = find(document.terms[i]);
      if (term < 0) continue;
      terms.push(term);
      users[term]++;
    }
    firstTerm[at + 1] = terms.length;
  });
  return { keys, users, homes: Int32Array.from(documents, ({ home }) => home), firstTerm, terms: terms.view() };
}
