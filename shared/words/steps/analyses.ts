import { lowerBound } from '../../bytes/search.ts';
import { stringReader } from '../../bytes/string-table.ts';
import type { AlphaAnalysis, LanguageAnalysis } from '../../evaluate/evaluation.ts';
import { geodesicKm } from '../../geo/distance.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { townsNamed } from '../../places/names.ts';
import { loadTowns } from '../../places/towns.ts';
import { loadCensus, loadSeeds, POSTS } from '../../run/load.ts';
import type { Run } from '../../run/step.ts';
import { pearson } from '../../stats/descriptive.ts';
import { compareDistributions, type Distribution, distributionReader, meanCorrelation } from '../language.ts';
import { countLinks } from '../tokenise.ts';
import { loadFriends } from './friends.ts';
import { seedsBetween } from './gather.ts';
import { hasText, loadWordTable, TOKENS } from './load.ts';

// The papers' analyses of words, over a finished trial. They are no steps: `evaluate` calls them in its own thread.

const RANK_GROWTH = 1.1;

/** Ryoo and Moon's curve of α against its rank, over all fitted words. */
export async function alphaByRank(run: Run): Promise<AlphaAnalysis | undefined> {
  const table = await loadWordTable(run);
  if (table === undefined || table.alpha.length === 0) return undefined;
  const falling = table.alpha.slice().sort().reverse();
  const ranks: number[] = [];
  for (let rank = 1; rank < falling.length; rank = Math.ceil(rank * RANK_GROWTH)) ranks.push(rank);
  const by_rank = [...ranks, falling.length].map((rank) => ({ rank, alpha: falling[rank - 1] }));
  return { words: falling.length, local_words: table.localCount, by_rank };
}

/**
 * For each local word that names a town, how far its centre is from that town. Of several namesakes the most populous
 * is meant: taking the nearest would flatter the fit. Towns with no seed in their 1° square are passed over, since
 * nearly every word is the name of some village abroad.
 */
export async function placeWordDistancesKm(run: Run): Promise<Float64Array> {
  const table = await loadWordTable(run);
  if (table === undefined) return new Float64Array(0);
  const [wordAt, towns, seeds] = [stringReader(table), loadTowns(), await loadSeeds(run)];
  const squareOf = (lat: number, lon: number): number => Math.floor(lat) * 1000 + Math.floor(lon);
  const seededSquares = new Set(seeds.lat.map((lat, home) => squareOf(lat, seeds.lon[home])));
  const hasSeeds = (town: number): boolean => seededSquares.has(squareOf(towns.lat[town], towns.lon[town]));
  const distances: number[] = [];
  for (let word = 0; word < table.localCount; word++) {
    const town = townsNamed(wordAt(word)).find(hasSeeds);
    if (town === undefined) continue;
    distances.push(geodesicKm(table.lat[word], table.lon[word], towns.lat[town], towns.lon[town]));
  }
  return new Float64Array(distances);
}

interface Writer extends LatLon {
  readonly distribution: Distribution;
  readonly friends: Int32Array;
}

/** The seeds who have a seed for a friend and have written enough, by run-wide number. */
async function loadWriters(run: Run): Promise<Map<number, Writer>> {
  const [{ shards, firstUser }, seeds] = [await loadCensus(run), await loadSeeds(run)];
  const isSeed = (user: number): boolean => seeds.users[lowerBound(seeds.users, user)] === user;
  const numbers = new Map<string, number>();
  const writers = new Map<number, Writer>();
  for (let shard = 0; shard < shards; shard++) {
    const [posts, ties] = [await POSTS.load(run, shard), await loadFriends(run, shard)];
    const [textAt, distributionOf] = [stringReader(posts), distributionReader(await TOKENS.load(run, shard), numbers)];
    for (const { row, lat, lon } of seedsBetween(seeds, firstUser[shard], firstUser[shard + 1])) {
      const friends = ties.neighbours.subarray(ties.offsets[row], ties.offsets[row + 1]).filter(isSeed);
      if (friends.length === 0) continue;
      let links = 0;
      for (let post = posts.firstPost[row]; post < posts.firstPost[row + 1]; post++) links += countLinks(textAt(post));
      const distribution = distributionOf(row, links);
      if (distribution) writers.set(firstUser[shard] + row, { lat, lon, distribution, friends });
    }
  }
  return writers;
}

/** Fisher's z has a variance of 1 / (n − 3), so an ego network needs this many friends. */
const MIN_FRIENDS = 4;

/** Whether language predicts proximity (Jurgens): the correlation of likeness with distance within ego networks. */
export async function languageAndProximity(run: Run): Promise<LanguageAnalysis | undefined> {
  if (!(await hasText(run))) return undefined;
  const writers = await loadWriters(run);
  const [cosines, divergences]: number[][] = [[], []];
  for (const ego of writers.values()) {
    const friends = [...ego.friends].flatMap((user) => writers.get(user) ?? []);
    if (friends.length < MIN_FRIENDS) continue;
    const distances = friends.map(({ lat, lon }) => geodesicKm(ego.lat, ego.lon, lat, lon));
    const likeness = friends.map(({ distribution }) => compareDistributions(ego.distribution, distribution));
    const [cosine, divergence] = (['cosine', 'jensenShannon'] as const).map((measure) =>
      pearson(
        distances,
        likeness.map((pair) => pair[measure]),
      ),
    );
    if (cosine === null || divergence === null) continue;
    cosines.push(cosine);
    divergences.push(divergence);
  }
  if (cosines.length === 0) return undefined;
  return {
    ego_networks: cosines.length,
    cosine_r: meanCorrelation(cosines),
    jensen_shannon_r: meanCorrelation(divergences),
  };
}
