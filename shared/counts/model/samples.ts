import { hashText } from '../../bytes/hash.ts';
import { WORLD } from '../../places/area-tree.ts';
import type { Districts } from '../districts/districts.ts';
import { Author } from '../tally/author.ts';
import type { Cohort } from '../tally/cohorts.ts';
import { nodeOf, pieceOf } from '../tally/geography.ts';
import { asAuthor, type HeldOut } from '../tally/held-out.ts';
import { STRATUM } from '../tally/tally.ts';
import { type HeldOutSums, type Probe, sumProbes } from './reading.ts';

/** Labelled users, as a sample of those who were placed by ties and words. */
export interface Sample {
  /** Anchors are those whose own profile or tags name an area. */
  readonly of: 'anchors' | 'seeds';
  labelledIn(area: number): number;
  heldOutIn(area: number): HeldOutSums;
}

const FEWEST_LABELLED = 20;

const reused = new Author();

/** Nothing for one who says where they live in another way too, and so is unlike the users to be estimated. */
export function toProbe(user: HeldOut, districts?: Districts): Probe | undefined {
  const author = asAuthor(user, reused);
  if (author.reported() >= 0) return undefined;
  let { home } = user;
  if (districts) {
    author.hash = hashText(user.key);
    districts.place(author);
  }
  if (districts && home !== WORLD) {
    const [drawn, point] = [districts.drawIn(home, author.hash), user.homePoint];
    home = point ? pieceOf(districts.at(point.lat, point.lon), nodeOf(drawn)) : drawn;
  }
  const probe = { home, areas: [WORLD], probabilities: [1 - author.unseeded / 100] };
  for (let at = 0; at < author.size; at++) {
    probe.areas.push(author.areas[at]);
    probe.probabilities.push(author.percents[at] / 100);
  }
  return probe;
}

/** Those that are large enough, in the order in which they are used. `homesIn` counts the exact homes. */
export function samplesOf(
  { tally, heldOut, maxRadiusKm = Number.POSITIVE_INFINITY }: Cohort,
  homesIn: (area: number) => number,
  districts?: Districts,
): Sample[] {
  const all = {
    anchors: (area: number): number => tally.sum(STRATUM.reporting, area),
    seeds: (area: number): number => homesIn(area) + tally.sum(STRATUM.seeds, area),
  };
  const isLimited = Number.isFinite(maxRadiusKm);
  return (['anchors', 'seeds'] as const).flatMap((of) => {
    const probes = heldOut
      .filter(({ isAnchor = false }) => isAnchor === (of === 'anchors'))
      .filter(({ radiusKm }) => !isLimited || (radiusKm ?? Number.NaN) <= maxRadiusKm)
      .flatMap((user) => toProbe(user, districts) ?? []);
    const heldOutIn = sumProbes(probes);
    // Under a limit on the radius, a labelled user is a sample of those who pass it only if they would pass it themselves.
    const labelledIn = isLimited ? (area: number): number => heldOutIn(area).members : all[of];
    return labelledIn(WORLD) >= FEWEST_LABELLED ? [{ of, labelledIn, heldOutIn }] : [];
  });
}
