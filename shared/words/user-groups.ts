import { roundCoordinate } from '../geo/round.ts';
import { type LatLon, latLonOf } from '../geo/vectors.ts';
import { SITE } from './training.ts';
import { SAME_USER, type Uses } from './uses.ts';
import { MIN_WORD_USERS, type UserGroup } from './word-table.ts';

// A word's users are counted on ever coarser grids. A cell with enough of them is a group, and the rest pass on. A word
// may have only eight users in a city, whom a grid's line would part. So each grid is also laid shifted by half a cell,
// which puts users within half a side of one another in one cell, and a group takes in those just outside its cell.

const SIDES_DEGREES = [0.08, 0.25, 0.7, 2.5, 10];
const SHIFTS = [
  [0, 0],
  [0.5, 0.5],
  [0, 0.5],
  [0.5, 0],
];
const GRIDS = SIDES_DEGREES.flatMap((side) => SHIFTS.map(([north, east]) => ({ side, north, east })));
export const MAX_GROUPS_A_WORD = 40;
const FEW = MIN_WORD_USERS - 1;

/** For each of a word's users, the site where they wrote it most. */
function usualSites({ marks, sites }: Uses): LatLon[] {
  const usual: number[] = [];
  for (let use = 0, at = 0; use < marks.length; use++, at += SITE) {
    if (marks[use] !== SAME_USER) usual.push(at);
    else if (sites[at + 3] > sites[usual[usual.length - 1] + 3]) usual[usual.length - 1] = at;
  }
  return usual.map((at) => latLonOf(sites[at], sites[at + 1], sites[at + 2]));
}

/** The users of each cell that has enough, most first. */
function fullCells(users: readonly LatLon[], { side, north, east }: (typeof GRIDS)[number]): LatLon[][] {
  const cells = new Map<number, LatLon[]>();
  for (const user of users) {
    const cell = (((user.lat + 90) / side + north) << 13) | ((user.lon + 180) / side + east);
    if (!cells.get(cell)?.push(user)) cells.set(cell, [user]);
  }
  return [...cells.values()].filter(({ length }) => length >= MIN_WORD_USERS).sort((a, b) => b.length - a.length);
}

/** The mean, in coarser steps for a wider group, where one distant member could move it far. */
function middleOf(members: readonly LatLon[], axis: keyof LatLon, side: number, decimals: number): number {
  const step = Math.max(0.02, side / 8);
  const mean = members.reduce((sum, user) => sum + user[axis], 0) / members.length;
  return roundCoordinate(Math.round(mean / step) * step, Math.min(decimals, 2));
}

/** The largest groups of a word's users, most first. */
export function groupUsers(uses: Uses, decimals: number): UserGroup[] {
  const groups: (LatLon & { users: number; readonly side: number })[] = [];
  let left = usualSites(uses).sort((a, b) => a.lat - b.lat);
  for (const grid of GRIDS) {
    const { side } = grid;
    // Most words are rare, and latitudes alone show that they fill no cell.
    if (!left.some(({ lat }, at) => at >= FEW && lat - left[at - FEW].lat < side)) continue;
    const cells = fullCells(left, grid).slice(0, MAX_GROUPS_A_WORD);
    const fresh = cells.map((members) => ({
      lat: middleOf(members, 'lat', side, decimals),
      lon: middleOf(members, 'lon', side, decimals),
      users: members.length,
      side,
    }));
    const grouped = new Set(cells.flat());
    left = left.filter((user) => {
      if (grouped.has(user)) return false;
      const near = fresh.find(({ lat, lon }) => Math.abs(lat - user.lat) < side && Math.abs(lon - user.lon) < side);
      if (near) near.users++;
      return near === undefined;
    });
    groups.push(...fresh);
  }
  return groups
    .sort((a, b) => b.users - a.users)
    .slice(0, MAX_GROUPS_A_WORD)
    .map(({ lat, lon, users, side }) => [lat, lon, users, Math.max(side, 2 / 10 ** decimals)]);
}
