import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, widenTo } from '../../places/area-tree.ts';
import type { AreaCounts } from '../prior/area-prior.ts';
import { keyOfArea, siteOfKey } from '../prior/sites.ts';
import type { FoundReport } from './find-reports.ts';
import { REPORT } from './report-kinds.ts';

// A festival, a park or an airport draws far more users with GPS points than live there. Such a point says which region
// its author visits, and nothing of their town.

/** A town is a destination when it has this many times the usual number of such users for its people, and this many more. */
const [USUAL_TIMES, MORE_USERS] = [20, 5];
/** Visitors come from farther than those who merely tag a region. */
const VISIT_STRENGTH = 0.25;

/** Given the users with a point in each area. */
export function findDestinations({ nodes, counts }: AreaCounts): number[] {
  const { people, levels } = loadAreaTree();
  const towns = [...nodes.keys()].filter((at) => levels[nodes[at]] === LEVEL.place);
  const rateAt = (at: number): number => counts[at] / people[nodes[at]];
  let half = towns.reduce((sum, at) => sum + counts[at], 0) / 2;
  const median = towns
    .toSorted((a, b) => rateAt(a) - rateAt(b))
    .find((at) => {
      half -= counts[at];
      return half <= 0;
    });
  const isCrowded = (at: number): boolean =>
    counts[at] > MORE_USERS + USUAL_TIMES * rateAt(median ?? at) * people[nodes[at]];
  return towns.filter(isCrowded).map((at) => nodes[at]);
}

export const regionAround = (area: number): number => widenTo(loadAreaTree(), area, LEVEL.region);

export function discountVisit(report: FoundReport, destinations: ReadonlySet<number>): FoundReport {
  if (report.kind !== REPORT.point || destinations.size === 0) return report;
  const { area } = siteOfKey(report.key);
  return destinations.has(area)
    ? { kind: REPORT.taggedArea, key: keyOfArea(regionAround(area)), strength: VISIT_STRENGTH }
    : report;
}
