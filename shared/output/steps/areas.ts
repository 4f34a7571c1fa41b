import { checkSize } from '../../places/areas/layer.ts';
import { readAreas } from '../../places/areas.ts';
import type { StoredFile } from '../../run/job.ts';
import type { StepWork } from '../../run/step.ts';
import { AREA_NAMES, AREAS } from './load.ts';

/** Indexes `--areas` once, before the long steps, so that a fault in the file is told at the start. */
export const indexAreas: StepWork = async (run) => {
  const file = run.job.areas as StoredFile;
  checkSize(file.name, file.bytes);
  const areas = await run.store.withInputPath(file, (path) => readAreas(file.name, path));
  await AREAS.save(run, areas);
  await AREA_NAMES.save(run, { names: areas.names });
  return { areas: areas.names.length };
};
