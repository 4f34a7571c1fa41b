import type { Schedule } from '../../../fusion/schedule.ts';
import { scopedKey, workingObject } from '../../../run/objects.ts';
import type { Run } from '../../../run/step.ts';

/** What the later steps of a fusion run go by. */
export interface FusionPlan extends Schedule {
  /** Whether there is text, or are mentioned accounts, to learn from. */
  readonly hasTerms: boolean;
  /** How many times as often a hidden seed with text is learnt from, where seeds write less than the others do. */
  readonly writerDraws: number;
  readonly trust: Float64Array;
}

export const save = (run: Run, name: string, value: object): Promise<void> =>
  workingObject('trial', name).save(run, value);

export const load = <T extends object>(run: Run, name: string): Promise<T> => workingObject<T>('trial', name).load(run);

/** Like `load`, for an object that every part needs. */
export function recall<T extends object>(run: Run, name: string): Promise<T> {
  return run.remember(`fusion-${name}`, scopedKey(run, 'trial', name), () => load<T>(run, name));
}

export const loadPlan = (run: Run): Promise<FusionPlan> => recall(run, 'plan');
