import type { StringTable } from '../bytes/string-table.ts';
import { stringReader } from '../bytes/string-table.ts';

export const TOP_WORDS = 5;
export const EVIDENCE_KINDS = ['ties', 'words', 'places', 'profile'] as const;
export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];
/** Their positions. */
export const CREDIT = Object.fromEntries(EVIDENCE_KINDS.map((kind, at) => [kind, at])) as Record<EvidenceKind, number>;

/** What users may say of themselves. A stored run has their positions, so a new one goes last. */
export const SELF_REPORTS = ['location', 'bio', 'gps', 'tag', 'statement', 'mention'] as const;
export type SelfReport = (typeof SELF_REPORTS)[number];

/** Why a user has no location, stored likewise. The schema of the API says what each means. */
export const CAUSES = ['radius', 'no-evidence', 'weak-evidence', 'no-located-ties', 'out-of-reach'] as const;
export type Cause = (typeof CAUSES)[number];

/** Nodes of the area tree are all under this. From it on, format 2 listed the districts of `--areas`, which are passed over. */
export const FIRST_DISTRICT = 2 ** 19;

/** One user's posterior, as a run stores it: see `AreaPosterior`. */
export interface StoredPosterior {
  /** Ascending. */
  readonly areas: readonly number[];
  readonly percents: readonly number[];
  /** The percent that is where no seed lives, and in no known area. */
  readonly unseeded: number;
  /** The position of the smallest listed area that holds the answer's point, or -1. */
  readonly own: number;
}

/** What spoke for one user's answer, as shares from 0 to 1. */
export interface Grounds {
  /** All 0 where the evidence is too weak to explain the answer, which then mostly follows the prior. */
  readonly weights: Readonly<Record<EvidenceKind, number>>;
  /** The most telling words, each with its share of what the user's words said. */
  readonly words: readonly { readonly word: string; readonly weight: number }[];
  /** For each kind of evidence, the self-report that spoke most for the answer, with the weight of all its like. */
  readonly self_reports: readonly { readonly kind: SelfReport; readonly area: string; readonly weight: number }[];
}

/** Both of those for each row of a shard. The table's strings are the names of areas, and words of at least 5 users. */
export interface Reasons extends StringTable {
  /** Row `i` has the areas from `firstArea[i]` up to `firstArea[i + 1]`. */
  readonly firstArea: Uint32Array;
  readonly areas: Int32Array;
  readonly percents: Uint8Array;
  readonly unseeded: Uint8Array;
  readonly own: Int8Array;
  /** 1 for a row that has a posterior: all that fusion placed, and the seeds whose homes are known only loosely. */
  readonly hasPosterior: Uint8Array;
  /** For each row, each of `EVIDENCE_KINDS`' share in percent of what spoke for the answer. */
  readonly weights: Uint8Array;
  /** `TOP_WORDS` a row, the most telling first: positions in the table, or -1. Empty when the run has no text. */
  readonly words: Int32Array;
  /** Each of those words' share in percent of what the user's words said for the answer. */
  readonly wordWeights: Uint8Array;
  /** Row `i` has the self-reports from `firstReport[i]` up to `firstReport[i + 1]`. */
  readonly firstReport: Uint32Array;
  /** Three numbers each: positions in `SELF_REPORTS` and in the table, and the weight in percent. */
  readonly reports: Int32Array;
  /** For a row that fusion could not place, a position in `CAUSES`. */
  readonly causes: Uint8Array;
}

export function posteriorOfRow({ firstArea, areas, percents, unseeded, own }: Reasons, row: number): StoredPosterior {
  const [first, end] = [firstArea[row], firstArea[row + 1]];
  return {
    areas: [...areas.subarray(first, end)],
    percents: [...percents.subarray(first, end)],
    unseeded: unseeded[row],
    own: own[row],
  };
}

export function weightsOf(percentAt: (kind: number) => number): Grounds['weights'] {
  return Object.fromEntries(EVIDENCE_KINDS.map((kind, at) => [kind, percentAt(at) / 100])) as Grounds['weights'];
}

export function groundsOfRow(reasons: Reasons, row: number): Grounds {
  const wordAt = stringReader(reasons);
  const words = [...reasons.words.subarray(row * TOP_WORDS, (row + 1) * TOP_WORDS)].filter((word) => word >= 0);
  const reports = reasons.reports.subarray(3 * reasons.firstReport[row], 3 * reasons.firstReport[row + 1]);
  return {
    weights: weightsOf((kind) => reasons.weights[row * EVIDENCE_KINDS.length + kind]),
    words: words.map((word, rank) => ({
      word: wordAt(word),
      weight: reasons.wordWeights[row * TOP_WORDS + rank] / 100,
    })),
    self_reports: Array.from({ length: reports.length / 3 }, (_, at) => ({
      kind: SELF_REPORTS[reports[3 * at]],
      area: wordAt(reports[3 * at + 1]),
      weight: reports[3 * at + 2] / 100,
    })),
  };
}
