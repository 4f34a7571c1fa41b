import { UserError } from '../../shared/errors.ts';
import type { Job } from '../../shared/run/job.ts';
import type { Method } from '../../shared/run/methods.ts';
import { memoryBytesFor } from '../../shared/run/sizing.ts';
import type { Store } from '../../shared/run/store.ts';
import { type Capacity, LIGHT_MEMORY_MB, SHIFT_SECONDS } from '../deployment.ts';
import { TRANSITIONS } from '../run/state.ts';
import { AWS_DELAYS, type MethodModel, MODELS, type Terms } from './model.ts';
import { type MethodChoice, passesOf, termForTies } from './passes.ts';
import { formatUsd, priceUsd, type Usage } from './prices.ts';
import { sampleWorkload, type Workload } from './workload.ts';

export interface Estimate {
  readonly workload: Workload;
  readonly usage: Usage;
  /** From the upload to the published run. */
  readonly usd: number;
  /** Deleting the run's pages, once another has replaced it. */
  readonly cleanUpUsd: number;
  readonly minutes: number;
  readonly memoryMb: number;
}

export const modelOf = (method: Method): MethodModel => MODELS[method === 'fusion' ? 'fusion' : 'median'];

/** Every call adds to its run's entry, and one between steps writes it once more. */
const ENTRY_WRITE_UNITS = { lane: 1, control: 2 };
/** A result and a receipt. */
export const WRITES_PER_PART = 2;
const READS_PER_FILE = 4;

export function estimateWorkload(
  workload: Workload,
  choice: MethodChoice,
  { memoryMb, maxConcurrency, prices }: Capacity,
  model = modelOf(choice.method),
): Estimate {
  const { files, pieces, shards, users, ties, posts, textBytes } = workload;
  const passes = passesOf(workload, choice);
  const total = (name: keyof Terms, forTies = 1, forPosts = posts > 0 ? 1 : 0): number =>
    forTies * termForTies(model, name, passes) + forPosts * (model.posts[name] ?? 0);
  const lanesFor = (parts: number): number => Math.min(parts, maxConcurrency);

  // Besides the model's steps there are three whose parts are files, pieces and files of pages.
  const steps = total('singleSteps') + total('shardSteps') + 3;
  const lanes =
    total('singleSteps') +
    (total('shardSteps') - passes.length) * lanesFor(shards) +
    passes.reduce((sum, count) => sum + lanesFor(count * shards), 0) +
    lanesFor(files) +
    lanesFor(pieces) +
    lanesFor(shards + 1);
  const ownReads = total('readsPerShard') * shards + READS_PER_FILE * files;
  const exchangeReads = shards * (total('readsPerShardPair') * shards + total('readsPerShardAndPiece') * pieces);
  const s3Writes = total('writesPerShard') * shards + WRITES_PER_PART * (total('singleSteps') + files + pieces);
  const pageUnits = (total('pageBytesPerUser') * users) / 1024;

  const singleSeconds = total('singleSeconds', ties / 1e6, posts / 1e6) + (steps + lanes) * AWS_DELAYS.callSeconds;
  const sharedSeconds =
    total('sharedSeconds', ties / 1e6, posts / 1e6) +
    textBytes / AWS_DELAYS.bytesPerSecond +
    (ownReads + s3Writes) * AWS_DELAYS.requestSeconds +
    exchangeReads * AWS_DELAYS.exchangeRequestSeconds;
  const publishSeconds = pageUnits / AWS_DELAYS.writeUnitsPerSecond;
  const shifts = lanes + sharedSeconds / SHIFT_SECONDS;

  const usage: Usage = {
    gbSeconds:
      ((singleSeconds + sharedSeconds) * memoryMb + publishSeconds * lanesFor(shards) * LIGHT_MEMORY_MB) / 1024,
    invocations: steps + 1 + shifts,
    s3Writes,
    s3Reads: ownReads + exchangeReads,
    writeUnits: pageUnits + steps * ENTRY_WRITE_UNITS.control + shifts * ENTRY_WRITE_UNITS.lane,
    readUnits: steps,
    transitions: (steps + 1) * TRANSITIONS.control + lanes * TRANSITIONS.lane + shifts * TRANSITIONS.shift,
  };
  return {
    workload,
    usage,
    usd: priceUsd(usage, prices),
    cleanUpUsd: pageUnits * prices.writeUnits,
    minutes: (steps * AWS_DELAYS.stepSeconds + singleSeconds + sharedSeconds / lanesFor(shards) + publishSeconds) / 60,
    memoryMb: Math.ceil(memoryBytesFor(workload, choice.method) / 2 ** 20),
  };
}

export async function estimateJob(job: Job, open: Store['openInput'], capacity: Capacity): Promise<Estimate> {
  return estimateWorkload(await sampleWorkload(job, open), job.options, capacity);
}

/** Refuses a job that would cost more than it allows, or not fit in a function. */
export function checkEstimate({ usd, memoryMb }: Estimate, maxCostUsd: number, capacity: Capacity): void {
  if (usd > maxCostUsd) {
    throw new UserError(
      `The job would cost about ${formatUsd(usd)}, over its maxCostUsd of ${formatUsd(maxCostUsd)}: raise that to run it.`,
    );
  }
  if (memoryMb > capacity.memoryMb) {
    throw new UserError(
      `The job needs about ${memoryMb} MB in a function, and the stack's have ${capacity.memoryMb}: deploy it with more memoryMb.`,
    );
  }
}
