import { Kernel } from '../../bytes/kernel.ts';
import type { Run } from '../../run/step.ts';
import { KeyTable } from '../key-table.ts';

/** An empty table for the keys in some streams, in the memory of this process's last one. */
export async function openKeyTable(run: Run, streams: readonly Int32Array[]): Promise<KeyTable> {
  const words = streams.reduce((sum, stream) => sum + stream.length, 0);
  return new KeyTable(await run.remember('key-kernel', '', async () => new Kernel()), words);
}
