import type { InputKind } from '../input/records.ts';
import type { Checksums } from './checksums.ts';
import type { EarlierRun, FormerLayers } from './job.ts';
import type { Options } from './options.ts';
import type { Counts } from './step.ts';

/** The version of a run folder's layout. A change to any stored file raises it, with a migration. */
export const RUN_FORMAT = 3;

export interface InputRecord {
  readonly name: string;
  readonly kind: InputKind;
  readonly layer: string;
  readonly bytes: number;
  readonly sha256: string;
  /** What the file was taken for, in a few words: its format, and whether its first row was a header. */
  readonly readAs: string;
  readonly records: number;
  /** Lines and values left out, by reason. */
  readonly skipped: Counts;
  /** The first unreadable lines. They carry no content. */
  readonly badLines: readonly { readonly line: number; readonly reason: string }[];
}

export interface StepRecord {
  readonly step: string;
  readonly round: number;
  readonly parts: number;
  /** Summed over the parts, so more than the wall time when they run side by side. */
  readonly seconds: number;
  readonly counts: Counts;
}

/** `run.json`. */
export interface RunRecord {
  readonly product: 'whereabouts';
  readonly format: number;
  readonly version: string;
  readonly finishedAt: string;
  readonly options: Options;
  readonly inputs: readonly InputRecord[];
  /** Where erasures made under earlier tags hold. Absent if no tag has changed. */
  readonly formerLayers?: FormerLayers;
  readonly counts: {
    readonly users: number;
    readonly located: number;
    readonly seeds: number;
    readonly ties: number;
    readonly posts: number;
    readonly postsOfLocated: number;
    readonly feeds: number;
    readonly excluded: number;
  };
  /** Authors by the smallest kind of area named for them; a town counts as a county. Absent in format 1, as is the next. */
  readonly authors?: Readonly<Record<'county' | 'region' | 'country' | 'none', number>> & {
    /** Those of `none` who have no best guess. Absent in format 2. */
    readonly unlocated?: number;
  };
  readonly calibration?: {
    /** The held-out users that the radius and the probabilities were checked on: seeds, and users with a self-report hidden. */
    readonly seeds: number;
    readonly byAgreement: number;
    /** The share of users who seem to live where no seed does. */
    readonly unseededShare: number;
  };
  /** Under fusion, the place that the collection is about, if it is about one; the code of its region or country; and the share of posts that name either. */
  readonly topic?: { readonly place: string; readonly code: string; readonly postShare: number };
  /** With `--model`: that run, how many of these accounts it had located, and whether the calibration is still its own. */
  readonly model?: Omit<EarlierRun, 'files'> &
    Pick<RunRecord, 'finishedAt'> & { readonly recalled: number; readonly isItsCalibration: boolean };
  /** The share of users who are located. */
  readonly coverage: number;
  /** Users located by the end of each round; entry 0 is before the first. */
  readonly locatedByRound: readonly number[];
  readonly locatedBySource: Counts;
  /** What was left out across all inputs, by reason. */
  readonly skipped: Counts;
  readonly warnings: readonly string[];
  readonly steps: readonly StepRecord[];
  /** The files that the run wrote, but for this one and the report. Format 1 has no such list. */
  readonly files?: Checksums;
}
