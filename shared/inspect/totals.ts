import { findNamedAreas } from '../fusion/steps/topic.ts';
import { TIE } from '../graph/adjacency.ts';
import { paperTies } from '../graph/paper-ties.ts';
import { INTAKE } from '../ingest/steps/count.ts';
import { judgeReplies } from '../ingest/steps/match.ts';
import { INPUT_STAGES } from '../pipeline/stages.ts';
import { findTopic, type NamedAreas } from '../places/topic.ts';
import type { Driver } from '../run/driver.ts';
import { GRAPH, loadCensus } from '../run/load.ts';
import { loadReceipt } from '../run/parts.ts';
import type { Step } from '../run/step.ts';
import { countProfilePlaces, loadHomes } from '../run/visible.ts';
import { describeTopic } from '../run/wording.ts';
import type { Totals } from './advice.ts';

const TRIAL = { method: 'median' } as const;

/** Runs the input steps alone and counts what they made, so that `inspect` sees just what `infer` would. */
export async function countTotals(driver: Driver): Promise<{ totals: Totals; warnings: string[] }> {
  await driver.walk(INPUT_STAGES, TRIAL);
  const run = driver.view(TRIAL);
  const census = await loadCensus(run);
  const { shards, users, posts, postsWithText, postsWithPlace, homes } = census;
  const profiles = await countProfilePlaces(run);
  const intake = await INTAKE.load(run);
  const { feeds, excluded } = intake.counts;
  const endsByKinds = new Float64Array(256);
  const named: NamedAreas[] = [];
  let [ends, usersWithTies, seedsWithTies, seedsForFusion] = [0, 0, 0, 0];
  for (let shard = 0; shard < shards; shard++) {
    const graph = await GRAPH.load(run, shard);
    for (const kinds of graph.kinds) endsByKinds[kinds]++;
    const { offsets, neighbours } = paperTies(graph, run.job.options.mentions);
    ends += neighbours.length;
    for (let row = 0; row < offsets.length - 1; row++) if (offsets[row + 1] > offsets[row]) usersWithTies++;
    const { rows, isBrief } = await loadHomes(run, shard);
    for (const row of rows) if (offsets[row + 1] > offsets[row]) seedsWithTies++;
    seedsForFusion += isBrief.filter((brief) => !brief).length;
    named.push(await findNamedAreas(run, shard));
  }
  const endsWith = (bits: number, among: number): number =>
    endsByKinds.reduce((sum, count, kinds) => sum + ((kinds & among) === bits ? count : 0), 0);
  const { ties: allTies } = (await loadReceipt(run, INPUT_STAGES.at(-1) as Step)).counts;
  const mentions = TIE.mentions | TIE.mentionedBy;
  const totals = {
    ...{ users, excluded, posts, postsWithText, postsWithPlace, feeds, seeds: homes, seedsForFusion },
    ...{ usersWithProfilePlace: profiles, ties: allTies, tiesForMedian: ends / 2, usersWithTies, seedsWithTies },
    reciprocalMentions: endsWith(mentions, mentions) / 2,
    oneWayMentions: endsWith(TIE.mentions, mentions),
    oneWayFollows: endsWith(TIE.follows, TIE.follows | TIE.followedBy),
  };
  const matched = await loadReceipt(run, INPUT_STAGES.find(({ name }) => name === 'match') as Step);
  const topic = findTopic(named, seedsForFusion, postsWithText / users);
  return { totals, warnings: [...(topic ? [describeTopic(topic)] : []), ...judgeReplies(matched.counts, intake)] };
}
