import type { Job } from '../../run/job.ts';

const BATCH_BYTES = 2 ** 20;
const BATCH_FILES = 250;

/** The positions of the inputs that each part of `split` opens. A part costs more than a small file, so those share one. */
export function splitBatches({ inputs }: Job): number[][] {
  const batches: number[][] = [];
  let room = 0;
  inputs.forEach(({ bytes }, file) => {
    if (bytes > room || batches.length === 0 || batches[batches.length - 1].length === BATCH_FILES) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches[batches.length - 1].push(file);
    room -= bytes;
  });
  return batches;
}
