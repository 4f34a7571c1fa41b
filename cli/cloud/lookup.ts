import { openDataset } from '../../functions/stores/dataset.ts';
import { UserError } from '../../shared/errors.ts';
import { createReader, type RunReader } from '../../shared/stored/reader.ts';
import type { AggregateFlags } from '../commands/aggregate.ts';
import { type LookupFlags, printLookups } from '../lookup/lookup.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';

function withPublished(dataset: string, flags: StackFlags, use: (run: RunReader) => Promise<void>): Promise<void> {
  return withCloud(dataset, flags, async (cloud) => {
    const { published, tombstones } = openDataset(cloud, dataset);
    const storage = await published();
    if (storage === undefined) throw new UserError(`The dataset ${dataset} has no published run.`);
    await use(await createReader(storage, tombstones));
  });
}

export function lookup(dataset: string, ids: readonly string[], flags: StackFlags & LookupFlags): Promise<void> {
  return withPublished(dataset, flags, (run) => printLookups(run, ids, flags));
}

export function aggregate(dataset: string, settings: AggregateFlags, flags: StackFlags): Promise<void> {
  return withPublished(dataset, flags, async (run) =>
    (await import('../output/aggregate.ts')).printTable(run, settings),
  );
}
