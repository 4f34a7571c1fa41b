import { createHash } from 'node:crypto';
import { aggregateOnRequest } from '../../local/aggregate.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { createReader } from '../../shared/stored/reader.ts';
import { inferInMemory } from '../support/memory-driver.ts';

export const draw = (text) => createHash('sha256').update(text).digest().readUInt32BE(0) / 2 ** 32;
export const seedTable = (homes) =>
  ['user_id,lat,lon', ...homes.map(({ userId, lat, lon }) => `${userId},${lat},${lon}`)].join('\n');
export const homesAt = (name, count, lat, lon) =>
  Array.from({ length: count }, (_, at) => ({ userId: `${name}${at}`, lat, lon }));
export const everyone = ({ seeds, truth }) =>
  [...seeds, ...truth].map((home) => ({ ...home, ...localityAt(home.lat, home.lon) }));

export function countBy(items, keyOf) {
  const counts = new Map();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

/** Runs the pipeline in memory. `table` is the library's `aggregate`, and `erased` the tombstones. */
export async function runOf(contents, options) {
  const { driver, rows, text } = await inferInMemory(contents, options);
  const { results } = driver.store;
  const storage = {
    readFile: async (name) => results.get(name),
    readPages: async (pages) => pages.map(({ file, start, end }) => results.get(file).subarray(start, end)),
  };
  const erased = new Set();
  const tombstones = {
    all: async () => erased,
    among: async (keys) => new Map(keys.filter((key) => erased.has(key)).map((key) => [key, true])),
  };
  const reader = await createReader(storage, tombstones);
  return { rows, text, erased, storage, tombstones, table: (request = {}) => aggregateOnRequest(reader, request) };
}

export const box = (properties, west, south, east, north) => ({
  type: 'Feature',
  properties,
  geometry: {
    type: 'Polygon',
    coordinates: [
      [
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south],
      ],
    ],
  },
});
