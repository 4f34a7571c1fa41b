import { openDataset } from '../../functions/stores/dataset.ts';
import { eraseAhead } from '../../shared/erasure/erasures.ts';
import { createReader } from '../../shared/stored/reader.ts';
import { printErasures } from '../lookup/print.ts';
import { printLine } from '../stdout.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';

export function erase(
  dataset: string,
  ids: readonly string[],
  flags: StackFlags & { readonly layer?: string },
): Promise<void> {
  return withCloud(dataset, flags, async (cloud) => {
    const { published, tombstones } = openDataset(cloud, dataset);
    const storage = await published();
    const erasures =
      storage === undefined
        ? await eraseAhead(tombstones, ids, flags.layer)
        : await (await createReader(storage, tombstones)).hide(ids, flags);
    printErasures(ids, erasures);
    if (erasures.every(({ erased }) => erased === 0)) return;
    printLine(
      'They are out of every answer, download and later run. The stored runs and uploads still hold them: submit again, then remove those with "cloud delete".',
    );
  });
}
