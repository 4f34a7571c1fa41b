// How often the places that authors name fit where their posts are tagged, by cue; and how fast posts are read.
// Usage: npx tsx bench/toponyms.ts STREAM.jsonl.gz   (Twitter v1.1)
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { sphereKm } from '../shared/geo/distance.ts';
import type { LatLon } from '../shared/geo/vectors.ts';
import { localityIdsAt } from '../shared/places/locality.ts';
import { type Reading, readLocation, readProse, type Toponym } from '../shared/places/toponyms.ts';
import { loadTowns } from '../shared/places/towns.ts';
import { loadZones } from '../shared/places/zones.ts';

const NEAR_KM = 161;
const PASSES = 10;

interface Tweet {
  readonly text: string;
  readonly user: { readonly id_str: string; readonly location: string | null; readonly description: string | null };
  readonly place: { readonly place_type: string; readonly bounding_box: { readonly coordinates: number[][][] } } | null;
}

const lines = gunzipSync(readFileSync(process.argv[2])).toString().trimEnd().split('\n');
const tweets = lines.map((line): Tweet => JSON.parse(line));

/** The centre of each author's first city tag. */
const homes = new Map<string, LatLon>();
for (const { user, place } of tweets) {
  if (place?.place_type !== 'city' || homes.has(user.id_str)) continue;
  const [[west, south], , [east, north]] = place.bounding_box.coordinates[0];
  homes.set(user.id_str, { lat: (south + north) / 2, lon: (west + east) / 2 });
}

function fits(reading: Reading, { lat, lon }: LatLon): boolean {
  if (reading.level === 'town' || reading.level === 'point' || reading.isPart)
    return sphereKm(lat, lon, reading.lat, reading.lon) <= NEAR_KM;
  const [named, { parents }] = [reading.entity - loadTowns().lat.length, loadZones()];
  let { zone } = localityIdsAt(lat, lon);
  while (zone >= 0 && zone !== named) zone = parents[zone];
  return zone >= 0;
}

const SOURCES: Readonly<Record<string, (tweet: Tweet) => Toponym[]>> = {
  location: ({ user }) => readLocation(user.location ?? ''),
  bio: ({ user }) => readProse(user.description ?? ''),
  post: ({ text }) => readProse(text),
};

const bandOf = (wordiness: number): string =>
  wordiness < 0.2 ? 'under 0.2' : wordiness < 0.5 ? '0.2 to 0.5' : 'over 0.5';
const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(0)}%`;

console.log(
  'source\tcue\twordiness\tnames\tany reading fits\tthe first fits   (each name once an author; no countries)',
);
for (const [source, read] of Object.entries(SOURCES)) {
  const seen = new Set<string>();
  const tallies = new Map<string, number[]>();
  for (const tweet of tweets) {
    const home = homes.get(tweet.user.id_str);
    if (home === undefined) continue;
    for (const { key, cue, wordiness, readings } of read(tweet)) {
      const row = `${source}\t${cue}\t${cue === 'none' ? bandOf(wordiness) : ''}`;
      if (readings[0].level === 'country' || seen.size === seen.add(`${tweet.user.id_str} ${row} ${key}`).size)
        continue;
      const [names, any, first] = tallies.get(row) ?? [0, 0, 0];
      tallies.set(row, [
        names + 1,
        any + Number(readings.some((each) => fits(each, home))),
        first + Number(fits(readings[0], home)),
      ]);
    }
  }
  for (const [row, [names, any, first]] of [...tallies].sort())
    console.log([row, names, percent(any, names), percent(first, names)].join('\t'));
}

const before = process.cpuUsage();
for (let pass = 0; pass < PASSES; pass++) for (const { text } of tweets) readProse(text);
const { user, system } = process.cpuUsage(before);
console.log(`Posts read in a second of CPU time: ${Math.round((1e6 * PASSES * tweets.length) / (user + system))}`);
