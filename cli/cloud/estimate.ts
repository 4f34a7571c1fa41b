import { checkEstimate, type Estimate, estimateJob } from '../../functions/cost/estimate.ts';
import { formatUsd, UNITS, type Usage } from '../../functions/cost/prices.ts';
import { type Capacity, DEFAULT_CAPACITY } from '../../functions/deployment.ts';
import type { JobFile } from '../../functions/run/job-schema.ts';
import { printLine } from '../stdout.ts';
import { openFile, resolveLocally } from './local-job.ts';
import { hasStack, readDeployment, type StackFlags } from './stack.ts';

const UNIT_NAMES: Readonly<Record<keyof Usage, string>> = {
  gbSeconds: 'Lambda GB-seconds',
  invocations: 'Lambda calls',
  s3Writes: 'S3 writes',
  s3Reads: 'S3 reads',
  writeUnits: 'DynamoDB write units',
  readUnits: 'DynamoDB read units',
  transitions: 'state transitions',
};

const roughly = (value: number): string => Math.round(value).toLocaleString('en-US', { maximumSignificantDigits: 2 });

export const summarise = ({ usd, minutes }: Estimate): string =>
  `About ${formatUsd(usd)} and ${Math.ceil(minutes)} min`;

function describe(found: Estimate, { prices, maxConcurrency }: Capacity): string[] {
  const { usage, workload, memoryMb, cleanUpUsd } = found;
  const { users, ties, posts, shards } = workload;
  return [
    `${summarise(found)}, then ${formatUsd(cleanUpUsd)} when a later run replaces it. Storage and lookups are extra.`,
    `Roughly ${roughly(users)} users, ${roughly(ties)} ties and ${roughly(posts)} posts.`,
    `Shards: ${shards}. Functions at once: up to ${maxConcurrency}, each needing about ${memoryMb} MB.`,
    ...UNITS.map(
      (unit) =>
        `${roughly(usage[unit]).padStart(12)} ${UNIT_NAMES[unit].padEnd(21)} ${formatUsd(usage[unit] * prices[unit])}`,
    ),
  ];
}

export async function estimate(request: JobFile, flags: StackFlags): Promise<void> {
  const capacity = hasStack(flags) ? readDeployment(flags) : DEFAULT_CAPACITY;
  const found = await estimateJob(await resolveLocally(request), openFile, capacity);
  printLine(flags.json ? JSON.stringify(found) : describe(found, capacity).join('\n'));
  checkEstimate(found, request.maxCostUsd, capacity);
}
