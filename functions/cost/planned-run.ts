import type { Job } from '../../shared/run/job.ts';
import type { Run } from '../../shared/run/step.ts';
import type { Store } from '../../shared/run/store.ts';
import { guessSchedule } from './passes.ts';
import type { Workload } from './workload.ts';

/** A run as it is expected to be, with guesses in place of the working objects from which steps count their parts. */
export function plannedRun(job: Job, workload: Workload): (round: number) => Run {
  const { shards, pieces, posts } = workload;
  const aliases = job.inputs.filter(({ kind }) => kind === 'identities').length;
  const guesses: Readonly<Record<string, object>> = {
    plan: { shards, batches: { length: pieces } },
    census: { shards, aliases, references: posts, postsWithText: posts },
    'fusion-plan': { ...guessSchedule(workload, job.options), hasTerms: posts > 0 },
  };
  const remember = async <T>(name: string): Promise<T> => {
    if (name in guesses) return guesses[name] as T;
    throw new Error(`A step counts its parts from "${name}", of which plannedRun has no guess.`);
  };
  return (round) => ({ job, trial: { method: job.options.method }, round, remember, store: {} as Store });
}
