import type { Reasons } from '../../../fusion/reasons.ts';
import { workingObject } from '../../../run/objects.ts';
import type { Run } from '../../../run/step.ts';

export const REASONS = workingObject<Reasons>('trial', 'reasons');

/** Undefined for a run made by another method. */
export async function loadReasons(run: Run, shard: number): Promise<Reasons | undefined> {
  return run.trial.method === 'fusion' ? REASONS.load(run, shard) : undefined;
}
