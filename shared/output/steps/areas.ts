import { buffer } from 'node:stream/consumers';
import { UserError } from '../../errors.ts';
import { type Areas, MAX_AREAS_BYTES, parseAreas } from '../../places/areas.ts';
import type { StoredFile } from '../../run/job.ts';
import type { StepWork } from '../../run/step.ts';
import type { Store } from '../../run/store.ts';
import { AREA_NAMES, AREAS } from './load.ts';

async function readAreas(store: Store, file: StoredFile): Promise<Areas> {
  if (file.bytes > MAX_AREAS_BYTES) {
    const [actual, most] = [file.bytes, MAX_AREAS_BYTES].map((bytes) => Math.ceil(bytes / 2 ** 20));
    throw new UserError(`${file.name}: ${actual} MB of areas, expected at most ${most} MB (simplify the outlines).`);
  }
  return parseAreas(file.name, await buffer(store.openInput(file)));
}

/** Indexes `--areas` once, before the long steps, so that a fault in the file is told at the start. */
export const indexAreas: StepWork = async (run) => {
  const areas = await readAreas(run.store, run.job.areas as StoredFile);
  await AREAS.save(run, areas);
  await AREA_NAMES.save(run, { names: areas.names });
  return { areas: areas.names.length };
};
