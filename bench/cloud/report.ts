import { type Estimate, estimateWorkload } from '../../functions/cost/estimate.ts';
import type { MethodModel } from '../../functions/cost/model.ts';
import { formatUsd, priceUsd, UNITS, type Usage } from '../../functions/cost/prices.ts';
import type { Workload } from '../../functions/cost/workload.ts';
import { type Capacity, DEFAULT_CAPACITY, FUNCTION_SECONDS } from '../../functions/deployment.ts';
import type { Job } from '../../shared/run/job.ts';
import type { Method } from '../../shared/run/methods.ts';
import { pieceBytesFor, shardsFor } from '../../shared/run/sizing.ts';
import { isSerial } from './fit.ts';
import { BETWEEN_STEPS, type StepMeasure, sum } from './measure.ts';

const JURGENS = { users: 47.7e6, ties: 254e6 };
const LAMBDA_MEMORY_MB = 10_240;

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

/** The same world at Jurgens' size, in which ids have more digits. */
function atFullScale(workload: Workload): Workload {
  const growth = JURGENS.users / workload.users;
  const textBytes =
    ((workload.textBytes * JURGENS.ties) / workload.ties) * (Math.log(JURGENS.users) / Math.log(workload.users));
  const pieces = Math.ceil(textBytes / pieceBytesFor({ inputs: [{ bytes: textBytes }] } as unknown as Job));
  const [posts, homes] = [workload.posts * growth, workload.homes * growth];
  return { ...workload, ...JURGENS, posts, homes, textBytes, pieces, shards: shardsFor(textBytes) };
}

/** Requests follow the fitted model at the larger plan. Processor time and pages grow in proportion to the ties. */
export function printExtrapolation(
  steps: readonly StepMeasure[],
  workload: Workload,
  method: Method,
  model: MethodModel,
): void {
  const large = atFullScale(workload);
  const { usd, cleanUpUsd, minutes, memoryMb, usage } = estimateWorkload(large, { method }, DEFAULT_CAPACITY, model);
  const partSeconds = (step: StepMeasure): number => {
    const parts = isSerial(step) ? step.parts : step.step === 'read' ? large.pieces : large.shards;
    return (step.partCpuSeconds * (large.ties / workload.ties) * step.parts) / parts;
  };
  const [slowest] = steps.filter(({ step }) => step !== BETWEEN_STEPS).sort((a, b) => partSeconds(b) - partSeconds(a));
  const shares = UNITS.map((unit) => `${unit} ${formatUsd(usage[unit] * DEFAULT_CAPACITY.prices[unit])}`);
  console.log(`Extrapolated to 47.7M users and 254M ties (${large.shards} shards, ${large.pieces} pieces, the default stack):
  ${formatUsd(usd)}, and ${formatUsd(cleanUpUsd)} to delete its pages later; ${Math.ceil(minutes)} minutes
  ${shares.join(', ')}
  slowest part: ${slowest.step}, ${Math.ceil(partSeconds(slowest))} s of processor time, of Lambda's ${FUNCTION_SECONDS} s
  memory by the planner's formula: ${memoryMb} MB, of Lambda's ${LAMBDA_MEMORY_MB} MB`);
}
