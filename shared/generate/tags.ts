import type { LatLon } from '../geo/vectors.ts';
import { LEVEL } from '../places/area-levels.ts';
import { areaAt, loadAreaTree, WORLD, widenTo } from '../places/area-tree.ts';
import { type Box, boxOfZone } from '../places/place-tag.ts';
import { zoneOf } from '../places/zones.ts';
import { Draws } from './random.ts';
import type { World } from './world.ts';

const CELL_DEGREES = 0.4;
const SEED_POSTS = 5;

/** A place as Twitter v1.1 writes it. */
function placeOf({ south, west, north, east }: Box, named?: { full_name: string; place_type: string }): object {
  const corners = [
    [west, south],
    [west, north],
    [east, north],
    [east, south],
  ];
  return { ...named, bounding_box: { type: 'Polygon', coordinates: [corners] } };
}

/** The cell of a coarse grid around a home. */
export function cellAround({ lat, lon }: LatLon): object {
  const [south, west] = [lat, lon].map((degrees) => Math.floor(degrees / CELL_DEGREES) * CELL_DEGREES);
  return placeOf({ south, west, north: south + CELL_DEGREES, east: west + CELL_DEGREES });
}

function regionAround({ lat, lon }: LatLon): object | undefined {
  const tree = loadAreaTree();
  const node = widenTo(tree, areaAt(lat, lon), LEVEL.region);
  if (node === WORLD) return undefined;
  const { region, country } = zoneOf(tree.zones[node]);
  return placeOf(
    boxOfZone(tree.zones[node]),
    region
      ? { full_name: `${region}, ${country}`, place_type: 'admin' }
      : { full_name: country, place_type: 'country' },
  );
}

export const taggedTweets = (userId: string, place: object, count = SEED_POSTS): string[] =>
  Array.from(
    { length: count },
    (_, post) => `${JSON.stringify({ id_str: `t${userId}-${post}`, text: '', user: { id_str: userId }, place })}\n`,
  );

/** Gives a resident's tagged tweets, as lines. */
export function tagWriter(world: World): (resident: number, userId: string) => string[] {
  const {
    settings: { boxSeeds, stateTagShare, seed },
    population,
  } = world;
  const draws = new Draws(seed, 'tags');
  return (resident, userId) => {
    if (world.isSeed(resident)) return boxSeeds ? taggedTweets(userId, cellAround(population.homeOf(resident))) : [];
    const place =
      draws.restart(resident).next() < stateTagShare ? regionAround(population.homeOf(resident)) : undefined;
    return place ? taggedTweets(userId, place, 1) : [];
  };
}
