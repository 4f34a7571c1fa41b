import type { Job } from '../../run/job.ts';
import { sumOf } from '../../stats/sums.ts';

const BATCH_BYTES = 2 ** 20;
const BATCH_FILES = 250;

/** A fault in the file is told only once it is hashed, which must not take long. */
const HASHED_APART = { leastBytes: 2 ** 24, mostBytes: 2 ** 32 };

/** The position of a file that is most of the input, or -1. Hashing it is half the work, and another part does that. */
export function hashedApart({ inputs }: Job): number {
  const least = Math.max(HASHED_APART.leastBytes, sumOf(inputs, ({ bytes }) => bytes) / 2);
  return inputs.findIndex(({ bytes }) => bytes > least && bytes <= HASHED_APART.mostBytes);
}

/**
 * The positions of the inputs that each part of `split` opens. A part costs more than a small file, so those share one.
 * The part that only hashes has none.
 */
export function splitBatches(job: Job): number[][] {
  const { inputs } = job;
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
  return hashedApart(job) < 0 ? batches : [...batches, []];
}
