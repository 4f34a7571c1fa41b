import { mean } from '../../stats/descriptive.ts';
import { BREAKDOWNS, type Breakdown, type Group, type MethodScore, SCORED_LEVELS } from '../evaluation.ts';
import { curveOf, type Errors } from './accuracy.ts';
import { bootstrap } from './bootstrap.ts';
import { breakDown, byName, type Grouping, MIN_GROUP, shownAccuracy } from './breakdown.ts';
import { checkRadii } from './radius.ts';

/** What one method made of each scored user, filled in fold by fold. */
export interface Outcomes {
  readonly errors: Errors;
  readonly radiusKm: Float32Array;
  /** The round that first placed the user, and the code of what did; -1 where the method does not say. */
  readonly rounds: Int8Array;
  readonly sources: Int8Array;
  /** Bit `i` is set if the answer lies in the true area of `SCORED_LEVELS[i]`. */
  readonly areaMatches: Uint8Array;
  readonly errorsByRound: Errors[];
  /** For each fold, the share of posts whose author is located. */
  readonly postsLocated: number[];
}

export function emptyOutcomes(users: number): Outcomes {
  return {
    errors: new Float64Array(users).fill(Number.POSITIVE_INFINITY),
    radiusKm: new Float32Array(users).fill(Number.NaN),
    rounds: new Int8Array(users).fill(-1),
    sources: new Int8Array(users).fill(-1),
    areaMatches: new Uint8Array(users),
    errorsByRound: [],
    postsLocated: [],
  };
}

export interface Scoring {
  /** The groupings that do not depend on the method. */
  readonly groupings: Readonly<Partial<Record<Breakdown, Grouping>>>;
  readonly sourceNames: readonly string[];
  readonly seed: number;
}

/** Breakdowns are most of an evaluation's bytes, and no group supports more than five digits. */
function shorten(groups: readonly Group[]): Group[] {
  const round = (_: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;
  return JSON.parse(JSON.stringify(groups, round));
}

function byRound(rounds: Int8Array): Grouping {
  const last = rounds.reduce((most, round) => Math.max(most, round), 0);
  const names = Array.from({ length: last }, (_, index) => `${index + 1}`);
  return { codes: Int32Array.from(rounds, (round) => Math.max(round, 0) - 1), names, isOrdered: true };
}

export function scoreOutcomes(outcomes: Outcomes, scoring: Scoring): Omit<MethodScore, 'method' | 'kind'> {
  const { errors, sources, areaMatches, errorsByRound, postsLocated } = outcomes;
  const groupings: Scoring['groupings'] = {
    ...scoring.groupings,
    round: byRound(outcomes.rounds),
    source: byName(errors.length, (user) => scoring.sourceNames[sources[user]] ?? ''),
  };
  const isSameArea = (level: number) => (user: number) => (areaMatches[user] & (1 << level)) !== 0;
  const by = BREAKDOWNS.flatMap((breakdown) => {
    const grouping = groupings[breakdown];
    const level = (SCORED_LEVELS as readonly string[]).indexOf(breakdown);
    const groups = grouping ? breakDown(errors, grouping, level < 0 ? undefined : isSameArea(level)) : [];
    return groups.length > 0 ? [[breakdown, shorten(groups)]] : [];
  });
  const sameArea = SCORED_LEVELS.flatMap((name, level) => {
    const placed = groupings[name]?.codes.filter((code) => code >= 0).length ?? 0;
    const matched = areaMatches.filter((_, user) => isSameArea(level)(user)).length;
    return placed >= MIN_GROUP ? [[name, matched / placed]] : [];
  });
  const [accuracy, intervals] = [shownAccuracy(errors), bootstrap(errors, scoring.seed)];
  return {
    ...accuracy,
    intervals: accuracy.median_km === null ? { ...intervals, median_km: null, mean_km: null } : intervals,
    radius: checkRadii(errors, outcomes.radiusKm),
    posts_located: postsLocated.length > 0 ? mean(postsLocated) : null,
    same_area: Object.fromEntries(sameArea),
    curve: curveOf(errors),
    after_round: errorsByRound.map((after, index) => ({
      round: index + 1,
      ...shownAccuracy(after),
      curve: curveOf(after),
    })),
    by: Object.fromEntries(by),
  };
}
