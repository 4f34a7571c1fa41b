import type { Cloud } from '../aws/connect.ts';
import { SHIFT_SECONDS } from '../deployment.ts';
import { readRun, refuseEnded } from '../stores/runs.ts';
import { type LambdaContext, startMeter } from './meter.ts';
import { type FanOut, type LaneState, TRANSITIONS } from './state.ts';

/** Does a lane's parts for one shift, and says where to go on. */
export async function workLane(
  cloud: Cloud,
  context: LambdaContext,
  { fanOut, part: first }: LaneState,
  prepare: (cloud: Cloud, fanOut: FanOut) => Promise<(part: number) => Promise<void>>,
): Promise<LaneState> {
  const charge = startMeter(cloud, context);
  const shiftEndMs = performance.now() + SHIFT_SECONDS * 1000;
  let part = first;
  try {
    refuseEnded(await readRun(cloud, fanOut));
    const doPart = await prepare(cloud, fanOut);
    do {
      await doPart(part);
      part += fanOut.laneCount;
    } while (part < fanOut.parts && performance.now() < shiftEndMs);
    return { fanOut, part };
  } finally {
    const transitions = TRANSITIONS.shift + (part >= fanOut.parts ? TRANSITIONS.lane : 0);
    await charge(fanOut, { transitions, partsDone: (part - first) / fanOut.laneCount });
  }
}
