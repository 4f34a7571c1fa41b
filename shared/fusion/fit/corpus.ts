import { withRoom } from '../../bytes/growing.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { KeyIndex } from '../evidence/key-index.ts';
import { kindOf, TERM } from '../evidence/terms.ts';

/** The terms of some labelled users, each once for a user, as positions in `keys`. */
export interface Documents {
  readonly keys: Float64Array;
  readonly firstTerm: Uint32Array;
  readonly terms: Int32Array;
}

/** Where a user's document is, the site of their label, the probability that they live near it, and the fold that hides it. */
export interface Entry {
  readonly part: number;
  readonly document: number;
  readonly home: number;
  readonly confidence: number;
  readonly fold: number;
}

/** A run's documents without the rare terms. Its keys ascend, and are the vocabulary of every fold. */
export interface Corpus extends Documents {
  /** How many documents have each term. */
  readonly users: Int32Array;
  readonly homes: Int32Array;
  readonly confidences: Float32Array;
  readonly folds: Int8Array;
}

/** What one fold sees of a corpus: these documents, in its order, and their count of each term. */
export interface SeenCorpus extends Corpus {
  readonly seen: Int32Array;
}

/** A fold learns nothing about a term that it sees in fewer documents. */
export const FEWEST_USERS = 2;

function addTerms({ firstTerm, terms }: Documents, document: number, counts: Int32Array, step: number): void {
  for (let at = firstTerm[document], end = firstTerm[document + 1]; at < end; at++) counts[terms[at]] += step;
}

/** They come last in a document. */
function hasPieces({ keys, firstTerm, terms }: Documents, document: number): boolean {
  const last = firstTerm[document + 1] - 1;
  return last >= firstTerm[document] && kindOf(keys[terms[last]]) >= TERM.pair;
}

/** The keys of all parts, and the sum of each one's counts. */
function joinCounts(parts: readonly Documents[], ofParts: readonly Int32Array[]): [Float64Array, Int32Array] {
  const numbers = new KeyIndex();
  let counts: Int32Array = new Int32Array(0);
  parts.forEach(({ keys }, part) => {
    counts = withRoom(counts, numbers.size + keys.length);
    for (let term = 0; term < keys.length; term++) counts[numbers.add(keys[term])] += ofParts[part][term];
  });
  return [numbers.keys(), counts];
}

/**
 * Keeps the terms of enough documents, and raises that bar until no more than `mostTerms` pass. Only short texts have
 * pairs and pieces. Where those are the minority, what the few taught would drown a word that the many taught.
 */
export function chooseTerms(parts: readonly Documents[], entries: readonly Entry[], mostTerms: number): Float64Array {
  const ofParts = parts.map(({ keys }) => new Int32Array(keys.length));
  let short = 0;
  for (const { part, document } of entries) {
    addTerms(parts[part], document, ofParts[part], 1);
    short += Number(hasPieces(parts[part], document));
  }
  const lastKind = 2 * short >= entries.length ? TERM.piece : TERM.account;
  const [keys, counts] = joinCounts(parts, ofParts);
  let size = 0;
  for (let at = 0; at < keys.length; at++) {
    if (counts[at] < FEWEST_USERS || kindOf(keys[at]) > lastKind) continue;
    keys[size] = keys[at];
    counts[size++] = counts[at];
  }
  const bar = size > mostTerms ? counts.slice(0, size).sort()[size - mostTerms - 1] : 0;
  return keys
    .subarray(0, size)
    .filter((_, at) => counts[at] > bar)
    .sort();
}

export function toCorpus(parts: readonly Documents[], entries: readonly Entry[], keys: Float64Array): Corpus {
  const numbers = new KeyIndex(keys);
  const renumbered = parts.map((part) => numbers.findAll(part.keys));
  const [users, firstTerm] = [new Int32Array(keys.length), new Uint32Array(entries.length + 1)];
  const terms = new Int32Array(parts.reduce((sum, part) => sum + part.terms.length, 0));
  entries.forEach(({ part, document }, entry) => {
    const { firstTerm: firstOwn, terms: own } = parts[part];
    const termOf = renumbered[part];
    let filled = firstTerm[entry];
    for (let at = firstOwn[document], end = firstOwn[document + 1]; at < end; at++) {
      const term = termOf[own[at]];
      if (term < 0) continue;
      terms[filled++] = term;
      users[term]++;
    }
    firstTerm[entry + 1] = filled;
  });
  return {
    keys,
    users,
    homes: new Int32Array(entries.map(({ home }) => home)),
    confidences: new Float32Array(entries.map(({ confidence }) => confidence)),
    folds: new Int8Array(entries.map(({ fold }) => fold)),
    firstTerm,
    terms: terms.subarray(0, firstTerm[entries.length]),
  };
}

export function seenBy(corpus: Corpus, fold: number): SeenCorpus {
  const { folds } = corpus;
  const users = corpus.users.slice();
  for (let document = 0; document < folds.length; document++)
    if (folds[document] === fold) addTerms(corpus, document, users, -1);
  return { ...corpus, users, seen: countingNumbers(folds.length).filter((document) => folds[document] !== fold) };
}
