import type { Run, Stage, Trial } from './step.ts';

export interface Progress {
  readonly step: string;
  readonly title: string;
  readonly round: number;
  readonly trial: Trial;
  readonly partsDone: number;
  readonly parts: number;
}

/** A job that is open on some machine: what `infer` and `evaluate` are written against. */
export interface Driver {
  /** A trial's view of the store, in the caller's own thread. */
  view(trial: Trial): Run;
  /** Does every part of these stages that is not done yet, in order. They must belong to the step list. */
  walk(stages: readonly Stage[], trial: Trial): Promise<void>;
  /** Where one trial would leave threads idle: drivers that can each walk a trial at the same time, on a thread of their own. */
  lanes?(run: Run): Promise<readonly Driver[]>;
}
