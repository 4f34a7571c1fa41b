import type { Adjacency } from '../../../graph/adjacency.ts';
import { paperTies } from '../../../graph/paper-ties.ts';
import { GRAPH } from '../../../run/load.ts';
import type { Run } from '../../../run/step.ts';

export async function loadPaperTies(run: Run, shard: number): Promise<Adjacency> {
  return paperTies(await GRAPH.load(run, shard), run.job.options.mentions);
}
