import { Kernel } from '../../bytes/kernel.ts';
import type { Run } from '../../run/step.ts';

/** What this process's last part worked in, since fresh memory is dear. Once no part uses it, it can be collected. */
export async function reuse<T extends object>(run: Run, slot: string, make: () => T): Promise<T> {
  const kept = await run.remember(slot, '', async (): Promise<{ last?: WeakRef<T> }> => ({}));
  const value = kept.last?.deref() ?? make();
  kept.last = new WeakRef(value);
  return value;
}

/** An empty kernel. */
export async function openKernel(run: Run): Promise<Kernel> {
  const kernel = await reuse(run, 'part-kernel', () => new Kernel());
  kernel.clear();
  return kernel;
}
