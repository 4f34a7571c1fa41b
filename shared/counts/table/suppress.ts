import { sumOf } from '../../stats/sums.ts';
import type { Area } from './areas.ts';

// An area's figures less those of its shown parts are the figures of the rest. Where that rest is under the least size,
// the largest part takes it in: its mean is of both together, and its count is given as if the rest had one fixed size,
// with an interval that covers every size that it could have. Subtraction then says no more than "suppressed" does.
//
// This is done from the world down, for all areas whatever the request, so every table of a cohort agrees. An area that
// was moved passes the move on to its own largest part, or else the sum of its parts would undo it.

/** The few authors of an area, or of the world, who are in none of its shown parts. */
export interface Rest {
  readonly around?: Area;
  readonly shown: readonly Area[];
  readonly authors: number;
}

/** An area's figures, before they are rounded into a row. */
export interface Cell {
  readonly area: Area;
  readonly authors: number;
  readonly low: number;
  readonly high: number;
  readonly posts: number;
  readonly state: 'shown' | 'zero' | 'suppressed';
  /** The rests that it has taken in. */
  readonly rests?: readonly Rest[];
}

type Whole = Pick<Cell, 'authors' | 'posts' | 'state' | 'rests'> & { readonly area?: Area };

export interface Protection {
  readonly minSize: number;
  /** The size that a small rest is given. */
  readonly standIn: number;
}

/** An estimate under this rounds to nobody. One known author is never under it. */
export const ZERO_BELOW = 0.5;

export const reaches = (authors: number, minSize: number): boolean => authors >= minSize - 1e-9;

const suppress = (cell: Cell): Cell => (cell.state === 'shown' ? { ...cell, state: 'suppressed' } : cell);

/** `whole` is as it is published, and truly has `authors`. */
function protectParts(whole: Whole, authors: number, parts: Cell[], { minSize, standIn }: Protection): Cell[] {
  if (whole.state !== 'shown') return parts.map(suppress);
  const shown = parts
    .filter(({ state }) => state === 'shown')
    .sort((a, b) => b.authors - a.authors || (a.area.key < b.area.key ? -1 : 1));
  const rest = authors - sumOf(shown, (part) => part.authors);
  if (shown.length === 0 || reaches(rest, minSize)) return parts;
  const isTelling = rest - sumOf(parts, (part) => (part.state === 'zero' ? part.authors : 0)) >= ZERO_BELOW;
  const own = isTelling ? [{ around: whole.area, shown: shown.map(({ area }) => area), authors: rest }] : [];
  const rests = [...(whole.rests ?? []), ...own];
  if (rests.length === 0) return parts;
  const [largest, ...others] = shown;
  const [both, posts] = (['authors', 'posts'] as const).map((of) => whole[of] - sumOf(others, (part) => part[of]));
  const moved = both - (isTelling ? standIn : rest);
  const blurred: Cell = {
    ...largest,
    authors: moved,
    low: Math.max(0, largest.low + moved - largest.authors - rests.length * (minSize - standIn)),
    high: largest.high + moved - largest.authors + rests.length * standIn,
    posts: (Math.max(0, posts) * moved) / both,
    rests,
  };
  // One that is too small to move joins the rest instead.
  return parts.map((part) => (part !== largest ? part : reaches(moved, minSize) ? blurred : suppress(part)));
}

/** What may be published of each area. `cells` are of the table's level and of all those above it. */
export function protect(
  cells: readonly Cell[],
  world: Pick<Cell, 'authors' | 'posts'>,
  protection: Protection,
): Map<Area, Cell> {
  const safe = new Map(cells.map((cell) => [cell.area, cell]));
  const families = new Map<Area | undefined, Cell[]>();
  for (const cell of cells) if (!families.get(cell.area.parent)?.push(cell)) families.set(cell.area.parent, [cell]);
  const descend = (whole: Whole, authors: number): void => {
    const parts = families.get(whole.area);
    if (parts === undefined) return;
    protectParts(whole, authors, parts, protection).forEach((part, at) => {
      safe.set(part.area, part);
      descend(part, parts[at].authors);
    });
  };
  if (protection.minSize > 1) descend({ ...world, state: 'shown' }, world.authors);
  return safe;
}
