import { lowerBound } from '../../bytes/search.ts';
import type { Accuracy, Group } from '../evaluation.ts';
import { accuracyOf, type Errors } from './accuracy.ts';

/** No figure is given for fewer users than this: it would be noise, and it could describe a person. */
export const MIN_GROUP = 10;
const MOST_GROUPS = 60;
export const OTHER = 'other';

/** Puts each user in a group, or with a code of -1 in none. */
export interface Grouping {
  readonly codes: Int32Array;
  readonly names: readonly string[];
  /** Whether the names have an order of their own. If not, the largest group comes first. */
  readonly isOrdered: boolean;
  /** How many groups to show before pooling the rest. */
  readonly mostGroups?: number;
}

const BAND_STARTS = [0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000];
const BAND_NAMES = BAND_STARTS.map((start, band) => {
  const last = BAND_STARTS[band + 1] - 1;
  return Number.isNaN(last) ? `${start}+` : last === start ? `${start}` : `${start}-${last}`;
});

/** Groups counts, as of neighbours or posts, in bands that widen. */
export function byBand(counts: ArrayLike<number>): Grouping {
  const codes = Int32Array.from(counts, (count) => lowerBound(BAND_STARTS, count + 1) - 1);
  return { codes, names: BAND_NAMES, isOrdered: true };
}

/** Makes several groupings at once, from a name in each for every user. An empty name is in no group. */
export function byNames(users: number, groupings: number, namesOf: (user: number) => readonly string[]): Grouping[] {
  const all = Array.from({ length: groupings }, () => ({
    codes: new Int32Array(users),
    known: new Map<string, number>(),
  }));
  for (let user = 0; user < users; user++) {
    for (const [grouping, name] of namesOf(user).entries()) {
      const { codes, known } = all[grouping];
      if (name !== '' && !known.has(name)) known.set(name, known.size);
      codes[user] = known.get(name) ?? -1;
    }
  }
  return all.map(({ codes, known }) => ({ codes, names: [...known.keys()], isOrdered: false }));
}

export function byName(users: number, nameOf: (user: number) => string): Grouping {
  return byNames(users, 1, (user) => [nameOf(user)])[0];
}

/** The members of each group that is large enough to show, and then the rest as one group if they are. */
export function membersOf({
  codes,
  names,
  isOrdered,
  mostGroups = MOST_GROUPS,
}: Grouping): [name: string, users: Int32Array][] {
  const sizes = new Int32Array(names.length);
  for (const code of codes) if (code >= 0) sizes[code]++;
  const large = [...names.keys()].filter((code) => sizes[code] >= MIN_GROUP);
  if (!isOrdered) large.sort((a, b) => sizes[b] - sizes[a] || (names[a] < names[b] ? -1 : 1));
  const shown = large.slice(0, mostGroups);
  const slotOf = new Int32Array(names.length).fill(shown.length);
  for (const [slot, code] of shown.entries()) slotOf[code] = slot;
  const counts = new Int32Array(shown.length + 1);
  for (const [code, size] of sizes.entries()) counts[slotOf[code]] += size;
  const members = Array.from(counts, (count) => new Int32Array(count));
  for (let user = codes.length - 1; user >= 0; user--) {
    if (codes[user] >= 0) members[slotOf[codes[user]]][--counts[slotOf[codes[user]]]] = user;
  }
  return members
    .map((users, slot): [string, Int32Array] => [names[shown[slot]] ?? OTHER, users])
    .filter(([, users]) => users.length >= MIN_GROUP);
}

/** The median and the mean are of the located users alone, who may be too few even in a large group. */
export function shownAccuracy(errors: Errors): Accuracy {
  const accuracy = accuracyOf(errors);
  return accuracy.located < MIN_GROUP ? { ...accuracy, median_km: null, mean_km: null } : accuracy;
}

/** Accuracy in each group. `isSameArea` is for groups that are areas. */
export function breakDown(errors: Errors, grouping: Grouping, isSameArea?: (user: number) => boolean): Group[] {
  return membersOf(grouping).map(([group, users]) => ({
    group,
    ...shownAccuracy(Float64Array.from(users, (user) => errors[user])),
    ...(isSameArea && { same_area: users.filter(isSameArea).length / users.length }),
  }));
}
