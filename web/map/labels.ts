import type { PlaceLabel } from '../../shared/report/data.ts';
import { svg } from '../dom.ts';
import { count } from '../format.ts';
import { INK, MUTED, textWidth } from '../theme.ts';
import { EARTH_RADIUS_KM, isInView, toScreen, type View } from './view.ts';

const FONT_PX = 11;
const PIXELS_A_LABEL = 17_000;
/** However small the map, it tries to name this many of the places that it is about. */
const LEAST_LABELS = 10;
/** With this many of its own places named, a map needs no others to tell where it is. */
const ENOUGH_TO_ORIENT = 5;
/** Where a name may stand, in order of choice: above its place, below, to the right, to the left, at the corners. */
const [ACROSS, DOWN] = [
  [0, 0, 1, -1, 1, -1, 1, -1],
  [-1, 1, 0, 0, -1, -1, 1, 1],
];

type Box = Readonly<Record<'left' | 'right' | 'top' | 'bottom', number>>;

const boxAround = (x: number, y: number, halfWidth: number, halfHeight: number): Box => ({
  left: x - halfWidth,
  right: x + halfWidth,
  top: y - halfHeight,
  bottom: y + halfHeight,
});

const overlap = (a: Box, b: Box, gap = 0): boolean =>
  a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;

interface Place {
  readonly name: string;
  readonly x: number;
  readonly y: number;
}

function placesInView(view: View, labels: readonly PlaceLabel[]): Place[] {
  return labels.flatMap(([name, lat, lon]) => {
    const [x, y] = toScreen(view, lat, lon);
    return isInView(view, [x, y]) ? { name, x, y } : [];
  });
}

/** The white outline is a text of its own, since few renderers but browsers know `paint-order`. */
export function haloed(text: string, x: number, y: number): SVGElement[] {
  const at = { x: x.toFixed(1), y: y.toFixed(1) };
  const halo = { fill: 'white', stroke: 'white', 'stroke-width': 2.6, 'stroke-linejoin': 'round' };
  return [svg('text', { ...at, ...halo }, text), svg('text', at, text)];
}

/**
 * As many of the map's `own` places as fit, the earlier ones first. `others` only help to tell where a map is, so they
 * are grey, and appear only when the own places are few and all named.
 */
export function drawNames(view: View, own: readonly PlaceLabel[], others: readonly PlaceLabel[]): SVGElement {
  const { width, height } = view;
  const room = (width * height) / PIXELS_A_LABEL;
  // The buttons and the scale bar are there already.
  const taken = [boxAround(width, 0, 115, 42), boxAround(width, height, 105, 30)];
  const isFree = (box: Box, gap: number): boolean =>
    box.left >= 0 &&
    box.right <= width &&
    box.top >= 0 &&
    box.bottom <= height &&
    !taken.some((other) => overlap(box, other, gap));
  const boxesOf = ({ name, x, y }: Place): Box[] => {
    const half = textWidth(name, FONT_PX) / 2;
    return ACROSS.map((across, side) =>
      boxAround(x + across * (half + (DOWN[side] === 0 ? 9 : 3)), y + DOWN[side] * 12, half, 6),
    );
  };
  const write = (group: SVGElement, { name, x, y }: Place, box: Box): void => {
    taken.push(box, boxAround(x, y, 1, 1));
    group.append(
      svg('circle', { cx: x.toFixed(1), cy: y.toFixed(1), r: 1.1 }),
      ...haloed(name, box.left, box.bottom - 2),
    );
  };
  const [places, landmarks] = [svg('g', { class: 'places', fill: INK }), svg('g', { class: 'landmarks', fill: MUTED })];

  const wanted = placesInView(view, [...new Set(own)]).slice(0, Math.max(room, LEAST_LABELS));
  let named = 0;
  for (const place of wanted) {
    const free = boxesOf(place).filter((box) => isFree(box, 2));
    if (free.length === 0) continue;
    const hidesNoPlace = (box: Box): boolean => !wanted.some(({ x, y }) => overlap(box, boxAround(x, y, 2, 2)));
    write(places, place, free.slice(0, 4).find(hidesNoPlace) ?? free[0]);
    named++;
  }
  const needsLandmarks = named === wanted.length && named < ENOUGH_TO_ORIENT;
  for (const place of needsLandmarks ? placesInView(view, others) : []) {
    if (named >= room) break;
    const [above] = boxesOf(place);
    if (!isFree(above, 14)) continue;
    write(landmarks, place, above);
    named++;
  }
  return svg('g', { 'font-size': FONT_PX }, landmarks, places);
}

/** True at the view's middle, and left out of views so wide that it would be true nowhere else. */
export function drawScaleBar({ width, height, pixel, projection }: View): SVGElement {
  if (2 * projection.scale() < width || pixel * width > 1.5) return svg('g');
  const kmAPixel = pixel * EARTH_RADIUS_KM;
  const mostKm = kmAPixel * Math.min(90, width / 3);
  const power = 10 ** Math.floor(Math.log10(mostKm));
  const km = power * ([5, 2].find((step) => step * power <= mostKm) ?? 1);
  return svg(
    'g',
    {
      class: 'scale',
      transform: `translate(${width - 8},${height - 6})`,
      'font-size': 10,
      'text-anchor': 'end',
      fill: MUTED,
    },
    svg('path', { d: `M0,-4v4h${(-km / kmAPixel).toFixed(1)}v-4`, fill: 'none', stroke: MUTED }),
    ...haloed(`${count(km)} km`, -4, -5),
  );
}
