import type { Graph } from '../graph/adjacency.ts';
import type { Attributes } from '../ingest/attributes.ts';
import { workingObject } from './objects.ts';
import type { RunRecord } from './record.ts';
import type {
  Aliases,
  Census,
  Estimates,
  MentionedAccounts,
  Posts,
  Predictions,
  Seeds,
  Users,
  Verdicts,
} from './shards.ts';
import type { Run } from './step.ts';

// The working objects that hold no hidden user's place. Those that might are read through `visible.ts`.

export const CENSUS = workingObject<Census>('input', 'census');
export const RUN_RECORD = workingObject<RunRecord>('trial', 'record');
export const SEEDS = workingObject<Seeds>('trial', 'seeds');

// One of each for a shard.
export const USERS = workingObject<Users>('input', 'users');
export const GRAPH = workingObject<Graph>('input', 'graph');
export const POSTS = workingObject<Posts>('input', 'posts');
export const USER_ATTRIBUTES = workingObject<Attributes>('input', 'attributes');
export const ALIASES = workingObject<Aliases>('input', 'aliases');
export const MENTIONED = workingObject<MentionedAccounts>('input', 'mentioned');
/** Every method ends by saving its estimates: fusion with its verdicts, and the others with their held-out predictions. */
export const ESTIMATES = workingObject<Estimates>('trial', 'estimates');
export const VERDICTS = workingObject<Verdicts>('trial', 'verdicts');
export const PREDICTIONS = workingObject<Predictions>('trial', 'predictions');

export const loadCensus = (run: Run): Promise<Census> => CENSUS.recall(run);
export const loadSeeds = (run: Run): Promise<Seeds> => SEEDS.recall(run);

/** `parts` for a step that fans out over the shards. */
export async function everyShard(run: Run): Promise<number> {
  return (await loadCensus(run)).shards;
}
