import { loadRoundLabels } from '../graph/steps/labels.ts';
import { graphRounds } from '../graph/steps/rounds.ts';
import { loadLocated } from '../output/steps/located.ts';
import { loadCensus, loadSeeds, USERS } from '../run/load.ts';
import { GRAPH_METHODS } from '../run/methods.ts';
import type { Run } from '../run/step.ts';
import type { TrueAreas } from './areas.ts';
import { errorKm } from './metrics/error.ts';
import type { Outcomes } from './metrics/score.ts';
import { eachInShard, type Subjects } from './subjects.ts';

/** One method's results on one fold, and where they go. */
export interface Marking {
  readonly run: Run;
  readonly fold: number;
  readonly subjects: Subjects;
  readonly areas: TrueAreas;
  readonly outcomes: Outcomes;
}

/** Visits a shard's subjects who are tested in this fold. */
export async function eachTested(
  { run, fold, subjects }: Marking,
  shard: number,
  visit: (subject: number, row: number) => void,
): Promise<void> {
  eachInShard(subjects.users, await loadCensus(run), shard, (subject, row) => {
    if (subjects.folds[subject] === fold) visit(subject, row);
  });
}

export function markAnswer({ subjects, areas, outcomes }: Marking, subject: number, lat: number, lon: number): void {
  outcomes.errors[subject] = errorKm(subjects.lat[subject], subjects.lon[subject], lat, lon);
  outcomes.areaMatches[subject] = areas.matches(subject, lat, lon);
}

async function markRounds(marking: Marking, shard: number): Promise<void> {
  const { run, subjects, outcomes } = marking;
  const seeds = await loadSeeds(run);
  for (let round = 1; round <= graphRounds(run); round++) {
    const labels = await loadRoundLabels(run, { round, shard });
    outcomes.errorsByRound[round - 1] ??= new Float64Array(subjects.users.length).fill(Number.POSITIVE_INFINITY);
    const errors = outcomes.errorsByRound[round - 1];
    await eachTested(marking, shard, (subject, row) => {
      const label = labels[row];
      if (label < 0) return;
      errors[subject] = errorKm(subjects.lat[subject], subjects.lon[subject], seeds.lat[label], seeds.lon[label]);
    });
  }
}

/** Compares a finished trial with the true homes. */
export async function markTrial(marking: Marking): Promise<void> {
  const { run, outcomes } = marking;
  const census = await loadCensus(run);
  let postsLocated = 0;
  for (let shard = 0; shard < census.shards; shard++) {
    const [located, { posts }] = await Promise.all([loadLocated(run, shard), USERS.load(run, shard)]);
    for (let row = 0; row < posts.length; row++) if (!Number.isNaN(located.lat[row])) postsLocated += posts[row];
    await eachTested(marking, shard, (subject, row) => {
      if (Number.isNaN(located.lat[row])) return;
      markAnswer(marking, subject, located.lat[row], located.lon[row]);
      outcomes.radiusKm[subject] = located.radiusKm[row];
      outcomes.rounds[subject] = located.rounds[row];
      outcomes.sources[subject] = located.sources[row];
    });
    if (GRAPH_METHODS.some((method) => method === run.trial.method)) await markRounds(marking, shard);
  }
  if (census.posts > 0) outcomes.postsLocated.push(postsLocated / census.posts);
}
