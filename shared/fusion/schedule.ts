// Fusion learns from labelled users whose labels it hides. Messages spread in several folds: each inner fold hides some
// labels from everything, and the open fold, which gives the answer, hides none. A small run can afford many folds
// from start to end. A large one has a single inner fold, from which the open fold forks for the last rounds.

export interface RunShape {
  readonly users: number;
  /** Counted from both ends. */
  readonly ties: number;
  readonly labels: number;
  readonly posts?: number;
  /** Unlabelled users who have posts. */
  readonly writers?: number;
  /** How many of them may be held out, and over how many inner folds. */
  readonly heldOut: number;
  readonly folds: number;
  /** Whether an earlier run's calibration serves, so that only the counts need held-out users. */
  readonly isCalibrated?: boolean;
  /** `--rounds`. */
  readonly rounds?: number;
  /** Users, ends of ties and posts from which a run is large. */
  readonly largeSize?: number;
}

export interface Schedule {
  /** The inner folds are numbered from 0, and the open fold has this number. */
  readonly folds: number;
  /** Rounds of passing messages on. The answer goes one tie farther. */
  readonly rounds: number;
  /** The inner folds run up to this round, and the open fold after that one. */
  readonly lastHiddenRound: number;
  readonly forkRound: number;
}

/** The held-out users are tuned on in two halves, each of which checks the other. */
export const HALVES = 2;
/** A fold hides up to a fifth of the seeds; or half, where they are few among the anchors. */
const [GROUPS_A_FOLD, GROUPS_AMONG_ANCHORS] = [2, 5];
/** With fewer held-out seeds there is nothing to learn or to calibrate. */
const FEWEST_TO_LEARN = 20;
/** Users, ties and posts, summed over the inner folds. */
const FOLD_BUDGET = 1_000_000;
/** The radius needs this many held-out seeds to hold within two points, and half as many within three, which is worth a larger budget. */
const [HELD_OUT_NEEDED, SCARCE_FOLD_BUDGET] = [1800, 20_000_000];
/** The rounds for users with over so many such friends. More than the most add little on Brightkite. */
const ROUNDS = [
  [3, 4],
  [0.8, 5],
  [0.5, 6],
  [0.4, 7],
];
const MOST_ROUNDS = 9;
const LARGE = 4_000_000;

/** The inner fold of a held-out group; it may be one that the schedule does not run. -1 for -1. */
export const foldOf = (heldOutGroup: number, isAmongAnchors = false): number =>
  Math.floor(heldOutGroup / (isAmongAnchors ? GROUPS_AMONG_ANCHORS : GROUPS_A_FOLD));

export function scheduleFor(shape: RunShape): Schedule {
  const { users, ties, labels, posts = 0, writers = 0, heldOut, folds: possible } = shape;
  const { rounds: wanted, largeSize = LARGE } = shape;
  const size = ((users + ties + posts) * LARGE) / largeSize;
  const enough = size < FOLD_BUDGET ? HELD_OUT_NEEDED : HELD_OUT_NEEDED / 2;
  const needed = Math.min(Math.ceil((enough * possible) / heldOut), Math.floor(SCARCE_FOLD_BUDGET / size));
  const affordable = shape.isCalibrated ? 1 : Math.max(1, needed, Math.floor(FOLD_BUDGET / size));
  const folds = heldOut < FEWEST_TO_LEARN ? 0 : Math.min(affordable, possible);
  // The more friends a user has who are labelled or have words of their own, the sooner all that can be known has arrived.
  const friends = (Math.min(users, labels + writers) / users) * (ties / users);
  const usual = ROUNDS.find(([fewest]) => friends > fewest)?.[1] ?? MOST_ROUNDS;
  const rounds = ties === 0 ? 0 : (wanted ?? usual) - 1;
  // Forking late costs the answer nothing only while the hidden labels are a small part of all.
  const forks = (size >= LARGE || possible === 1) && folds === 1 && heldOut < labels / 8 && rounds >= 3;
  const forkRound = forks ? rounds - 1 : 0;
  const lastHiddenRound = folds === 0 ? 0 : forks ? forkRound : rounds;
  return { folds, rounds, lastHiddenRound, forkRound };
}

/** The fold whose text model a fold reads with. One that forks loses little by keeping the inner fold's, and saves reading all text again. */
export const textFoldOf = ({ forkRound }: Schedule, fold: number): number => (forkRound > 0 ? 0 : fold);

export function foldsInRound({ folds, lastHiddenRound, forkRound }: Schedule, round: number): number[] {
  const all = Array.from({ length: folds + 1 }, (_, fold) => fold);
  return all.filter((fold) => (fold < folds ? round <= lastHiddenRound : round > forkRound));
}
