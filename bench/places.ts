// The speed of the gazetteer and of the table writer, in CPU time.
// Usage: npx tsx bench/places.ts

import { csvCell } from '../shared/bytes/csv.ts';
import { hashFraction, mixHashes } from '../shared/bytes/hash.ts';
import { lowerBound } from '../shared/bytes/search.ts';
import { toStringTable } from '../shared/bytes/string-table.ts';
import { csvChunks } from '../shared/output/csv-rows.ts';
import { localityIdsAt } from '../shared/places/locality.ts';
import { resolveProfile } from '../shared/places/resolve-profile.ts';
import { loadTowns, placeName } from '../shared/places/towns.ts';
import { zoneOf } from '../shared/places/zones.ts';
import type { Rows } from '../shared/run/rows.ts';

const POINTS = 1_000_000;
const PROFILES = 50_000;
const SCATTER_DEGREES = 0.2;

async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

console.log(`Loading for reverse lookups: ${(await cpuMs(() => localityIdsAt(0, 0))).toFixed(0)} ms`);

const towns = loadTowns();
const peopleUpTo = Float64Array.from(towns.population);
for (let town = 1; town < peopleUpTo.length; town++) peopleUpTo[town] += peopleUpTo[town - 1];
const random = (at: number, draw: number): number => hashFraction(mixHashes(at, draw));
const townOf = (at: number): number => lowerBound(peopleUpTo, random(at, 0) * peopleUpTo[peopleUpTo.length - 1]);
const scatter = (degrees: Float32Array, draw: number): Float64Array =>
  new Float64Array(POINTS).map((_, at) => degrees[townOf(at)] + (random(at, draw) - 0.5) * SCATTER_DEGREES);
const [lat, lon] = [scatter(towns.lat, 1), scatter(towns.lon, 2)];

const [places, zones] = [new Int32Array(POINTS), new Int32Array(POINTS)];
const namingMs = await cpuMs(() => {
  for (let at = 0; at < POINTS; at++) ({ place: places[at], zone: zones[at] } = localityIdsAt(lat[at], lon[at]));
});
console.log(`Naming points scattered around towns: ${((1000 * namingMs) / POINTS).toFixed(2)} µs each`);

const rows: Rows = {
  percents: new Int32Array(lat.length),
  ...toStringTable(Array.from(lat, (_, at) => `${10 ** 9 + at}`)),
  ...{ lat, lon, places, zones, areas: zones },
  ...{ sources: new Uint8Array(POINTS), rounds: new Uint8Array(POINTS), flags: new Uint8Array(POINTS) },
  ...{ support: new Uint32Array(POINTS).fill(12), posts: new Uint32Array(POINTS).fill(345) },
  radiusKm: new Float32Array(POINTS).fill(67.8),
};
async function* oneShard(): AsyncIterable<Rows> {
  yield rows;
}
const writingMs = await cpuMs(async () => {
  for await (const _ of csvChunks(csvCell, { decimals: 2, layered: false, areaNames: [] }, oneShard()));
});
console.log(`Formatting a million rows of locations.csv: ${writingMs.toFixed(0)} ms`);

const texts = Array.from({ length: PROFILES }, (_, at) => `${placeName(places[at])}, ${zoneOf(zones[at]).country}`);
const resolvingMs = await cpuMs(() => texts.map(resolveProfile));
console.log(`Resolving "town, country": ${((1000 * resolvingMs) / PROFILES).toFixed(1)} µs each`);
