import { expect, test } from 'vitest';
import { passSettled } from '../../shared/fusion/apply/settled.ts';
import { NO_EVIDENCE, UNLABELLED } from '../../shared/fusion/evidence/evidence.ts';
import { labelShareOf, MESSAGE, MODES, packMode, plantSeed, TRAIT } from '../../shared/fusion/evidence/messages.ts';
import { MOST_CANDIDATES, MOST_COMPONENTS } from '../../shared/fusion/evidence/scratch.ts';
import {
  FIRST_MENTION,
  MOST_MENTIONS,
  MOST_OF_A_FACTOR,
  MOST_SENSES,
} from '../../shared/fusion/evidence/settle-names.ts';
import { MOST_REGIONS } from '../../shared/fusion/prior/regions.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { inferInMemory } from '../support/memory-driver.ts';

test('only those with something new to say are worked out again', () => {
  const [seed, silentLeaf, sure, unsure, sureButHeldOut, guesser] = [0, 1, 2, 3, 4, 5];
  const friends = [[1, 2, 3, 4, 5], [0], [0, 3], [0, 2], [0, 5], [0, 4]];
  const evidence = {
    ...NO_EVIDENCE,
    offsets: Uint32Array.of(0, 5, 6, 8, 10, 12, 14),
    neighbours: Int32Array.from(friends.flat()),
    labelFolds: Int8Array.from(friends, (_, row) => (row === sureButHeldOut ? 0 : UNLABELLED)),
  };
  const [messages, next] = [new Int32Array(6 * MESSAGE), new Int32Array(6 * MESSAGE)];
  plantSeed(messages, seed, 7);
  for (const row of [sure, unsure, sureButHeldOut, guesser]) {
    messages[row * MESSAGE] = packMode(9, row === unsure ? 0.3 : 0.9);
    messages[row * MESSAGE + MODES] = Number(row !== guesser) << TRAIT.isReporter;
  }
  expect([...passSettled({ evidence, messages, fold: 1 }, 0, next)]).toEqual([seed, unsure, sureButHeldOut, guesser]);
  expect([next[silentLeaf * MESSAGE], next[sure * MESSAGE]]).toEqual([0, packMode(9, 0.9)]);
  // A seed's own share is 0.35, and each user passes on 0.65 of their friends' mean.
  expect(labelShareOf(next[silentLeaf * MESSAGE + MODES])).toBeCloseTo(0.65 * 0.35, 1);
  expect(labelShareOf(next[sure * MESSAGE + MODES])).toBeCloseTo((0.65 * 0.35) / 2, 1);
});

test("the kernels, which check no bounds, have room for one user's most candidates, regions and reports", () => {
  const reports = FIRST_MENTION * MOST_OF_A_FACTOR + MOST_MENTIONS * MOST_SENSES;
  expect(MOST_CANDIDATES + MOST_REGIONS + 2 * reports).toBeLessThanOrEqual(MOST_COMPONENTS);
});

test('a run that is rich in anchors has one fold, and its radius holds about two users in three', async () => {
  const { files, truth } = generateWorld({
    users: 30_000,
    country: 'US',
    seedShare: 0.004,
    profileShare: 0.8,
    posts: 0,
  });
  const { rows, record } = await inferInMemory({
    edges: files['edges.tsv'],
    seeds: files['seeds.tsv'],
    profiles: files['profiles.tsv'],
  });
  expect(record.steps.find(({ step }) => step === 'fusion-labels').counts.innerFolds).toBe(1);
  const byTies = truth.map((home) => [home, rows.get(home.userId)]).filter(([, row]) => row?.source === 'ties');
  const inside = mean(
    byTies.map(([home, row]) => Number(sphereKm(home.lat, home.lon, +row.lat, +row.lon) <= +row.radius_km)),
  );
  expect(inside).toBeGreaterThan(0.55);
  expect(inside).toBeLessThan(0.85);
});
