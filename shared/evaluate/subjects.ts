import { pick, positionOf } from '../bytes/columns.ts';
import { IntList } from '../bytes/growing.ts';
import { lowerBound } from '../bytes/search.ts';
import { paperTies } from '../graph/paper-ties.ts';
import { attributeReader } from '../ingest/attributes.ts';
import { GRAPH, loadCensus, POSTS, USER_ATTRIBUTES, USERS } from '../run/load.ts';
import type { Census } from '../run/shards.ts';
import type { Run } from '../run/step.ts';
import { loadProfilePlaces } from '../run/visible.ts';
import type { Design } from './design.ts';

/** The users who are scored, by ascending number. Every method is scored on the same ones. */
export interface Subjects {
  readonly users: Int32Array;
  readonly hashes: Int32Array;
  readonly folds: Int8Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly kinds: Uint8Array;
  /** By the papers' ties. */
  readonly neighbours: Int32Array;
  readonly posts: Int32Array;
  /** Tested users with no tie of any kind, no text and no profile place, who are left out. */
  readonly noEvidence: number;
}

/** Visits the entries of an ascending list of users that fall in a shard. */
export function eachInShard(
  users: Int32Array,
  { firstUser }: Census,
  shard: number,
  visit: (entry: number, row: number) => void,
): void {
  const end = lowerBound(users, firstUser[shard + 1]);
  for (let entry = lowerBound(users, firstUser[shard]); entry < end; entry++)
    visit(entry, users[entry] - firstUser[shard]);
}

/** `views` has each fold's view of the store, since a profile is evidence only if the fold leaves it visible. */
export async function chooseSubjects(views: readonly Run[], { truth, testedIn }: Design): Promise<Subjects> {
  const [run] = views;
  const census = await loadCensus(run);
  const [neighbours, posts] = [new Int32Array(truth.users.length), new Int32Array(truth.users.length)];
  const scored = new IntList();
  let noEvidence = 0;
  for (let shard = 0; shard < census.shards; shard++) {
    const [users, graph] = await Promise.all([USERS.load(run, shard), GRAPH.load(run, shard)]);
    const texts = census.postsWithText > 0 ? await POSTS.load(run, shard) : undefined;
    const profiles = census.profiles > 0 ? await Promise.all(views.map((view) => loadProfilePlaces(view, shard))) : [];
    const attributesOf = attributeReader(await USER_ATTRIBUTES.load(run, shard));
    const { offsets } = paperTies(graph, run.job.options.mentions);
    eachInShard(truth.users, census, shard, (home, row) => {
      if (testedIn[home] < 0) return;
      neighbours[home] = offsets[row + 1] - offsets[row];
      posts[home] = users.posts[row];
      const hasTie = graph.offsets[row + 1] > graph.offsets[row];
      const hasText = texts && texts.offsets[texts.firstPost[row + 1]] > texts.offsets[texts.firstPost[row]];
      const hasBio = attributesOf(row).some(({ name }) => name === 'bio');
      if (hasTie || hasText || hasBio || positionOf(profiles[testedIn[home]]?.rows ?? [], row) >= 0) scored.push(home);
      else noEvidence++;
    });
  }
  const homes = scored.view();
  return {
    users: pick(truth.users, homes),
    hashes: pick(truth.hashes, homes),
    folds: pick(testedIn, homes),
    lat: pick(truth.lat, homes),
    lon: pick(truth.lon, homes),
    kinds: pick(truth.kinds, homes),
    neighbours: pick(neighbours, homes),
    posts: pick(posts, homes),
    noEvidence,
  };
}
