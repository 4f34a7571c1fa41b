import { concatenate, pick } from '../../bytes/columns.ts';
import { groupPositions } from '../../bytes/order.ts';
import { type Adjacency, type Graph, TIE } from '../../graph/adjacency.ts';
import { type Arcs, buildAdjacency, entryOf } from '../../graph/build-adjacency.ts';
import { ALIASES, GRAPH, loadCensus, MENTIONED } from '../../run/load.ts';
import type { Aliases, MentionedAccounts } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { readParts } from '../../run/store.ts';
import { END, kindInMark, PLAIN_MARK, weightInMark } from './bucket.ts';
import type { TieEnds } from './index-shard.ts';
import { TIE_ENDS } from './index-shard.ts';
import { OUTSIDERS } from './kept-names.ts';
import type { Related } from './relate.ts';
import { RELATED } from './relate.ts';
import { pruneByTimeZone } from './time-zones.ts';

type ListedArcs = Arcs & Pick<TieEnds, 'marks'>;

const TIE_OF_END = [TIE.edge, TIE.follows, TIE.followedBy];

/** The other end of each tie within a shard, or -1 for a tie of a user with themselves. */
function pairOff(rows: Int32Array): Int32Array {
  const others = new Int32Array(rows.length);
  for (let end = 0; end < rows.length; end++) others[end] = rows[end ^ 1] === rows[end] ? -1 : rows[end ^ 1];
  return others;
}

/** Turns the other shard's rows into users' numbers, and drops the arcs that lead to nobody. */
function numberOthers(rows: Int32Array, others: Int32Array, firstUser: number): void {
  for (let arc = 0; arc < rows.length; arc++) {
    rows[arc] |= others[arc] >> 31;
    others[arc] += firstUser;
  }
}

/** Zips this shard's ends of its ties with another shard's. Both ends of a tie within a shard stand side by side. */
async function loadArcs(run: Run, shard: number, other: number, firstUser: readonly number[]): Promise<ListedArcs> {
  const { rows, marks } = await TIE_ENDS.readBucket(run, shard, other);
  const others = other === shard ? pairOff(rows) : (await TIE_ENDS.readBucket(run, other, shard)).rows;
  numberOthers(rows, others, firstUser[other]);
  return { rows, others, marks };
}

/** Takes out the arcs that join an alias to its person, which are no ties. */
function takeAliases(lists: readonly ListedArcs[]): Aliases {
  const pairs: [number, number][] = [];
  for (const { rows, others, marks } of lists) {
    marks.forEach((mark, arc) => {
      if (kindInMark(mark) === END.aliasOf && rows[arc] >= 0) pairs.push([rows[arc], others[arc]]);
      if (kindInMark(mark) >= END.aliasOf) rows[arc] = -1;
    });
  }
  pairs.sort((a, b) => a[0] - b[0]);
  return { rows: Int32Array.from(pairs, ([row]) => row), persons: Int32Array.from(pairs, ([, person]) => person) };
}

/** A tie that is listed twice keeps its greater weight; each mention or repost adds one. */
function describeTies(adjacency: Adjacency, listed: readonly ListedArcs[], related: readonly Related[]): Graph {
  const kinds = new Uint8Array(adjacency.neighbours.length);
  const counts = new Uint8Array(adjacency.neighbours.length);
  for (const { rows, others, marks } of listed) {
    for (let arc = 0; arc < rows.length; arc++) {
      if (rows[arc] < 0) continue;
      const entry = entryOf(adjacency, rows[arc], others[arc]);
      const mark = marks.length > 0 ? marks[arc] : PLAIN_MARK;
      kinds[entry] |= TIE_OF_END[kindInMark(mark)];
      counts[entry] = Math.max(counts[entry], weightInMark(mark));
    }
  }
  for (const { rows, others, kinds: kindOfArc } of related) {
    for (let arc = 0; arc < rows.length; arc++) {
      if (rows[arc] < 0) continue;
      const entry = entryOf(adjacency, rows[arc], others[arc]);
      kinds[entry] |= kindOfArc[arc];
      if (kindOfArc[arc] & (TIE.mentions | TIE.mentionedBy | TIE.repost) && counts[entry] < 255) counts[entry]++;
    }
  }
  for (let entry = 0; entry < counts.length; entry++) counts[entry] ||= 1;
  return { ...adjacency, kinds, counts };
}

function sortMentioned(rowCount: number, related: readonly Related[]): MentionedAccounts {
  const count = related.reduce((sum, part) => sum + part.mentioned.length, 0) / 4;
  const [rows, audiences, accounts] = [new Int32Array(count), new Int32Array(count), new Float64Array(count)];
  let entry = 0;
  for (const { mentioned } of related) {
    for (let at = 0; at < mentioned.length; at += 4, entry++) {
      rows[entry] = mentioned[at];
      accounts[entry] = (mentioned[at + 1] >>> 0) + mentioned[at + 2] * 2 ** 32;
      audiences[entry] = mentioned[at + 3];
    }
  }
  const { offsets, members } = groupPositions(rows, count > 0 ? rowCount : 0);
  const byAccount = (a: number, b: number): number => accounts[a] - accounts[b];
  for (let row = 0; row < offsets.length - 1; row++) {
    if (offsets[row + 1] - offsets[row] > 1) members.subarray(offsets[row], offsets[row + 1]).sort(byAccount);
  }
  return { rows: pick(rows, members), accounts: pick(accounts, members), audiences: pick(audiences, members) };
}

/** Builds one shard's adjacency from the listed ties and those that posts make. */
export async function link(run: Run, shard: number): Promise<Counts> {
  const { job } = run;
  const { shards, firstUser, references, plainEdges } = await loadCensus(run);
  const rowCount = firstUser[shard + 1] - firstUser[shard];
  const listed = await readParts(shards, (other) => loadArcs(run, shard, other, firstUser));
  const related = references > 0 ? await RELATED.read(run, shards, shard) : [];
  await ALIASES.save(run, takeAliases(listed), shard);
  if (job.options.pruneTimeZones) await pruneByTimeZone(run, firstUser[shard], [...listed, ...related]);
  const adjacency = buildAdjacency(rowCount, [...listed, ...related]);
  const none = new Uint8Array(0);
  const graph = plainEdges ? { ...adjacency, kinds: none, counts: none } : describeTies(adjacency, listed, related);
  await GRAPH.save(run, graph, shard);
  await MENTIONED.save(run, sortMentioned(rowCount, related), shard);
  if (references > 0) await OUTSIDERS.save(run, { words: concatenate(related.map((part) => part.outsiders)) }, shard);
  const sharedOnly = graph.kinds.reduce((count, kinds) => count + (kinds === TIE.sharedMention ? 1 : 0), 0);
  return { ties: (graph.neighbours.length - sharedOnly) / 2, sharedMentionTies: sharedOnly / 2 };
}
