import { UserError } from '../../errors.ts';
import { ESTIMATES, loadCensus, loadSeeds, PREDICTIONS, USERS } from '../../run/load.ts';
import { type Estimates, type Predictions, SOURCE } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { DEGREES, FEATURES, GLOBE, MassPool, type WordEstimate } from '../centres.ts';
import { cityChooser } from '../cheng.ts';
import { poolFriendsWords, poolOwnWords } from '../friends.ts';
import { loadClueReader } from './clues.ts';
import { loadFriends, loadUserMasses } from './friends.ts';
import { seedsBetween } from './gather.ts';
import { hasText } from './load.ts';

/** Places a row by what was learnt without a held-out group, or from all seeds if the group is -1. */
type Locator = (row: number, group: number) => WordEstimate | undefined;

async function byOwnWords(run: Run, shard: number): Promise<Locator> {
  const readClues = await loadClueReader(run, shard);
  if (run.trial.method === 'cheng') {
    const { loadTowns } = await import('../../places/towns.ts');
    const [chooseCity, { hashes }] = [cityChooser(readClues, loadTowns()), await USERS.load(run, shard)];
    return (row, group) => chooseCity(row, group, hashes[row]);
  }
  const [pool, space] = [new MassPool(), run.trial.method === 'unprojected' ? DEGREES : GLOBE];
  return (row, group) => {
    poolOwnWords(pool, readClues, row, group);
    return pool.estimate(space, false);
  };
}

async function byFriendsWords(run: Run, shard: number): Promise<Locator> {
  const [pool, masses, friends] = [new MassPool(), await loadUserMasses(run), await loadFriends(run, shard)];
  return (row, group) => {
    poolFriendsWords(pool, masses, friends, row, group);
    return pool.estimate(GLOBE, true);
  };
}

export async function locateByWords(run: Run, shard: number): Promise<Counts> {
  const { method } = run.trial;
  if (!(await hasText(run))) throw new UserError(`The method ${method} needs posts with text, and the input has none.`);
  const byOwn = method === 'friends-words-alone' ? undefined : await byOwnWords(run, shard);
  const usesFriends = method === 'friend-words' || method === 'friends-words-alone';
  const byFriends = usesFriends ? await byFriendsWords(run, shard) : undefined;

  const [first, end] = (await loadCensus(run)).firstUser.slice(shard);
  const seeds = await loadSeeds(run);
  const rows = end - first;
  const estimates: Estimates = {
    points: new Int32Array(rows).fill(-1),
    extraLat: new Float64Array(rows),
    extraLon: new Float64Array(rows),
    sources: new Uint8Array(rows),
    support: new Uint32Array(rows),
    rounds: new Uint8Array(rows),
    features: new Float32Array(rows * FEATURES),
    featureCount: FEATURES,
  };
  const isSeed = new Uint8Array(rows);
  const heldOut: (WordEstimate & { user: number })[] = [];
  for (const { row, group } of seedsBetween(seeds, first, end)) {
    isSeed[row] = 1;
    const estimate = group < 0 ? undefined : (byOwn?.(row, group) ?? byFriends?.(row, group));
    if (estimate) heldOut.push({ ...estimate, user: first + row });
  }
  let located = 0;
  for (let row = 0; row < rows; row++) {
    if (isSeed[row]) continue;
    const own = byOwn?.(row, -1);
    const estimate = own ?? byFriends?.(row, -1);
    if (estimate === undefined) continue;
    estimates.extraLat[located] = estimate.lat;
    estimates.extraLon[located] = estimate.lon;
    estimates.points[row] = seeds.lat.length + located++;
    estimates.sources[row] = own ? SOURCE.words : SOURCE['friend-words'];
    estimates.support[row] = estimate.support;
    estimates.features.set(estimate.features, row * FEATURES);
  }
  const predictions: Predictions = {
    users: Int32Array.from(heldOut, ({ user }) => user),
    lat: Float64Array.from(heldOut, ({ lat }) => lat),
    lon: Float64Array.from(heldOut, ({ lon }) => lon),
    features: new Float32Array(heldOut.flatMap(({ features }) => features)),
    featureCount: FEATURES,
  };
  const extra = {
    extraLat: estimates.extraLat.subarray(0, located),
    extraLon: estimates.extraLon.subarray(0, located),
  };
  await ESTIMATES.save(run, { ...estimates, ...extra }, shard);
  await PREDICTIONS.save(run, predictions, shard);
  return { located, heldOut: heldOut.length };
}
