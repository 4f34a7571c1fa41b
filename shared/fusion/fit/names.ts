import { addScaled, boundedExp, dot } from '../../stats/algebra.ts';
import { maximise } from '../../stats/maximise.ts';
import { sumOf } from '../../stats/sums.ts';
import type { NameModel } from '../evidence/name-odds.ts';
import { FEWEST_USERS, NameOdds } from '../evidence/name-odds.ts';
import type { PlaceName } from '../evidence/place-names.ts';
import type { AreaPrior } from '../prior/area-prior.ts';

// Fits the model of `evidence/name-odds.ts`. A user whose home or profile makes a name's place r times as likely as the
// prior does, and who names it with odds w, adds
//
//   log((1 + w · r) / (1 + w))
//
// to the log likelihood. No place name in a post is ever such a label, so a name cannot prove itself.

/** One labelled user's mention of a name. */
export interface Trial {
  readonly name: PlaceName;
  readonly wordingOdds: number;
  /** r. */
  readonly ratio: number;
}

/** The inverse variances of the Gaussian priors on θ around its start, and on each name's effect. */
const [WEIGHT_PRECISION, EFFECT_PRECISION] = [8, 1];

/** The log likelihood of a trial at some odds; and its slope in their logarithm. */
const scoreOf = ({ ratio }: Trial, odds: number): number => Math.log((1 + odds * ratio) / (1 + odds));
const slopeOf = ({ ratio }: Trial, odds: number): number => (odds * ratio) / (1 + odds * ratio) - odds / (1 + odds);

export function learnNames(start: NameModel, prior: AreaPrior, trials: readonly Trial[]): NameModel {
  const byKey = new Map<string, Trial[]>();
  for (const trial of trials) if (!byKey.get(trial.name.key)?.push(trial)) byKey.set(trial.name.key, [trial]);

  // θ speaks for the rare names, so a frequent one counts for no more than a few of them.
  const before = new NameOdds(start, prior);
  const rows = trials.map((trial) => ({
    trial,
    features: new Float64Array(before.featuresOf(trial.name)),
    share: Math.min(1, FEWEST_USERS / (byKey.get(trial.name.key) as Trial[]).length),
  }));
  const { weights } = maximise(start.weights, WEIGHT_PRECISION, (tried, gradient) =>
    sumOf(rows, ({ trial, features, share }) => {
      const odds = trial.wordingOdds * boundedExp(dot(features, 0, tried, 0, tried.length));
      addScaled(gradient, 0, share * slopeOf(trial, odds), features, 0, tried.length);
      return share * scoreOf(trial, odds);
    }),
  );

  const pooled = new NameOdds({ ...start, weights: [...weights] }, prior);
  const effectOf = (own: readonly Trial[]): number => {
    const odds = own.map(({ name, wordingOdds }) => wordingOdds * pooled.factorOf(name));
    return maximise([0], EFFECT_PRECISION, ([effect], gradient) =>
      own.reduce((sum, trial, at) => {
        const tried = odds[at] * boundedExp(effect);
        gradient[0] += slopeOf(trial, tried);
        return sum + scoreOf(trial, tried);
      }, 0),
    ).weights[0];
  };
  const names = start.names.map(([key, users, effect]): NameModel['names'][number] => {
    const own = byKey.get(key) ?? [];
    return [key, users, own.length < FEWEST_USERS ? effect : effect + effectOf(own)];
  });
  return { ...start, weights: [...weights], names };
}
