import { quadtree } from 'd3';
import type { UserGroup } from '../../shared/words/word-table.ts';
import { svg } from '../dom.ts';
import { count, distance } from '../format.ts';
import type { KeyEntry } from '../key.ts';
import { BLUE, PALE_BLUE } from '../theme.ts';
import type { Backdrop } from './backdrop.ts';
import { isInView, type Layer, RADIANS_PER_DEGREE, toScreen, type View } from './view.ts';

/** A group whose users may lie this many pixels apart is not at its circle in any useful sense. */
const SCATTERED_PX = 90;
/** Nor is one that is wider than any city's surroundings at a town, however small the map. */
const SCATTERED_DEGREES = 2;
const LEAST_RADIUS_PX = 1.6;
const NEAR_KM = 30;

interface Circle {
  /** Its largest group, which it stands on. */
  readonly first: UserGroup;
  readonly x: number;
  readonly y: number;
  users: number;
  readonly isScattered: boolean;
}

/**
 * Joins each group, largest first, to a circle within `reachPx` of it, or starts one. Unlike a grid's cells, the
 * circles then stand on the cities.
 */
function cluster(groups: readonly UserGroup[], view: View, reachPx: number): Circle[] {
  const [gathered, scattered] = [0, 1].map(() =>
    quadtree<Circle>(
      [],
      ({ x }) => x,
      ({ y }) => y,
    ),
  );
  for (const group of groups) {
    const [lat, lon, users, degrees] = group;
    const [x, y] = toScreen(view, lat, lon);
    if (!isInView(view, [x, y], reachPx)) continue;
    const isScattered =
      degrees > SCATTERED_DEGREES || degrees * RADIANS_PER_DEGREE * view.projection.scale() > SCATTERED_PX;
    const circles = isScattered ? scattered : gathered;
    const near = circles.find(x, y, reachPx);
    if (near) near.users += users;
    else circles.add({ first: group, x, y, users, isScattered });
  }
  return [...gathered.data(), ...scattered.data()].sort((a, b) => b.users - a.users);
}

function sizeKey(most: number, radiusOf: (users: number) => number, noun: string): KeyEntry[] {
  const power = 10 ** Math.floor(Math.log10(most));
  const largest = power * ([5, 2].find((step) => step * power <= most) ?? 1);
  return [largest / 100, largest / 10, largest]
    .filter((users) => users >= 5)
    .map((users) => ({
      name: `${count(users)}${users === largest ? ` ${noun}` : ''}`,
      colour: PALE_BLUE,
      mark: 'dot',
      radiusPx: radiusOf(users),
    }));
}

const SCATTERED_KEY: KeyEntry = { name: 'scattered widely', colour: BLUE, mark: 'ring', dashes: '2 2', radiusPx: 6 };

/** Circles whose areas are in proportion to their users, each named for a town. The groups must come largest first. */
export function circleLayer(groups: readonly UserGroup[], { townNear }: Backdrop, noun: string): Layer {
  return (view) => {
    const largestPx = Math.min(24, Math.max(14, view.width / 40));
    const reachPx = largestPx / 3;
    const circles = cluster(groups, view, reachPx).map((circle) => {
      const [lat, lon, , degrees] = circle.first;
      const { town, km, isInReach } = townNear(
        lat,
        lon,
        Math.max(reachPx / view.projection.scale(), (degrees * RADIANS_PER_DEGREE) / 2),
      );
      return { ...circle, town, km, isNear: isInReach || km <= NEAR_KM };
    });
    if (circles.length === 0) return { shapes: svg('g') };
    const most = circles[0].users;
    // With few users, the largest circle stays small, so that five people do not look like a metropolis.
    const radiusOf = (users: number): number =>
      Math.max(LEAST_RADIUS_PX, largestPx * Math.sqrt(users / Math.max(most, 40)));
    const shapes = circles.map(({ x, y, users, isScattered, town: [name], km, isNear }) => {
      const where = isNear
        ? `${isScattered ? 'around' : 'near'} ${name}`
        : `about ${distance(Math.round(km))} km from ${name}`;
      return svg('circle', {
        cx: x.toFixed(1),
        cy: y.toFixed(1),
        r: radiusOf(users).toFixed(1),
        'data-label': `${count(users)} ${noun} ${isScattered ? 'scattered widely, ' : ''}${where}`,
        ...(isScattered && { 'fill-opacity': 0.08, stroke: BLUE, 'stroke-dasharray': '2 2' }),
      });
    });
    const paint = { fill: BLUE, 'fill-opacity': 0.55, stroke: 'white', 'stroke-width': 0.6 };
    return {
      shapes: svg('g', { class: 'users', ...paint }, ...shapes),
      key: [
        ...sizeKey(most, radiusOf, noun),
        ...(circles.some(({ isScattered }) => isScattered) ? [SCATTERED_KEY] : []),
      ],
      names: circles.filter(({ isNear, isScattered }) => isNear && !isScattered).map(({ town }) => town),
    };
  };
}
