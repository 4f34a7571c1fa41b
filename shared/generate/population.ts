import type { LatLon } from '../geo/vectors.ts';
import { Draws, proportionalTable } from './random.ts';

// A resident is a number in geographic order: town by town, and along a Hilbert curve within a town, so that near
// numbers are near homes. Nothing is stored for a resident, and no file shows that number.

export interface WorldTown extends LatLon {
  readonly name: string;
  readonly countryCode: string;
  readonly population: number;
  /** Its share of the users, in people, where that is not its population. */
  readonly weight?: number;
}

/** Residents come in circles of next-door neighbours, and a circle lies in one town. */
export const CIRCLE_BITS = 4;
export const CIRCLE = 1 << CIRCLE_BITS;
/** No home is farther than this from the middle of its town. */
export const TOWN_REACH_KM = 50;

const KM_PER_DEGREE = 111.195;
const CURVE_SIDE = 1 << 14;

export interface Population {
  readonly users: number;
  readonly circles: number;
  readonly towns: readonly WorldTown[];
  /** Town `t` holds the circles from `firstCircle[t]` up to `firstCircle[t + 1]`. */
  readonly firstCircle: Int32Array;
  townOf(resident: number): number;
  homeOf(resident: number): LatLon;
}

/** Rounded to the five decimals that the files hold, so that what is planted is what is read. */
export function moveKm({ lat, lon }: LatLon, eastKm: number, northKm: number): LatLon {
  const movedLon = lon + eastKm / (KM_PER_DEGREE * Math.cos((lat * Math.PI) / 180));
  const movedLat = lat + northKm / KM_PER_DEGREE;
  return { lat: Math.round(movedLat * 1e5) / 1e5, lon: Math.round((((movedLon + 540) % 360) - 180) * 1e5) / 1e5 };
}

/** The cell at a position along the Hilbert curve that fills a square of `CURVE_SIDE` cells. */
function hilbertCell(position: number): [x: number, y: number] {
  let [x, y] = [0, 0];
  for (let side = 1, rest = position; side < CURVE_SIDE; side <<= 1, rest >>= 2) {
    const right = (rest >> 1) & 1;
    const up = (rest ^ right) & 1;
    if (up === 0) {
      const swapped = right ? side - 1 - x : x;
      x = right ? side - 1 - y : y;
      y = swapped;
    }
    x += side * right;
    y += side * up;
  }
  return [x, y];
}

/** The point at a fraction of the way along a town's curve. Homes thin out exponentially from the middle. */
function pointInTown(town: WorldTown, fraction: number): LatLon {
  const [x, y] = hilbertCell(Math.floor(fraction * CURVE_SIDE * CURVE_SIDE));
  const [east, north] = [(2 * x + 1) / CURVE_SIDE - 1, (2 * y + 1) / CURVE_SIDE - 1];
  const shareInside = Math.max(east * east, north * north);
  const meanKm = 1 + Math.sqrt(town.population) / 500;
  const km = -meanKm * Math.log(1 - shareInside * (1 - Math.exp(-TOWN_REACH_KM / meanKm)));
  const scale = km / Math.sqrt(east * east + north * north);
  return moveKm(town, east * scale, north * scale);
}

/** Shares users among towns in proportion to their population. */
export function settle(candidates: readonly WorldTown[], users: number, seed: number): Population {
  const circles = Math.ceil(users / CIRCLE);
  const townOfCircle = proportionalTable(
    candidates.map((town) => town.weight ?? town.population),
    circles,
  );
  const towns: WorldTown[] = [];
  const starts: number[] = [];
  for (let circle = 0; circle < circles; circle++) {
    const town = candidates[townOfCircle[circle]];
    if (town !== towns.at(-1)) {
      towns.push(town);
      starts.push(circle);
    }
    townOfCircle[circle] = towns.length - 1;
  }
  const firstCircle = Int32Array.of(...starts, circles);
  const draws = new Draws(seed, 'homes');
  const townOf = (resident: number): number => townOfCircle[resident >> CIRCLE_BITS];
  const homeOf = (resident: number): LatLon => {
    const town = townOf(resident);
    const first = firstCircle[town] * CIRCLE;
    const residents = Math.min(firstCircle[town + 1] * CIRCLE, users) - first;
    return pointInTown(towns[town], (resident - first + draws.restart(resident).next()) / residents);
  };
  return { users, circles, towns, firstCircle, townOf, homeOf };
}
