import { IntList } from '../../bytes/growing.ts';
import { hasPieces, kindOf, sortKeys, TERM, termFinder } from '../evidence/terms.ts';

/** A labelled user's terms, ascending; the site of their label; and the probability that they live near it. */
export interface Document {
  readonly home: number;
  readonly confidence: number;
  readonly terms: Float64Array;
}

/** Documents with their terms numbered, and the rare ones left out. */
export interface Corpus {
  /** Ascending. */
  readonly keys: Float64Array;
  /** How many documents have each term. */
  readonly users: Int32Array;
  readonly homes: Int32Array;
  readonly confidences: Float32Array;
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
export function chooseTerms(documents: readonly Document[], mostTerms: number): Float64Array {
  const short = documents.filter(({ terms }) => hasPieces(terms)).length;
  const lastKind = 2 * short >= documents.length ? TERM.piece : TERM.account;
  const { slots, counts } = countKeys(documents, 2 ** Math.ceil(Math.log2(1000 + 16 * documents.length)));
  let size = 0;
  for (let slot = 0; slot < slots.length; slot++) {
    if (counts[slot] < 2 || kindOf(slots[slot]) > lastKind) continue;
    slots[size] = slots[slot];
    counts[size++] = counts[slot];
  }
  const bar = size > mostTerms ? counts.slice(0, size).sort()[size - mostTerms - 1] : 0;
  return sortKeys(slots.subarray(0, size).filter((_, at) => counts[at] > bar));
}

export function toCorpus(documents: readonly Document[], keys: Float64Array): Corpus {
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
  const homes = new Int32Array(documents.map(({ home }) => home));
  const confidences = new Float32Array(documents.map(({ confidence }) => confidence));
  return { keys, users, homes, confidences, firstTerm, terms: terms.view() };
}
