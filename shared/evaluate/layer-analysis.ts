import { loadLocated } from '../output/steps/located.ts';
import { LOCATE } from '../pipeline/stages.ts';
import { localityAt } from '../places/locality.ts';
import type { Driver } from '../run/driver.ts';
import { GRAPH, loadCensus } from '../run/load.ts';
import type { Method } from '../run/methods.ts';
import { hideUsers, loadHomes } from '../run/visible.ts';
import { pearson } from '../stats/descriptive.ts';
import type { LayerAnalysis } from './evaluation.ts';
import type { KnownHomes } from './known-homes.ts';
import type { Layers } from './layers.ts';
import { accuracyOf } from './metrics/accuracy.ts';
import { MIN_GROUP, OTHER } from './metrics/breakdown.ts';
import { errorKm } from './metrics/error.ts';
import { eachInShard } from './subjects.ts';

type JoiningCounts = Map<string, { joining: number; located: number }>;

function compareCountries(tally: JoiningCounts): Pick<LayerAnalysis, 'joining' | 'located' | 'pearson' | 'countries'> {
  const all = [...tally.values()];
  const total = (side: 'joining' | 'located'): number => all.reduce((sum, counts) => sum + counts[side], 0);
  const [joining, located] = [total('joining'), total('located')];
  const shown: JoiningCounts = new Map();
  for (const [name, counts] of [...tally].sort(([a, x], [b, y]) => y.located - x.located || (a < b ? -1 : 1))) {
    const country = name !== '' && counts.joining >= MIN_GROUP && counts.located >= MIN_GROUP ? name : OTHER;
    const before = shown.get(country) ?? { joining: 0, located: 0 };
    shown.set(country, { joining: before.joining + counts.joining, located: before.located + counts.located });
  }
  return {
    joining,
    located,
    pearson: pearson(
      all.map((counts) => counts.joining),
      all.map((counts) => counts.located),
    ),
    countries: [...shown].map(([country, counts]) => ({
      country,
      joining: counts.joining / Math.max(1, joining),
      located: counts.located / Math.max(1, located),
    })),
  };
}

/** What every layer's experiment shares. */
export interface LayerExperiment {
  readonly layers: Layers;
  readonly method: Method;
  readonly truth: KnownHomes;
}

/**
 * Jurgens' cross-platform experiment: hides everyone who is on this layer alone, so that locations can reach them only
 * through people who are on another layer too. Undefined if that leaves no seed.
 */
export async function analyseLayer(
  driver: Driver,
  layer: string,
  { layers, method, truth }: LayerExperiment,
): Promise<LayerAnalysis | undefined> {
  const run = driver.view({ method, fold: `without-${layer}` });
  const census = await loadCensus(run);
  const isOwn = (user: number): boolean => layers.of(user).length === 1 && layers.of(user)[0] === layer;
  const everyone = new Int32Array(census.users).map((_, user) => user);
  await hideUsers(run, everyone.filter(isOwn));
  let seeds = 0;
  for (let shard = 0; shard < census.shards; shard++) seeds += (await loadHomes(run, shard)).rows.length;
  if (seeds === 0) return undefined;
  await driver.walk(LOCATE, run.trial);

  const tally: JoiningCounts = new Map();
  const errors = new Float64Array(truth.users.length);
  let scored = 0;
  for (let shard = 0; shard < census.shards; shard++) {
    const [{ lat, lon }, { offsets }] = await Promise.all([loadLocated(run, shard), GRAPH.load(run, shard)]);
    for (let row = 0; row < lat.length; row++) {
      const on = layers.of(census.firstUser[shard] + row);
      if (Number.isNaN(lat[row]) || !on.includes(layer)) continue;
      const { country } = localityAt(lat[row], lon[row]);
      const counts = tally.get(country) ?? { joining: 0, located: 0 };
      counts[on.length > 1 ? 'joining' : 'located']++;
      tally.set(country, counts);
    }
    eachInShard(truth.users, census, shard, (home, row) => {
      if (!isOwn(truth.users[home]) || offsets[row + 1] === offsets[row]) return;
      errors[scored++] = errorKm(truth.lat[home], truth.lon[home], lat[row], lon[row]);
    });
  }
  const accuracy = scored < MIN_GROUP ? null : accuracyOf(errors.subarray(0, scored));
  const countries = compareCountries(tally);
  return countries.joining < MIN_GROUP ? undefined : { layer, method, accuracy, ...countries };
}
