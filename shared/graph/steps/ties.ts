import { GRAPH } from '../../run/load.ts';
import type { Run } from '../../run/step.ts';
import type { Adjacency } from '../adjacency.ts';
import { paperTies } from '../paper-ties.ts';

export async function loadPaperTies(run: Run, shard: number): Promise<Adjacency> {
  return paperTies(await GRAPH.load(run, shard), run.job.options.mentions);
}
