import { positionOf } from '../bytes/columns.ts';
import { UserError } from '../errors.ts';
import type { Run } from '../run/step.ts';
import type { Evaluation } from './evaluation.ts';
import { type KnownHomes, loadKnownHomes } from './known-homes.ts';
import { MIN_GROUP } from './metrics/breakdown.ts';
import { assignFolds } from './metrics/folds.ts';
import { DEFAULT_FOLDS, type EvaluationSettings } from './settings.ts';

export interface HiddenSet {
  /** The trials' `fold`. It spells the settings, so that work kept from other settings is never reused. */
  readonly name: string;
  /** Run-wide numbers, ascending. */
  readonly hidden: Int32Array;
}

/** Who is hidden when, and whose home is the truth. */
export interface Design {
  readonly kind: Evaluation['design']['kind'];
  /** How many of the input's homes could stand as the truth. */
  readonly homes: number;
  /** How many of those a method sees; the mean over folds. */
  readonly visible: number;
  readonly folds: readonly HiddenSet[];
  readonly truth: KnownHomes;
  /** The fold that tests each of `truth`, or -1. */
  readonly testedIn: Int8Array;
}

const hasTruthFile = (run: Run): boolean => run.job.inputs.some(({ kind }) => kind === 'truth');

/** Refuses settings that no data could satisfy, before any is read. */
export function checkSettings(run: Run, { folds, seedShare }: EvaluationSettings): void {
  if (hasTruthFile(run)) return;
  if (folds === 1 && seedShare === undefined) {
    throw new UserError('One fold would hide every home: give --folds 2 or more, or add --seed-share.');
  }
  if (seedShare === 1) throw new UserError('--seed-share 1 hides nobody: expected less than 1, or add --truth.');
}

const fewestHomes = ({ folds = DEFAULT_FOLDS }: EvaluationSettings): number => Math.max(folds, 2);

export function tooFewHomes({ users }: KnownHomes, settings: EvaluationSettings): UserError {
  return new UserError(
    `Found ${users.length} known homes, expected at least ${fewestHomes(settings)} (one for each fold) from --seeds or ` +
      'GPS posts. Homes from profiles are never taken as the truth; --truth can give it. ' +
      `Without homes only fusion can be tested, and only if at least ${MIN_GROUP} users name their town.`,
  );
}

function crossValidation(homes: KnownHomes, { folds: count = DEFAULT_FOLDS, seedShare }: EvaluationSettings): Design {
  const { users, hashes } = homes;
  const assigned = assignFolds(hashes, count, seedShare);
  const testedIn = new Int8Array(users.length).fill(-1);
  for (const [fold, { tested }] of assigned.entries()) for (const home of tested) testedIn[home] = fold;
  return {
    kind: seedShare === undefined ? 'folds' : 'seed-share',
    homes: users.length,
    visible: users.length - assigned.reduce((sum, { hidden }) => sum + hidden.length, 0) / count,
    folds: assigned.map(({ hidden }, fold) => ({
      name: `${fold + 1}-of-${count}${seedShare === undefined ? '' : `-at-${seedShare}`}`,
      hidden: hidden.map((home) => users[home]),
    })),
    truth: homes,
    testedIn,
  };
}

function againstTruth(homes: KnownHomes, truth: KnownHomes, seedShare = 1): Design {
  if (truth.users.length === 0) throw new UserError('--truth names no user: expected rows of user_id, lat, lon.');
  const others = Int32Array.from(homes.users.keys()).filter((home) => positionOf(truth.users, homes.users[home]) < 0);
  const [thinned] = assignFolds(
    others.map((home) => homes.hashes[home]),
    1,
    seedShare,
  );
  const hidden = new Int32Array(truth.users.length + thinned.hidden.length);
  hidden.set(truth.users);
  hidden.set(
    thinned.hidden.map((other) => homes.users[others[other]]),
    truth.users.length,
  );
  return {
    kind: 'truth',
    homes: homes.users.length,
    visible: others.length - thinned.hidden.length,
    folds: [{ name: `truth-at-${seedShare}`, hidden: hidden.sort() }],
    truth,
    testedIn: new Int8Array(truth.users.length),
  };
}

/** Nothing where there are too few homes to hide some. */
export async function planDesign(
  run: Run,
  homes: KnownHomes,
  settings: EvaluationSettings,
): Promise<Design | undefined> {
  if (hasTruthFile(run)) return againstTruth(homes, await loadKnownHomes(run, 'truth'), settings.seedShare);
  return homes.users.length < fewestHomes(settings) ? undefined : crossValidation(homes, settings);
}

export function describeDesign({ kind, folds, homes, visible }: Design, scored: number, noEvidence: number): string {
  const count = (value: number): string => Math.round(value).toLocaleString('en');
  const hiding =
    kind === 'truth'
      ? `The users in the truth file were hidden, and ${count(visible)} other known homes were visible.`
      : `${count(homes)} known homes in ${folds.length} fold${folds.length > 1 ? 's' : ''}, with ${count(visible)} visible in each.`;
  const unscored = noEvidence > 0 ? `; ${count(noEvidence)} more have none and are not scored` : '';
  return `${hiding} Scored: the ${count(scored)} hidden users who have a tie, text or a profile${unscored}.`;
}
