import { stepNamed } from '../../shared/pipeline/stages.ts';
import { runPart } from '../../shared/run/parts.ts';
import type { Cloud } from '../aws/connect.ts';
import { openRun } from './pinned-job.ts';
import type { FanOut } from './state.ts';

/** A part is one of the pipeline's own, done just as the command does it. */
export async function stepParts(cloud: Cloud, fanOut: FanOut): Promise<(part: number) => Promise<void>> {
  const run = (await openRun(cloud, fanOut)).inRound(fanOut.round);
  const step = stepNamed(fanOut.step);
  return (part) => runPart(run, step, part);
}
