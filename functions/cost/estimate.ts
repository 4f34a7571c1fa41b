import { UserError } from '../../shared/errors.ts';
import { STAGES } from '../../shared/pipeline/stages.ts';
import type { Job } from '../../shared/run/job.ts';
import { functionMemoryBytesFor } from '../../shared/run/sizing.ts';
import type { Store } from '../../shared/run/store.ts';
import { type Capacity, LIGHT_MEMORY_MB, SHIFT_SECONDS, TABLE_UNITS_PER_SECOND } from '../deployment.ts';
import { BEFORE_FIRST_STAGE, nextTurn } from '../run/cursor.ts';
import { laneCountFor, PUBLISH_STEP, TRANSITIONS } from '../run/state.ts';
import { AWS_DELAYS, PAGE_UNITS_PER_USER, STEP_COST } from './model.ts';
import { plannedRun } from './planned-run.ts';
import { formatUsd, priceUsd, type Usage, usageOf } from './prices.ts';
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

/** Every call reads its run's entry and adds to it, and one between steps writes it once more. */
const ENTRY_WRITE_UNITS = { lane: 1, control: 2 };

/** One fan-out. Its seconds are summed over its lanes. */
interface Spending {
  readonly lanes: number;
  readonly seconds: number;
  readonly memoryMb: number;
  readonly requests: Partial<Usage>;
}

/** Walks the list of steps as the run will. */
async function* stepsOf(job: Job, workload: Workload, capacity: Capacity): AsyncIterable<Spending> {
  const { shards, ties, posts, textBytes } = workload;
  const { reads, writes, secondsPerMillionTies, secondsPerMillionPosts } = STEP_COST;
  const secondsOfPass = (secondsPerMillionTies * ties + secondsPerMillionPosts * posts) / 1e6;
  const inRound = plannedRun(job, workload);
  for (
    let turn = await nextTurn(STAGES, BEFORE_FIRST_STAGE, inRound);
    turn;
    turn = await nextTurn(STAGES, turn.cursor, inRound)
  ) {
    const [step, parts] = [turn.step.name, turn.parts];
    const lanes = laneCountFor({ step, parts }, capacity.maxConcurrency);
    const exchangeReads = shards * (STEP_COST.shardReadsOfPart * parts + STEP_COST.shardReadsOfLane * lanes);
    const seconds =
      (secondsOfPass * parts) / shards +
      (step === 'read' ? textBytes / AWS_DELAYS.bytesPerSecond : 0) +
      (reads + writes) * parts * AWS_DELAYS.requestSeconds +
      exchangeReads * AWS_DELAYS.exchangeRequestSeconds;
    const requests = { s3Writes: writes * parts, s3Reads: reads * parts + exchangeReads };
    yield { lanes, seconds, memoryMb: capacity.memoryMb, requests };
  }
}

/** With the calls, and the one that comes before them. */
function usageFor({ lanes, seconds, memoryMb, requests }: Spending, controlMemoryMb: number): Usage {
  const shifts = lanes + seconds / SHIFT_SECONDS;
  const calls: Partial<Usage> = {
    gbSeconds:
      ((seconds + shifts * AWS_DELAYS.callSeconds) * memoryMb + AWS_DELAYS.callSeconds * controlMemoryMb) / 1024,
    invocations: 1 + shifts,
    writeUnits: ENTRY_WRITE_UNITS.control + shifts * ENTRY_WRITE_UNITS.lane,
    readUnits: 1 + shifts,
    transitions: TRANSITIONS.control + lanes * TRANSITIONS.lane + shifts * TRANSITIONS.shift,
  };
  return usageOf((unit) => (calls[unit] ?? 0) + (requests[unit] ?? 0));
}

export async function estimateWorkload(job: Job, workload: Workload, capacity: Capacity): Promise<Estimate> {
  const { method } = job.options;
  const spendings: Spending[] = [];
  for await (const spending of stepsOf(job, workload, capacity)) spendings.push(spending);
  const pages = method !== 'fusion' ? 'papers' : workload.posts > 0 ? 'fusionWithPosts' : 'fusion';
  const writeUnits = PAGE_UNITS_PER_USER[pages] * workload.users;
  const lanes = laneCountFor({ step: PUBLISH_STEP, parts: workload.shards + 1 }, capacity.maxConcurrency);
  const seconds = (lanes * writeUnits) / TABLE_UNITS_PER_SECOND;
  spendings.push({ lanes, seconds, memoryMb: LIGHT_MEMORY_MB, requests: { writeUnits } });

  const usages = spendings.map((spending) => usageFor(spending, capacity.memoryMb));
  const usage = usageOf((unit) => usages.reduce((sum, used) => sum + used[unit], 0));
  return {
    workload,
    usage,
    usd: priceUsd(usage, capacity.prices),
    cleanUpUsd: writeUnits * capacity.prices.writeUnits,
    minutes: spendings.reduce((sum, one) => sum + AWS_DELAYS.stepSeconds + one.seconds / one.lanes, 0) / 60,
    memoryMb: Math.ceil(functionMemoryBytesFor(workload, method) / 2 ** 20),
  };
}

export async function estimateJob(job: Job, open: Store['openInput'], capacity: Capacity): Promise<Estimate> {
  return estimateWorkload(job, await sampleWorkload(job, open), capacity);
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
