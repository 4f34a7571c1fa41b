import type { Exchange } from '../../run/exchange.ts';
import { exchange } from '../../run/exchange.ts';
import { joinShards } from '../../run/join.ts';
import { loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { readParts } from '../../run/store.ts';
import type { Adjacency } from '../adjacency.ts';
import {
  cappedDegrees,
  findTriangles,
  markTies,
  partitionLists,
  triangleTiePartitioner,
  upwardTies,
} from '../triangles.ts';
import { loadPaperTies } from './ties.ts';

type Numbers = Exchange<{ values: Int32Array }>;

const LISTS: Numbers = exchange('input', 'triangles/lists');
const PAIRS: Numbers = exchange('input', 'triangles/pairs');
const DEGREES = workingObject<{ degrees: Uint16Array }>('input', 'triangles/degrees');
const UPWARD_TIES = workingObject<Adjacency>('input', 'triangles/upward');
const MARKS = workingObject<{ marks: Uint8Array }>('input', 'triangles/marks');

function send(run: Run, through: Numbers, shard: number, buckets: readonly Int32Array[]): Promise<void> {
  return through.write(
    run,
    shard,
    buckets.map((values) => ({ values })),
  );
}

/** Hands over each writer's bucket as it arrives, so that they are never all in memory. */
async function receive(run: Run, through: Numbers, shard: number, use: (values: Int32Array) => void): Promise<void> {
  const { shards } = await loadCensus(run);
  const read = (writer: number): Promise<{ values: Int32Array }> => through.readBucket(run, writer, shard);
  const BATCH = 16;
  for (let first = 0; first < shards; first += BATCH) {
    const batch = await readParts(Math.min(BATCH, shards - first), (part) => read(first + part));
    for (const { values } of batch) use(values);
  }
}

export const countNeighbours: StepWork = async (run, shard) => {
  await DEGREES.save(run, { degrees: cappedDegrees(await loadPaperTies(run, shard)) }, shard);
  return {};
};

export const orderTies: StepWork = async (run, shard) => {
  const { firstUser } = await loadCensus(run);
  const loadDegrees = async (from: number): Promise<Uint16Array> => (await DEGREES.load(run, from)).degrees;
  const degrees = await run.remember('graph-state', 'degrees', () => joinShards(run, Uint16Array, 1, loadDegrees));
  const upward = upwardTies(await loadPaperTies(run, shard), firstUser[shard], degrees);
  await UPWARD_TIES.save(run, upward, shard);
  await send(run, LISTS, shard, partitionLists(upward, firstUser[shard], firstUser));
  return {};
};

export const joinTriangles: StepWork = async (run, shard) => {
  const { firstUser } = await loadCensus(run);
  const partitioner = triangleTiePartitioner(await UPWARD_TIES.load(run, shard), firstUser[shard], firstUser);
  await receive(run, LISTS, shard, partitioner.search);
  await send(run, PAIRS, shard, partitioner.buckets());
  return {};
};

export const markTriangles: StepWork = async (run, shard) => {
  const [{ firstUser }, ties] = await Promise.all([loadCensus(run), loadPaperTies(run, shard)]);
  const marks = new Uint8Array(ties.neighbours.length);
  await receive(run, PAIRS, shard, (pairs) => markTies(ties, firstUser[shard], pairs, marks));
  await MARKS.save(run, { marks }, shard);
  return { tieEndsInTriangles: marks.reduce((sum, mark) => sum + mark, 0) };
};

/** 1 for each of the shard's ties, as `loadPaperTies` lists them, whose ends have a common neighbour. */
export async function loadTriangleMarks(run: Run, shard: number): Promise<Uint8Array> {
  return (await MARKS.load(run, shard)).marks;
}

/** After `TRIANGLE_STAGES`, visits triangles by their users' run-wide numbers. Over all shards, each comes once. */
export async function visitTriangles(
  run: Run,
  shard: number,
  visit: (a: number, b: number, c: number) => void,
): Promise<void> {
  const [{ firstUser }, upward] = await Promise.all([loadCensus(run), UPWARD_TIES.load(run, shard)]);
  await receive(run, LISTS, shard, (lists) =>
    findTriangles(upward, firstUser[shard], lists, (low, middle, top) => visit(lists[low], lists[middle], lists[top])),
  );
}
