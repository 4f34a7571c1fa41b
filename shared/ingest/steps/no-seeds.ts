import { UserError } from '../../errors.ts';
import { loadCensus } from '../../run/load.ts';
import type { Census } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';
import { countProfilePlaces } from '../../run/visible.ts';
import { INTAKE, listWarnings } from './count.ts';

async function refusal(run: Run, say: (names: string, census: Census) => string): Promise<UserError> {
  const [census, { warnings }] = await Promise.all([loadCensus(run), INTAKE.load(run)]);
  if (run.trial.fold !== undefined && census.homes > 0) {
    return new UserError(`No seeds are left once the users to score are hidden: the input has ${census.homes} homes.`);
  }
  const { inputs } = run.job;
  const names = inputs
    .slice(0, 3)
    .map((file) => file.name)
    .join(', ');
  return new UserError(say(inputs.length > 3 ? `${names} and others` : names, census) + listWarnings(warnings));
}

/** For the papers' methods. */
export async function noSeeds(run: Run): Promise<UserError> {
  const profiles = await countProfilePlaces(run, 1);
  const { minGpsPosts, minHomeDays } = run.job.options;
  const days = minHomeDays > 1 ? ` on ${minHomeDays} days` : '';
  return refusal(run, (names, { postsWithPlace, users }) => {
    const found =
      postsWithPlace > 0
        ? `${postsWithPlace} posts have a place, but no person has ${minGpsPosts} within 15 km${days}`
        : `none of the ${users} users has a known home`;
    const mends = [
      'Give homes with --seeds',
      ...(postsWithPlace > 0 ? ['lower --min-gps-posts'] : []),
      ...(profiles > 0 ? ['use profiles with --seed-from gps,profile'] : []),
      'use --method fusion, which starts from what people say of themselves',
    ];
    return `No seeds in ${names}: ${found}. ${mends.join(', or ')}.`;
  });
}

/** For fusion, which would otherwise draw a map of the prior. */
export function nothingToGoOn(run: Run): Promise<UserError> {
  return refusal(
    run,
    (names, { users }) =>
      `No seeds in ${names}, and nothing else to go on: none of the ${users} users has a known home, a place on a post, ` +
      'or a profile, bio or post that says where they live. Give homes with --seeds, or profiles with --profiles.',
  );
}
