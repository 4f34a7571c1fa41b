import { type Estimate, estimateWorkload } from '../../functions/cost/estimate.ts';
import type { Measured } from '../../functions/cost/model.ts';
import { formatUsd, priceUsd, UNITS, type Usage } from '../../functions/cost/prices.ts';
import type { Workload } from '../../functions/cost/workload.ts';
import { type Capacity, DEFAULT_CAPACITY, FUNCTION_SECONDS } from '../../functions/deployment.ts';
import type { InputFile, Job } from '../../shared/run/job.ts';
import { pieceBytesFor, shardsFor } from '../../shared/run/sizing.ts';
import { BETWEEN_STEPS, type StepMeasure, sum } from './measure.ts';

const JURGENS = { users: 47.7e6, ties: 254e6 };

const POSTS_PER_USER = 9;

const rounded = (value: number): number => Number(value.toPrecision(3));

export function printSteps(steps: readonly StepMeasure[]): void {
  const rows = steps.map(({ step, round, host, parts, seconds, cpuSeconds, peakMb, reads, writes }) => [
    round > 0 ? `${step} ${round}` : step,
    {
      function: host,
      parts,
      seconds: rounded(seconds),
      'CPU s': rounded(cpuSeconds),
      'peak MB': Math.ceil(peakMb),
      reads,
      writes,
    },
  ]);
  console.table(Object.fromEntries(rows));
}

export function printCosts(
  metered: Usage,
  estimate: Estimate,
  steps: readonly StepMeasure[],
  { prices }: Capacity,
): void {
  const rows = UNITS.map((unit) => [
    unit,
    { metered: rounded(metered[unit]), estimated: rounded(estimate.usage[unit]) },
  ]);
  console.table(Object.fromEntries(rows));
  const usd = priceUsd(metered, prices);
  const busy = sum(steps.map((step) => step.cpuSeconds)) / sum(steps.map((step) => step.seconds));
  console.log(
    `Metered ${formatUsd(usd)}, estimated ${formatUsd(estimate.usd)}: a ratio of ${rounded(estimate.usd / usd)}.`,
  );
  // On a busy machine the functions mostly wait for a processor, which on Lambda they would not.
  const unwaitingUsd = priceUsd({ ...metered, gbSeconds: metered.gbSeconds * busy }, prices);
  console.log(
    `The functions had a processor for ${Math.round(100 * busy)}% of their time. Counting only that, the ratio is ${rounded(estimate.usd / unwaitingUsd)}.`,
  );
  console.log(
    `Peak memory ${Math.ceil(Math.max(...steps.map((step) => step.peakMb)))} MB, planned ${estimate.memoryMb} MB.`,
  );
}

/** The same world at Jurgens' size, with nine posts a user if it has any. Its ids have more digits. */
function atFullScale(job: Job, workload: Workload): Workload {
  const homes = (workload.homes * JURGENS.users) / workload.users;
  const posts = workload.posts > 0 ? POSTS_PER_USER * JURGENS.users : 0;
  const growthOf = ({ kind }: InputFile): number =>
    kind === 'posts'
      ? posts / workload.posts
      : (JURGENS.ties / workload.ties) * (Math.log(JURGENS.users) / Math.log(workload.users));
  const textBytes = sum(job.inputs.map((file) => file.bytes * growthOf(file)));
  const postBytes = (workload.postBytes * posts) / Math.max(1, workload.posts);
  const pieces = Math.ceil(textBytes / pieceBytesFor({ inputs: [{ bytes: textBytes }] } as unknown as Job));
  return { ...workload, ...JURGENS, posts, homes, textBytes, postBytes, pieces, shards: shardsFor(textBytes) };
}

/** Requests follow the fitted model at the larger plan. Processor time and pages grow in proportion to the ties. */
export async function printExtrapolation(
  steps: readonly StepMeasure[],
  job: Job,
  workload: Workload,
  model: Measured,
): Promise<void> {
  const large = atFullScale(job, workload);
  const { usd, cleanUpUsd, minutes, memoryMb, usage, stepUsd } = await estimateWorkload(
    job,
    large,
    DEFAULT_CAPACITY,
    model,
  );
  const partSeconds = (step: StepMeasure): number => {
    const parts =
      step.parts === 1 || step.step === 'split' ? step.parts : step.step === 'read' ? large.pieces : large.shards;
    return (step.partCpuSeconds * (large.ties / workload.ties) * step.parts) / parts;
  };
  const [slowest] = steps.filter(({ step }) => step !== BETWEEN_STEPS).sort((a, b) => partSeconds(b) - partSeconds(a));
  const shares = UNITS.map((unit) => `${unit} ${formatUsd(usage[unit] * DEFAULT_CAPACITY.prices[unit])}`);
  const dearest = Object.entries(stepUsd)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 8);
  console.log(`Extrapolated to 47.7M users, 254M ties and ${Math.round(large.posts / 1e6)}M posts (${large.shards} shards, ${large.pieces} pieces, the default stack):
  ${formatUsd(usd)}, and ${formatUsd(cleanUpUsd)} to delete its pages later; ${Math.ceil(minutes)} minutes
  ${shares.join(', ')}
  dearest steps: ${dearest.map(([step, dollars]) => `${step} ${formatUsd(dollars)}`).join(', ')}
  slowest part: ${slowest.step}, ${Math.ceil(partSeconds(slowest))} s of processor time, of Lambda's ${FUNCTION_SECONDS} s
  memory by the planner's formula: ${memoryMb} MB, of the default ${DEFAULT_CAPACITY.memoryMb} MB`);
}
