import { connectFromEnvironment } from '../aws/connect.ts';
import { workLane } from '../run/lane.ts';
import type { LambdaContext } from '../run/meter.ts';
import type { LaneState } from '../run/state.ts';
import { stepParts } from '../run/step-parts.ts';
import { clearScratch } from '../stores/s3-store.ts';

const cloud = connectFromEnvironment();
await clearScratch();

export const handler = (lane: LaneState, context: LambdaContext): Promise<LaneState> =>
  workLane(cloud, context, lane, stepParts);
