import { pick } from '../../bytes/columns.ts';
import { merged } from '../../bytes/merged.ts';
import type { Graph } from '../../graph/adjacency.ts';
import { BLOCKS } from '../features.ts';
import { groupOf } from './report-kinds.ts';

// Each `first…` array says where a row's entries start, and is empty when no row has any.

/** What users say of where they live. */
export interface Reports {
  readonly firstReport: Uint32Array;
  readonly reportSites: Int32Array;
  /** Positions in `REPORT_KINDS`. */
  readonly reportKinds: Uint8Array;
  /** Ascending within a row: see `FoundReport`. */
  readonly reportFactors: Uint8Array;
  /** How many times it was said, less the chance that another place was meant. */
  readonly reportStrengths: Float32Array;
  /** The inner fold in which it is hidden, since it is the user's label there; or -1. */
  readonly reportFolds: Int8Array;
}

/** What users' words, and the accounts that they mention, say. */
export interface TextEvidence {
  readonly firstLogRatio: Uint32Array;
  /** For each region, the logarithm of how much likelier the text makes it, in `RATIO_STEPS_A_NAT`; or one 0, if it says nothing. */
  readonly logRatios: Int8Array;
  /** The few regions that it speaks for most. */
  readonly firstTelling: Uint32Array;
  readonly tellingRegions: Uint8Array;
  readonly firstLandmark: Uint32Array;
  readonly landmarkSites: Int32Array;
  /** `LANDMARK` values each: see `landmarks.ts`. */
  readonly landmarks: Float32Array;
}

/** All that is known of some users, but for their neighbours' messages. */
export interface Evidence extends Graph, Reports, TextEvidence {
  readonly hashes: Int32Array;
  /** For each row, the inner fold that hides its label; `ALWAYS_SHOWN`; or `UNLABELLED`. */
  readonly labelFolds: Int8Array;
  /** For each row that an earlier run knew, one more than its ties there; else 0. Empty without such a run. */
  readonly earlierDegrees: Uint32Array;
  /** For each tie, the number of common friends. */
  readonly common: Uint8Array;
}

export const [ALWAYS_SHOWN, UNLABELLED] = [-1, -2];
export const RATIO_STEPS_A_NAT = 10;
const RATIOS = Float64Array.from({ length: 256 }, (_, at) => Math.exp((at - 128) / RATIO_STEPS_A_NAT));
export const ratioOfSteps = (steps: number): number => RATIOS[steps + 128];
export const LANDMARK = BLOCKS.landmark.size;

export const NO_REPORTS: Reports = {
  firstReport: new Uint32Array(0),
  reportSites: new Int32Array(0),
  reportKinds: new Uint8Array(0),
  reportFactors: new Uint8Array(0),
  reportStrengths: new Float32Array(0),
  reportFolds: new Int8Array(0),
};

const NO_TEXT: TextEvidence = {
  firstLogRatio: new Uint32Array(0),
  logRatios: new Int8Array(0),
  firstTelling: new Uint32Array(0),
  tellingRegions: new Uint8Array(0),
  firstLandmark: new Uint32Array(0),
  landmarkSites: new Int32Array(0),
  landmarks: new Float32Array(0),
};

export const NO_EVIDENCE: Evidence = {
  offsets: Uint32Array.of(0, 0),
  neighbours: new Int32Array(0),
  kinds: new Uint8Array(0),
  counts: new Uint8Array(0),
  common: new Uint8Array(0),
  hashes: Int32Array.of(0),
  labelFolds: Int8Array.of(UNLABELLED),
  earlierDegrees: new Uint32Array(0),
  ...NO_REPORTS,
  ...NO_TEXT,
};

/** With nothing for the parts that are left out. All that it makes have one shape, so V8 compiles their readers once. */
export const toEvidence = (parts: Partial<Evidence>): Evidence => merged(NO_EVIDENCE, parts);

export function oneReport(site: number, kind: number): Reports {
  return {
    firstReport: Uint32Array.of(0, 1),
    reportSites: Int32Array.of(site),
    reportKinds: Uint8Array.of(kind),
    reportFactors: Uint8Array.of(0),
    reportStrengths: Float32Array.of(1),
    reportFolds: Int8Array.of(ALWAYS_SHOWN),
  };
}

export function entriesOf(first: Uint32Array, row: number): number {
  return first.length === 0 ? 0 : first[row + 1] - first[row];
}

export const earlierDegreeOf = ({ earlierDegrees }: Evidence, row: number): number =>
  earlierDegrees.length === 0 ? 0 : earlierDegrees[row];

export const isLabelledIn = (evidence: Evidence, row: number, fold: number): boolean =>
  earlierDegreeOf(evidence, row) > 0 || (evidence.labelFolds[row] !== UNLABELLED && evidence.labelFolds[row] !== fold);

/** Whether a row has text, or a report that the fold does not hide. */
export function hasOwnEvidence(
  { firstReport, reportFolds, firstLogRatio, firstLandmark }: Evidence,
  row: number,
  fold: number,
): boolean {
  for (let at = 0; at < entriesOf(firstReport, row); at++) if (reportFolds[firstReport[row] + at] !== fold) return true;
  return entriesOf(firstLogRatio, row) + entriesOf(firstLandmark, row) > 0;
}

/** Whether a row has evidence of their own that points to some place, and so is worth passing on. */
export function hasOwnNews(
  { firstReport, reportFolds, reportKinds, firstTelling, firstLandmark }: Evidence,
  row: number,
  fold: number,
): boolean {
  for (let at = firstReport[row], left = entriesOf(firstReport, row); left > 0; at++, left--)
    if (reportFolds[at] !== fold && groupOf(reportKinds[at]) !== 'locale') return true;
  return entriesOf(firstTelling, row) + entriesOf(firstLandmark, row) > 0;
}

const COLUMNS = {
  offsets: ['neighbours', 'kinds', 'counts', 'common'],
  firstReport: ['reportSites', 'reportKinds', 'reportFactors', 'reportStrengths', 'reportFolds'],
  firstLogRatio: ['logRatios'],
  firstTelling: ['tellingRegions'],
  firstLandmark: ['landmarkSites', 'landmarks'],
} as const;

/** The evidence of some of the rows. */
export function pickRows(evidence: Evidence, rows: Int32Array): Evidence {
  const picked = { ...evidence, hashes: pick(evidence.hashes, rows), labelFolds: pick(evidence.labelFolds, rows) };
  if (evidence.earlierDegrees.length > 0) picked.earlierDegrees = pick(evidence.earlierDegrees, rows);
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

/** The site of a row's strongest report that a fold shows, or -1. */
export function reportedSite(
  { firstReport, reportFolds, reportStrengths, reportSites }: Reports,
  row: number,
  fold: number,
): number {
  let best = -1;
  for (let at = firstReport[row], left = entriesOf(firstReport, row); left > 0; at++, left--) {
    if (reportFolds[at] !== fold && (best < 0 || reportStrengths[at] > reportStrengths[best])) best = at;
  }
  return best < 0 ? -1 : reportSites[best];
}
