import { ESTIMATES, loadCensus, loadSeeds, PREDICTIONS, USERS } from '../../run/load.ts';
import { scopedKey } from '../../run/objects.ts';
import { type Predictions, type Seeds, SOURCE } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { FEATURE_COUNT } from '../features.ts';
import { Neighbourhood } from '../neighbourhood.ts';
import { propagateRound, type RoundResult } from '../propagate.ts';
import { FLAG, labelOf, labelsOf, SHADOW } from '../round-state.ts';
import { loadRoundState, SHARD_STATES } from './labels.ts';
import { graphRounds } from './rounds.ts';
import { loadRule } from './rule.ts';
import { loadPaperTies } from './ties.ts';
import { loadTriangleMarks } from './triangles.ts';

/** After the last round, only held-out seeds have shadow entries. */
function predictionsOf({ shadows, features }: RoundResult, seeds: Seeds, firstUser: number): Predictions {
  const placed: { user: number; label: number }[] = [];
  for (let entry = 0; entry < shadows.length; entry += SHADOW.groups + seeds.heldOutGroupCount) {
    const label = shadows[entry + SHADOW.groups + shadows[entry + SHADOW.heldOutGroup]];
    if (label >= 0) placed.push({ user: shadows[entry + SHADOW.user], label });
  }
  const rowOf = (user: number): Float32Array =>
    features.subarray((user - firstUser) * FEATURE_COUNT, (user - firstUser + 1) * FEATURE_COUNT);
  return {
    users: Int32Array.from(placed, ({ user }) => user),
    lat: Float64Array.from(placed, ({ label }) => seeds.lat[label]),
    lon: Float64Array.from(placed, ({ label }) => seeds.lon[label]),
    features: Float32Array.from(placed.flatMap(({ user }) => [...rowOf(user)])),
    featureCount: FEATURE_COUNT,
  };
}

function countLabels(words: Int32Array): { located: number; changed: number } {
  let located = 0;
  let changed = 0;
  for (let row = 0; row < words.length; row++) {
    if (labelOf(words[row]) >= 0) located++;
    if (words[row] & FLAG.changed) changed++;
  }
  return { located, changed };
}

/** A process keeps one neighbourhood for the trial, so it takes in the seeds once and the labels once a round. */
function loadNeighbourhood(run: Run): Promise<Neighbourhood> {
  return run.remember('neighbourhood', scopedKey(run, 'trial'), async () => new Neighbourhood(await loadRule(run)));
}

/** One round of one shard. The last round also leaves the method's estimates. */
export const propagate: StepWork = async (run, shard) => {
  const { round } = run;
  const [census, seeds, { hashes }, around, ties, preferred] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    USERS.load(run, shard),
    loadNeighbourhood(run),
    loadPaperTies(run, shard),
    run.trial.method === 'triangle' ? loadTriangleMarks(run, shard) : undefined,
  ]);
  const firstRounds =
    round > 1 ? (await SHARD_STATES.load(run, round - 1, shard)).firstRounds : new Uint8Array(hashes.length);
  const firstUser = census.firstUser[shard];
  const roundsLeft = graphRounds(run) - round;
  // This comes after every other read, so that a part that failed leaves nothing under way that could change it.
  if (!around.knows(round - 1)) around.learn(round - 1, await loadRoundState(run, round - 1));
  around.enter(ties, preferred);
  const result = propagateRound({
    around,
    firstUser,
    hashes,
    groupCount: seeds.heldOutGroupCount,
    round,
    roundsLeft,
    firstRounds,
  });
  await SHARD_STATES.save(run, { words: result.words, shadows: result.shadows, firstRounds }, round, shard);
  if (roundsLeft === 0) {
    const points = labelsOf(result.words);
    const estimates = {
      points,
      extraLat: new Float64Array(0),
      extraLon: new Float64Array(0),
      sources: new Uint8Array(hashes.length).map((_, row) => (points[row] < 0 ? 0 : SOURCE.ties)),
      support: result.support,
      rounds: firstRounds,
      features: result.features,
      featureCount: FEATURE_COUNT,
    };
    await ESTIMATES.save(run, estimates, shard);
    await PREDICTIONS.save(run, predictionsOf(result, seeds, firstUser), shard);
  }
  return countLabels(result.words);
};
