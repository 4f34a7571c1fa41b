import { MOST_PUBLISHERS } from '../deployment.ts';
import type { RunRef } from '../stores/layout.ts';
import type { Cursor } from './cursor.ts';

// What passes between the state machine and the functions. It holds no data, so its size does not grow with the job.

/** The fan-out that follows the pipeline's own steps. */
export const PUBLISH_STEP = 'publish-pages';

/** The value of `step` that ends an execution. */
export const END = 'end';

export interface FanOut extends RunRef {
  readonly step: string;
  readonly round: number;
  readonly parts: number;
  /** How many functions share the parts. Lane `i` does parts `i`, `i + laneCount` and so on. */
  readonly laneCount: number;
}

export interface RunState {
  readonly step: string;
  readonly fanOut: FanOut;
  readonly cursor: Cursor;
  /** Each lane's first part: the items of the Map. */
  readonly lanes: readonly number[];
}

export type NextState = RunState | { readonly step: typeof END };

export interface LaneState {
  readonly fanOut: FanOut;
  /** The next part to do. The lane is done when there is no such part. */
  readonly part: number;
}

/** What a `Catch` gives. Lambda's `Cause` is JSON, and others' is plain text. */
export interface Caught {
  readonly Error?: string | null;
  readonly Cause?: string | null;
}

/** One lane for each part would cost more in state transitions than small parts cost to compute. */
export function laneCountFor({ step, parts }: Pick<FanOut, 'step' | 'parts'>, maxConcurrency: number): number {
  return Math.min(parts, maxConcurrency, step === PUBLISH_STEP ? MOST_PUBLISHERS : parts);
}

export function fanOutState(work: Omit<FanOut, 'laneCount'>, cursor: Cursor, maxConcurrency: number): RunState {
  const laneCount = laneCountFor(work, maxConcurrency);
  const lanes = Array.from({ length: laneCount }, (_, lane) => lane);
  return { step: work.step, fanOut: { ...work, laneCount }, cursor, lanes };
}

/** The states that go with a call, which a function cannot observe: for the meter and the estimate. */
export const TRANSITIONS = {
  /** The call, the choice of step, and the Map or the end. */
  control: 3,
  /** The start of a lane's execution, and its last state. */
  lane: 2,
  /** The call, and the choice whether to call again. */
  shift: 2,
} as const;
