import type { Invocation } from '../../test/cloud/rig/lambda.ts';

/** What the rig saw of one step in one round, or of all the calls between steps. */
export interface StepMeasure {
  readonly step: string;
  readonly host: string;
  readonly round: number;
  readonly parts: number;
  readonly lanes: number;
  readonly seconds: number;
  readonly cpuSeconds: number;
  /** The mean over a lane's parts, in the lane where that is highest. */
  readonly partCpuSeconds: number;
  readonly peakMb: number;
  readonly writes: number;
  readonly reads: number;
  /** Objects that differ only in their last number, as a step's do, of which each function read most. */
  readonly families: readonly { readonly objects: number; readonly reads: number }[];
}

export const BETWEEN_STEPS = '(between steps)';

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function groupBy<T>(values: readonly T[], keyOf: (value: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return [...groups.values()];
}

function measureStep(calls: readonly Invocation[]): StepMeasure {
  const { step = BETWEEN_STEPS, round = 0, parts = 1, laneCount = 1 } = calls[0].event.fanOut ?? {};
  const measured = calls.map((call) => call.measured ?? { seconds: 0, cpuSeconds: 0, peakMb: 0 });
  const requests = calls.flatMap((call) => call.calls);
  const reads = requests.filter(({ action }) => action.startsWith('s3:Get')).map(({ resource }) => resource);
  const families = groupBy(reads, (key) => key.replace(/\d+$/, ''))
    .map((keys) => ({ objects: new Set(keys).size, reads: keys.length }))
    .filter(({ objects, reads }) => objects > 2 && reads >= objects * laneCount);
  const lanes = groupBy(calls, ({ event }) => `${event.part % laneCount}`);
  const laneCpuSeconds = lanes.map((lane) => sum(lane.map((call) => call.measured?.cpuSeconds ?? 0)));
  return {
    step,
    host: calls[0].name,
    round,
    parts,
    lanes: laneCount,
    seconds: sum(measured.map((call) => call.seconds)),
    cpuSeconds: sum(measured.map((call) => call.cpuSeconds)),
    partCpuSeconds:
      Math.max(...laneCpuSeconds) / (step === BETWEEN_STEPS ? calls.length : Math.ceil(parts / laneCount)),
    peakMb: Math.max(...measured.map((call) => call.peakMb)),
    writes: requests.filter(({ action }) => action === 's3:PutObject').length,
    reads: reads.length,
    families,
  };
}

export function measureSteps(invocations: readonly Invocation[]): StepMeasure[] {
  const ofRun = invocations.filter(({ name }) => name !== 'Clean');
  return groupBy(ofRun, ({ event }) => `${event.fanOut?.step} ${event.fanOut?.round}`).map(measureStep);
}
