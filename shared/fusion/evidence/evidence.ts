import type { Graph } from '../../graph/adjacency.ts';

// Each `first…` array says where a row's entries start, and is empty when no row has any.

/** What users' own posts and profiles say of where they live. */
export interface Claims {
  readonly firstClaim: Uint32Array;
  readonly claimSites: Int32Array;
  /** `CLAIM` values each: see `claims.ts`. */
  readonly claims: Float32Array;
}

/** What users' words, and the accounts that they mention, say. */
export interface Clues {
  readonly firstLeaning: Uint32Array;
  /** For each region, the logarithm of how much likelier the text makes it, in `LEANINGS_A_NAT`. */
  readonly leanings: Int8Array;
  readonly firstLandmark: Uint32Array;
  readonly landmarkSites: Int32Array;
  /** `LANDMARK` values each: see `landmarks.ts`. */
  readonly landmarks: Float32Array;
}

/** All that is known of some users, but for their neighbours' beliefs. */
export interface Evidence extends Graph, Claims, Clues {
  readonly hashes: Int32Array;
  /** For each tie, the number of common friends. */
  readonly common: Uint8Array;
}

export const LEANINGS_A_NAT = 10;
export const LANDMARK = 6;

export const NO_CLAIMS: Claims = {
  firstClaim: new Uint32Array(0),
  claimSites: new Int32Array(0),
  claims: new Float32Array(0),
};

export const NO_CLUES: Clues = {
  firstLeaning: new Uint32Array(0),
  leanings: new Int8Array(0),
  firstLandmark: new Uint32Array(0),
  landmarkSites: new Int32Array(0),
  landmarks: new Float32Array(0),
};

export function entriesOf(first: Uint32Array, row: number): number {
  return first.length === 0 ? 0 : first[row + 1] - first[row];
}

export function hasOwnEvidence({ firstClaim, firstLeaning, firstLandmark }: Evidence, row: number): boolean {
  return entriesOf(firstClaim, row) + entriesOf(firstLeaning, row) + entriesOf(firstLandmark, row) > 0;
}

const COLUMNS = {
  offsets: ['neighbours', 'kinds', 'counts', 'common'],
  firstClaim: ['claimSites', 'claims'],
  firstLeaning: ['leanings'],
  firstLandmark: ['landmarkSites', 'landmarks'],
} as const;

/** The evidence of some of the rows. */
export function pickRows(evidence: Evidence, rows: Int32Array): Evidence {
  const picked = { ...evidence, hashes: rows.map((row) => evidence.hashes[row]) };
  for (const index of Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]) {
    const first = evidence[index];
    if (first.length === 0) continue;
    const starts = new Uint32Array(rows.length + 1);
    for (let at = 0; at < rows.length; at++) starts[at + 1] = starts[at] + entriesOf(first, rows[at]);
    for (const name of COLUMNS[index]) {
      const column = evidence[name];
      const width = column.length / (first[first.length - 1] || 1);
      const kept = column.slice(0, starts[rows.length] * width);
      rows.forEach((row, at) => {
        kept.set(column.subarray(first[row] * width, first[row + 1] * width), starts[at] * width);
      });
      Object.assign(picked, { [name]: kept });
    }
    picked[index] = starts;
  }
  return picked;
}
