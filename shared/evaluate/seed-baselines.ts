import { hashFraction, mixHashes } from '../bytes/hash.ts';
import { paperTies } from '../graph/paper-ties.ts';
import { GRAPH, loadCensus, loadSeeds } from '../run/load.ts';
import { nearestSeed } from './metrics/nearest.ts';
import { eachTested, type Marking, markAnswer } from './outcomes.ts';
import type { SeedBaseline } from './settings.ts';

/** An oracle: it needs the true home to tell which neighbour with a visible home is nearest. */
async function markNearestNeighbour(marking: Marking, shard: number): Promise<void> {
  const { run, subjects } = marking;
  const seeds = await loadSeeds(run);
  const ties = paperTies(await GRAPH.load(run, shard), run.job.options.mentions);
  await eachTested(marking, shard, (subject, row) => {
    const point = nearestSeed(ties, row, seeds, subjects.lat[subject], subjects.lon[subject]);
    if (point >= 0) markAnswer(marking, subject, seeds.lat[point], seeds.lon[point]);
  });
}

async function markRandomSeed(marking: Marking, shard: number): Promise<void> {
  const { points, lat, lon } = await loadSeeds(marking.run);
  await eachTested(marking, shard, (subject) => {
    const point =
      points[Math.floor(hashFraction(mixHashes(marking.subjects.hashes[subject], points.length)) * points.length)];
    markAnswer(marking, subject, lat[point], lon[point]);
  });
}

export async function markSeedBaseline(marking: Marking, baseline: SeedBaseline): Promise<void> {
  const mark = baseline === 'nearest-neighbour' ? markNearestNeighbour : markRandomSeed;
  const { shards } = await loadCensus(marking.run);
  for (let shard = 0; shard < shards; shard++) await mark(marking, shard);
}
