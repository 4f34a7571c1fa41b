import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import tar from 'tar-stream';
import { afterEach, expect, test, vi } from 'vitest';
import { checkEstimate, estimateWorkload } from '../../functions/cost/estimate.ts';
import { usageOf } from '../../functions/cost/prices.ts';
import { sampleWorkload } from '../../functions/cost/workload.ts';
import { DEFAULT_CAPACITY } from '../../functions/deployment.ts';
import { BEFORE_FIRST_STAGE, nextTurn } from '../../functions/run/cursor.ts';
import { describeFailure } from '../../functions/run/failure.ts';
import { resolveJobFile } from '../../functions/run/job-file.ts';
import { jobFileSchema } from '../../functions/run/job-schema.ts';
import { workLane } from '../../functions/run/lane.ts';
import { objectionTo } from '../../functions/run/verdict.ts';
import { findAmong } from '../../functions/stores/uploads.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { METHODS } from '../../shared/run/methods.ts';
import { optionsSchema } from '../../shared/run/options.ts';
import { shardsFor } from '../../shared/run/sizing.ts';
import { zipOf } from '../input/packed.ts';

afterEach(() => vi.useRealTimers());

test('the cursor meets the steps that have parts in the order of two nested loops', async () => {
  const parts = fc.array(fc.nat(2), { minLength: 4, maxLength: 4 });
  const shapes = fc.array(fc.oneof(parts, fc.record({ rounds: fc.nat(3), steps: fc.array(parts, { maxLength: 3 }) })));
  const stepOf = (name, partsByRound) => ({ name, parts: ({ round }) => partsByRound[round] });
  const walksInOrder = fc.asyncProperty(shapes, async (shape) => {
    const stages = shape.map((stage, at) =>
      Array.isArray(stage)
        ? stepOf(`${at}`, stage)
        : { rounds: () => stage.rounds, steps: stage.steps.map((step, index) => stepOf(`${at}.${index}`, step)) },
    );
    const expected = [];
    for (const stage of stages) {
      const rounds = stage.steps ? Array.from({ length: stage.rounds() }, (_, round) => round + 1) : [0];
      for (const round of rounds)
        for (const step of stage.steps ?? [stage]) expected.push([step.name, round, step.parts({ round })]);
    }
    const met = [];
    const after = (cursor) => nextTurn(stages, cursor, (round) => ({ round }));
    for (let turn = await after(BEFORE_FIRST_STAGE); turn; turn = await after(turn.cursor))
      met.push([turn.step.name, turn.round, turn.parts]);
    expect(met).toEqual(expected.filter(([, , count]) => count > 0));
  });
  await fc.assert(walksInOrder, { seed: 1 });
});

test('a lane takes no new part after its shift, and its next call goes on from there', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const cloud = {
    takeUsage: () => usageOf(() => 0),
    dynamo: { send: async () => ({ Item: { stage: { S: 'running' } } }) },
  };
  const shifts = [];
  let lane = { fanOut: { parts: 14, laneCount: 3 }, part: 1 };
  while (lane.part < 14) {
    shifts.push([]);
    lane = await workLane(cloud, { memoryLimitInMB: '1024' }, lane, async () => async (part) => {
      shifts.at(-1).push(part);
      vi.advanceTimersByTime(25_000);
    });
  }
  expect(shifts).toEqual([
    [1, 4, 7],
    [10, 13],
  ]);
});

test('a file cut short holds a run back even though the share of users located is the same', () => {
  const published = { run: 'a', rank: '1', located: 1000, coverage: 0.9 };
  const stageOf = (located) => objectionTo({ ...published, run: 'b', rank: '2', located }, published, false)?.stage;
  expect([499, 500].map(stageOf)).toEqual(['held', undefined]);
});

test("a failure's message is the same from Lambda's JSON and from plain text, and says what to do", () => {
  const message = 'a.csv, line 3: expected a number.';
  for (const Cause of [message, JSON.stringify({ errorType: 'UserError', errorMessage: message })]) {
    expect(describeFailure({ Error: 'UserError', Cause }, 'here')).toBe(message);
  }
  expect(describeFailure({ Error: 'Sandbox.Timedout' }, 'here')).toMatch(/here: a part took over 900 s: raise/);
  expect(describeFailure({ Error: 'Lambda.TooManyRequestsException' }, 'here')).toMatch(
    /lower the stack's maxConcurrency/,
  );
  expect(describeFailure({ Error: 'TypeError', Cause: 'x is y' }, 'here')).toMatch(/TypeError: x is y.*log group/);
});

test('a job names keys, folders and prefixes, and reads each file of its inbox once', async () => {
  const names = ['job.json', 'ties/1.csv', 'ties/.tmp', 'ties-old/1.csv', 'day-1.csv', 'day-2.csv', 'inbox/a.csv'];
  const find = findAmong(names.map((name) => ({ name, location: name, bytes: 1, version: '1' })));
  const inputsOf = async (job) =>
    (await resolveJobFile(jobFileSchema.parse(job), find)).inputs.map(({ kind, name }) => `${kind} ${name}`);
  expect(await inputsOf({ edges: 'ties', seeds: 'day-*' })).toEqual([
    'posts inbox/a.csv',
    'edges ties/1.csv',
    'seeds day-1.csv',
    'seeds day-2.csv',
  ]);
  expect(await inputsOf({ posts: 'sky=inbox/' })).toEqual(['posts inbox/a.csv']);
});

function tarOf(files) {
  const archive = tar.pack();
  for (const [name, content] of Object.entries(files)) archive.entry({ name }, content);
  archive.finalize();
  return buffer(archive);
}

function workloadOf(files) {
  const inputs = Object.entries(files).map(([name, { length }]) => ({ name, kind: 'edges', bytes: length }));
  return sampleWorkload({ inputs, options: {} }, async function* ({ name }, { start, end }) {
    yield files[name].subarray(start, end);
  });
}

const world = generateWorld({ users: 8000, posts: 0 });

test.each([
  ['plain', (text) => Buffer.from(text)],
  ['gzip', gzipSync],
  ['zip', (text) => zipOf({ 'README.txt': 'Ties', 'edges.tsv': text })],
  ['zip of gzip', (text) => zipOf({ 'edges.tsv.gz': gzipSync(text) })],
  ['tar of gzip', (text) => tarOf({ 'README.txt': 'Ties', 'edges.tsv.gz': gzipSync(text) })],
  ['gzip of tar', async (text) => gzipSync(await tarOf({ 'edges.tsv': text }))],
])('a sample of a %s file tells its ties and its text to within 15 percent', async (_, store) => {
  const { ties, textBytes } = await workloadOf({ edges: await store(world.files['edges.tsv']) });
  expect(Math.abs(ties / world.edges.length - 1)).toBeLessThan(0.15);
  expect(Math.abs(textBytes / world.files['edges.tsv'].length - 1)).toBeLessThan(0.15);
});

test('a bzip2 file counts for what it holds, though a plain file beside it is larger, and a damaged one is guessed', async () => {
  // 20,000 rows of "ann,bob", compressed by libbzip2.
  const packed = Buffer.from(
    'QlpoOTFBWSZTWVAdDZAAdS/RAAAQAAQwAaAAcDAApUMngQqMBCo6CFRoIVGAhUeBCo0EKjQQqPi7kinChIKA6GyA',
    'base64',
  );
  const { ties } = await workloadOf({ 'a.csv.bz2': packed, 'b.csv': Buffer.from('ann,bob\n'.repeat(100)) });
  expect(ties).toBeCloseTo(20_100);
  for (const bytes of [packed, zipOf({ 'a.csv': 'ann,bob\n' })])
    expect((await workloadOf({ cut: bytes.subarray(0, 40) })).textBytes).toBe(160);
});

const jobOf = (method) => ({ inputs: [{ kind: 'edges', bytes: 1 }], options: optionsSchema.parse({ method }) });
const sized = (users, postsPerUser) => {
  const textBytes = users * (95 + 110 * postsPerUser);
  const sizes = {
    textBytes,
    keptBytes: textBytes,
    postBytes: users * 110 * postsPerUser,
    pieces: Math.ceil(textBytes / 2 ** 25),
    shards: shardsFor(textBytes),
  };
  return { ...sizes, users, ties: 5.3 * users, posts: postsPerUser * users, homes: 0.0534 * users };
};

test("the estimate counts the calls of each method's own steps and rounds", async () => {
  const callsOf = async (method, rounds) => {
    const job = { ...jobOf(method), options: optionsSchema.parse({ method, rounds }) };
    return (await estimateWorkload(job, sized(1e3, 9), DEFAULT_CAPACITY)).usage.invocations;
  };
  for (const method of METHODS) expect(await callsOf(method)).toBeGreaterThan(20);
  // On one shard, a step is one call and the call that comes before it. Finding triangles takes four steps.
  expect((await callsOf('median', 8)) - (await callsOf('median', 4))).toBeCloseTo(2 * 4, 0);
  expect((await callsOf('triangle', 4)) - (await callsOf('median', 4))).toBeCloseTo(2 * 4, 0);
});

test('fusion on 47.7M users with nine posts each is planned within the default memory, for under $5', async () => {
  const estimate = await estimateWorkload(jobOf('fusion'), sized(47.7e6, 9), DEFAULT_CAPACITY);
  expect(() => checkEstimate(estimate, 5, DEFAULT_CAPACITY)).not.toThrow();
});

test('a job that would not fit in a function is refused', async () => {
  const estimate = await estimateWorkload(jobOf('median'), sized(1e9, 0), DEFAULT_CAPACITY);
  expect(() => checkEstimate(estimate, 1000, DEFAULT_CAPACITY)).toThrow(
    /needs about \d+ MB in a function, and the stack's have 3008/,
  );
});
