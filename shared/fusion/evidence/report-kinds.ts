import { SCALES } from '../prior/scales.ts';

// A self-report is a user's own word on where they are. Their home is inside the place that it names, or near it at
// one of the scales, or has nothing to do with it. How often each happens is a kind's error model.

/** Groups are independent of each other, so one can be hidden and predicted from the rest. */
export const REPORT_GROUPS = ['places', 'profile', 'words', 'locale', 'ties'] as const;
export type ReportGroup = (typeof REPORT_GROUPS)[number];

export const [INSIDE, NEAR, MISS] = [0, 1, 1 + SCALES];
export const OUTCOMES = MISS + 1;

interface Kind {
  readonly group: ReportGroup;
  /** Imagined users, by outcome, who stand in where the run has few to learn from. */
  readonly imagined: readonly number[];
  /** The highest odds of being right. Users whose evidence can be compared are those whose evidence agrees most. */
  readonly mostOdds: number;
}

/** Its strength is its odds of being inside. */
const AS_IT_STANDS = { imagined: [1, 0, 0, 0, 0, 0, 0, 1], mostOdds: 1 };

const KINDS = {
  point: { group: 'places', imagined: [0, 8, 9, 9, 5, 2, 1, 6], mostOdds: 8 },
  taggedTown: { group: 'places', imagined: [22, 0, 0, 6, 4, 2, 1, 5], mostOdds: 12 },
  taggedArea: { group: 'places', imagined: [34, 0, 0, 0, 0, 0, 2, 4], mostOdds: 20 },
  profileTown: { group: 'profile', imagined: [18, 0, 0, 6, 4, 2, 1, 9], mostOdds: 50 },
  profileArea: { group: 'profile', imagined: [31, 0, 0, 0, 0, 0, 1, 8], mostOdds: 50 },
  /** "Nurse in Little Rock, AR". */
  bio: { group: 'profile', imagined: [20, 0, 0, 5, 3, 2, 1, 9], mostOdds: 20 },
  /** "I live in", "here in"; and a subreddit or a server that is named for a place. */
  statement: { group: 'words', imagined: [17, 0, 0, 5, 4, 2, 1, 11], mostOdds: 10 },
  /** Any other place name in a post. Its strength is its odds (see `name-odds.ts`), so these add up to even. */
  mention: { group: 'words', imagined: [30, 0, 0, 16, 24, 16, 14, 100], mostOdds: 1.5 },
  language: { group: 'locale', imagined: [85, 0, 0, 0, 0, 0, 0, 15], mostOdds: 10 },
  timeZone: { group: 'locale', imagined: [70, 0, 0, 0, 0, 0, 0, 30], mostOdds: 10 },
  /** What an earlier run knew, under the group that told it most: see `remembered.ts`. */
  earlierPlaces: { group: 'places', ...AS_IT_STANDS },
  earlierProfile: { group: 'profile', ...AS_IT_STANDS },
  earlierWords: { group: 'words', ...AS_IT_STANDS },
  earlierTies: { group: 'ties', ...AS_IT_STANDS },
} satisfies Record<string, Kind>;

export const REPORT_KINDS: readonly Kind[] = Object.values(KINDS);
export const REPORT = Object.fromEntries(Object.keys(KINDS).map((name, at) => [name, at])) as Record<
  keyof typeof KINDS,
  number
>;

/** For each kind, the odds of each outcome against a miss, given how many users had each beside the imagined ones. */
export function errorModelOf(counted: ArrayLike<number> = []): Float64Array {
  const rows = REPORT_KINDS.map(({ imagined, mostOdds }, kind) => {
    const counts = imagined.map((count, outcome) => count + (counted[kind * OUTCOMES + outcome] ?? 0));
    const hits = counts.reduce((sum, count) => sum + count, -counts[MISS]);
    return counts.map((count, outcome) => (outcome === MISS ? 1 : count / Math.max(counts[MISS], hits / mostOdds)));
  });
  return Float64Array.from(rows.flat());
}

/** The summed odds of a kind's outcomes from `first` up to `end`. */
export function oddsOf(errorModel: Float64Array, kind: number, first = INSIDE, end = MISS): number {
  let odds = 0;
  for (let outcome = first; outcome < end; outcome++) odds += errorModel[kind * OUTCOMES + outcome];
  return odds;
}

export const groupOf = (kind: number): ReportGroup => REPORT_KINDS[kind].group;

export const isRemembered = (kind: number): boolean => kind >= REPORT.earlierPlaces;

/** A place on a post or in a profile. Unlike what posts say, it does not follow their subject. */
export const isFirm = (kind: number): boolean => groupOf(kind) === 'places' || groupOf(kind) === 'profile';
