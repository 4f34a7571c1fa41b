import { GRAPH_METHODS, type Method } from '../../run/methods.ts';
import type { Run } from '../../run/step.ts';

/** As in Jurgens' paper. */
const DEFAULT_ROUNDS = 4;

/** None unless the trial's method is one of the graph methods. */
export function graphRounds({ job, trial }: Run): number {
  return (GRAPH_METHODS as readonly Method[]).includes(trial.method) ? (job.options.rounds ?? DEFAULT_ROUNDS) : 0;
}
