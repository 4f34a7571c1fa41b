import { joinShards } from '../../run/join.ts';
import { GRAPH, loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { countCommonFriends, sketchFriends } from '../evidence/common-friends.ts';
import { createScratch, type Scratch } from '../evidence/scratch.ts';

/** The slot for the one array with a value for each user of the run, so that a process never holds two. */
export const PER_USER_SLOT = 'fusion-per-user';
/** That array lies in the kernels' memory. Learning holds one for each inner fold. */
export const perUserRoom = (fold: number): string => `users in fold ${fold}`;

export const loadScratch = (run: Run): Promise<Scratch> =>
  run.remember('fusion-scratch', '', async () => createScratch());

const SKETCHES = workingObject<{ sketches: Uint16Array }>('input', 'friend-sketches');
export const COMMON_FRIENDS = workingObject<{ common: Uint8Array }>('input', 'common-friends');

/** In 16-bit values a user. Only the largest runs need to keep to 16 bytes. */
async function sketchWidth(run: Run): Promise<number> {
  const { users } = await loadCensus(run);
  return users <= 250_000 ? 64 : users <= 8_000_000 ? 16 : 8;
}

export const sketch: StepWork = async (run, shard) => {
  const sketches = sketchFriends(await GRAPH.load(run, shard), await sketchWidth(run));
  await SKETCHES.save(run, { sketches }, shard);
  return {};
};

export const countCommon: StepWork = async (run, shard) => {
  const width = await sketchWidth(run);
  const loadSketches = async (other: number): Promise<Uint16Array> => (await SKETCHES.load(run, other)).sketches;
  const [scratch, { users }] = await Promise.all([loadScratch(run), loadCensus(run)]);
  const sketches = await run.remember(PER_USER_SLOT, 'sketches', () => {
    const { buffer, byteOffset } = scratch.room(perUserRoom(0), (users * width) / 2);
    return joinShards(run, Uint16Array, width, loadSketches, new Uint16Array(buffer, byteOffset, users * width));
  });
  const common = countCommonFriends(scratch, await GRAPH.load(run, shard), sketches, width);
  await COMMON_FRIENDS.save(run, { common }, shard);
  return {};
};
