import { extent, max, min, polygonArea, sort } from 'd3';
import { Frame, type LonLat, middleOf, RADIANS_PER_DEGREE } from '../map/view.ts';

// Every area belongs in the opening view. A far part that would shrink the rest, as Alaska does, gets an inset.

/** Only a ring with this share of its area's largest decides where the frames are. */
const MAJOR_SHARE = 0.05;
/** A lesser ring is framed if it widens a frame by at most this share, as each of a chain of islands does. */
const ISLAND_REACH = 0.15;
/** In radians: an inset shows some 500 km, or it could be anywhere. */
const LEAST_INSET_SPAN = 0.08;
/** An inset lies this many degrees from the rest, and leaves the rest a box of at most this share. */
const [LEAST_GAP, MOST_OF_BOX] = [3, 0.75];
const [MOST_CUTS, WIDEST_DEGREES] = [3, 100];
const AXES = [0, 1];

interface Area {
  /** What an inset is called for it; undefined if it must stay in the main frame. */
  readonly insetName?: string;
  readonly rings: readonly LonLat[][];
}

/** A ring and its box, in degrees of latitude. */
interface Piece {
  readonly area: Area;
  readonly ring: readonly LonLat[];
  readonly share: number;
  readonly low: readonly number[];
  readonly high: readonly number[];
}

type Box = Pick<Piece, 'low' | 'high'>;

const boxOf = (pieces: readonly Box[]): Box => ({
  low: AXES.map((axis) => min(pieces, ({ low }) => low[axis]) ?? 0),
  high: AXES.map((axis) => max(pieces, ({ high }) => high[axis]) ?? 0),
});
const sidesOf = ({ low, high }: Box): number[] => AXES.map((axis) => high[axis] - low[axis]);
const sizeOf = (pieces: readonly Box[]): number => Math.max(...sidesOf(boxOf(pieces)));
const areaOf = (pieces: readonly Box[]): number => sidesOf(boxOf(pieces)).reduce((a, b) => a * b);

/** The pieces on either side of the widest empty strip that `isGood` allows, the more numerous first. */
function cutAtGap(
  pieces: readonly Piece[],
  isGood: (gap: number, most: Piece[], few: Piece[]) => boolean,
): Piece[][] | undefined {
  let [widest, best]: [number, Piece[][] | undefined] = [LEAST_GAP, undefined];
  for (const axis of AXES) {
    const sorted = sort(pieces, ({ low }) => low[axis]);
    let reach = sorted[0].high[axis];
    for (const [at, { low, high }] of sorted.entries()) {
      const gap = low[axis] - reach;
      reach = Math.max(reach, high[axis]);
      if (gap <= widest) continue;
      const [most, few] = sort([sorted.slice(0, at), sorted.slice(at)], ({ length }) => -length);
      if (isGood(gap, most, few)) [widest, best] = [gap, [most, few]];
    }
  }
  return best;
}

const isWorthAnInset = (_: number, most: Piece[], few: Piece[]): boolean =>
  few.every(({ area }) => area.insetName) &&
  2 * few.length <= most.length &&
  areaOf(most) < MOST_OF_BOX * areaOf([...most, ...few]);

/** The main part, and then the far ones. */
function partsOf(pieces: readonly Piece[]): (readonly Piece[])[] {
  let main = pieces;
  const far: Piece[][] = [];
  while (far.length < MOST_CUTS) {
    const [most, few] = cutAtGap(main, isWorthAnInset) ?? [];
    if (few === undefined) break;
    main = most;
    far.push(...(cutAtGap(few, (gap) => gap > sizeOf(few) / 4) ?? [few]));
  }
  const isWorld = sizeOf(main) > WIDEST_DEGREES || far.some((part) => sizeOf(part) > WIDEST_DEGREES / 2);
  return isWorld ? [pieces] : [main, ...far];
}

export function framesOf(areas: readonly Area[]): { frame: Frame; insets: [name: string, frame: Frame][] } {
  const [lon, lat] = middleOf(areas.flatMap(({ rings }) => rings.map(([first]) => first))).middle;
  const flat = ([x, y]: LonLat): LonLat => [(((x - lon + 900) % 360) - 180) * Math.cos(lat * RADIANS_PER_DEGREE), y];
  const pieces = areas.flatMap((area) => {
    const { rings } = area;
    const flats = rings.map((ring) => ring.map(flat));
    const sizes = flats.map((ring) => Math.abs(polygonArea(ring)) + Number.MIN_VALUE);
    return rings.map((ring, at): Piece => {
      const [[left, right], [bottom, top]] = AXES.map((axis) => extent(flats[at], (point) => point[axis]) as number[]);
      return { area, ring, share: sizes[at] / Math.max(...sizes), low: [left, bottom], high: [right, top] };
    });
  });
  const parts = partsOf(pieces.filter(({ share }) => share >= MAJOR_SHARE));
  const [[, frame], ...insets] = parts.map((part, at): [string, Frame] => {
    const [own, framed] = [new Set(part.map(({ area }) => area)), [...part]];
    const islands = pieces.filter(({ area, share }) => share < MAJOR_SHARE && own.has(area));
    let box = boxOf(part);
    for (const island of sort(islands, (one) => areaOf([box, one]))) {
      const [now, wider] = [sidesOf(box), sidesOf(boxOf([box, island]))];
      if (AXES.some((axis) => wider[axis] - now[axis] > ISLAND_REACH * sizeOf([box]))) continue;
      box = boxOf([box, island]);
      framed.push(island);
    }
    const names = [...new Set([...own].map(({ insetName }) => insetName))];
    const points = framed.flatMap(({ ring }) => ring);
    return [
      `${names[0]}${names.length > 1 ? ' and nearby' : ''}`,
      new Frame(points, true, at > 0 ? LEAST_INSET_SPAN : undefined),
    ];
  });
  return { frame, insets };
}
