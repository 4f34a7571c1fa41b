import { lowerBound } from '../../bytes/search.ts';
import { placeOfSite } from '../../fusion/prior/sites.ts';
import { FUSION_PLACES, LABELS } from '../../fusion/steps/objects.ts';
import { exchange } from '../../run/exchange.ts';
import { loadCensus, loadSeeds } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Seeds } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { loadPostPlaces } from '../../run/visible.ts';
import { PostCells } from '../post-cells.ts';
import { buildPostTree, type PostTree } from '../post-tree.ts';
import { type SeedAuthor, trainingPosts } from '../training.ts';
import { partitionUses, type WordUses } from '../uses.ts';
import { TOKENS } from './load.ts';

const POST_SITES = workingObject<{ sites: Float32Array }>('fold', 'words/sites');
const USES = exchange<WordUses>('fold', 'words/uses');
export const POST_TREE = workingObject<PostTree>('fold', 'words/tree');

/** The seeds among the users from `first` up to `end`. */
export function* seedsBetween(seeds: Seeds, first: number, end: number): Generator<SeedAuthor> {
  for (let seed = lowerBound(seeds.users, first); seeds.users[seed] < end; seed++) {
    const point = seeds.points[seed];
    const group = seeds.heldOutGroups[seed];
    yield { row: seeds.users[seed] - first, lat: seeds.lat[point], lon: seeds.lon[point], group };
  }
}

/** Fewer seeds who post would leave nearly every word short of the users that a fit needs. */
const FEWEST_AUTHORS = 100;

/** Those whose posts the words are fitted on. Where seeds are too few, fusion adds its anchors, at the towns that they name. */
async function authorsBetween(run: Run, seeds: Seeds, first: number, end: number): Promise<Iterable<SeedAuthor>> {
  const authors = seedsBetween(seeds, first, end);
  if (run.trial.method !== 'fusion' || seeds.withPosts >= FEWEST_AUTHORS) return authors;
  const [labels, { sites }] = await Promise.all([LABELS.recall(run), FUSION_PLACES.recall(run)]);
  const all = [...authors];
  for (let label = lowerBound(labels.users, first); labels.users[label] < end; label++) {
    if (!labels.isSeed[label])
      all.push({ row: labels.users[label] - first, ...placeOfSite(sites, labels.sites[label]), group: -1 });
  }
  return all.sort((a, b) => a.row - b.row);
}

/** Sends the words of a shard's seeds to as many parts of the vocabulary as there are shards. */
export async function gatherWords(run: Run, shard: number): Promise<Counts> {
  const [{ shards, firstUser }, seeds, tokens, places] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    TOKENS.load(run, shard),
    loadPostPlaces(run, shard),
  ]);
  const training = trainingPosts(
    tokens,
    places,
    await authorsBetween(run, seeds, firstUser[shard], firstUser[shard + 1]),
  );
  await POST_SITES.save(run, { sites: training.sites }, shard);
  await USES.write(run, shard, partitionUses(tokens, training, shards));
  return { trainingPosts: training.siteOfPost.reduce((count, site) => count + Number(site >= 0), 0) };
}

export async function loadUses(run: Run, part: number): Promise<WordUses[]> {
  return USES.read(run, (await loadCensus(run)).shards, part);
}

export async function mapPosts(run: Run): Promise<Counts> {
  const cells = new PostCells();
  const { shards } = await loadCensus(run);
  for (let shard = 0; shard < shards; shard++) {
    cells.add((await POST_SITES.load(run, shard)).sites);
  }
  const tree = buildPostTree(cells.sites());
  await POST_TREE.save(run, tree);
  return { nodes: tree.after.length };
}
