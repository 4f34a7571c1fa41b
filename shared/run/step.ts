import type { Job } from './job.ts';
import type { Method } from './methods.ts';
import type { Store } from './store.ts';

/** One method on one set of seeds. `infer` has a single trial; `evaluate` has one for each fold and method. */
export interface Trial {
  readonly method: Method;
  /** Names the users whose homes are hidden (see `hideUsers`). Absent when none are. */
  readonly fold?: string;
}

/** What a step is given. */
export interface Run {
  readonly store: Store;
  readonly job: Job;
  readonly trial: Trial;
  /** From 1 inside a loop, else 0. */
  readonly round: number;
  /**
   * Keeps a large read-only value between the parts that one process handles. A slot holds one value: asking for
   * another `version` drops the last. The answer must never depend on it.
   */
  remember<T>(slot: string, version: string, load: () => Promise<T>): Promise<T>;
}

/** Named counts. A step's are summed over its parts and shown in `run.json`. */
export type Counts = Readonly<Record<string, number>>;

/** Does one part of a step. It touches only the store, and doing it twice leaves the same bytes. */
export type StepWork = (run: Run, part: number) => Promise<Counts>;

/** What a step's results depend on. Trials that agree on it share them. */
export type Scope = 'input' | 'fold' | 'trial';

/** Asked once the steps before are done. A step with no parts is skipped. */
export type PartCount = (run: Run) => number | Promise<number>;

export interface Work {
  readonly parts: PartCount;
  /** Imports the work, so that a run loads only the code that it uses. */
  load(): Promise<StepWork>;
}

export interface Step extends Work {
  readonly name: string;
  /** Shown beside the progress bar. */
  readonly title: string;
  readonly scope: Scope;
  /**
   * The Lambda function that runs it. Only `parse` carries DuckDB. A process keeps much of the memory that it has used,
   * so raw records stay in `parse` and vocabularies in `words`, which leaves `compute` room for a value for each user.
   */
  readonly host: 'parse' | 'words' | 'compute';
  /** The objects of the input's scope that no later step reads. The command then gives their disk space back. */
  readonly spends?: readonly string[];
  /** No step before the one of this name reads its results. The command puts it off, to fill threads that would be idle. */
  readonly neededBy?: string;
}

export interface Loop {
  readonly name: string;
  rounds(run: Run): number | Promise<number>;
  readonly steps: readonly Step[];
}

export type Stage = Step | Loop;
