// Generates a small capture in which nobody's home is known, makes a county map of it with the real command, and compares
// the answers with the true homes.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AreaRow } from '../shared/counts/table/rows.ts';
import { accuracyOf } from '../shared/evaluate/metrics/accuracy.ts';
import { geodesicKm } from '../shared/geo/distance.ts';
import { localityAt } from '../shared/places/locality.ts';
import { addTo } from '../shared/stats/sums.ts';
import { percent } from '../shared/stored/wording.ts';

const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const [WORLD, RUN, TABLE, MAP] = ['capture', 'run', 'counties.jsonl', 'counties.html'].map((name) =>
  join('demo', name),
);
const WORLD_FLAGS = '--users 8000 --country US --seed-share 0 --profile-share 0.4 --rural-share 0.4 --posts 3';
const SHOWN = 8;

function whereabouts(...args: string[]): void {
  console.log(`\n$ whereabouts ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, [COMMAND, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const linesOf = (path: string): string[] => readFileSync(path, 'utf8').trimEnd().split('\n');

/** Both files begin with user_id, lat and lon, and a generated id needs no quotes. */
function readPlaces(path: string): Map<string, [lat: number, lon: number]> {
  const rows = linesOf(path).map((row) => row.split(/[,\t]/));
  return new Map(rows.slice(1).flatMap(([id, lat, lon]) => (lat === '' ? [] : [[id, [Number(lat), Number(lon)]]])));
}

const truthFile = join(WORLD, 'truth.tsv');
if (existsSync(truthFile)) console.log(`Using the capture that is already in ${WORLD}.`);
else whereabouts('generate', '--out', WORLD, ...WORLD_FLAGS.split(' '));
const inputs = ['posts', 'edges', 'profiles'].flatMap((kind) => [`--${kind}`, join(WORLD, `${kind}.tsv`)]);
whereabouts('infer', ...inputs, '--out', RUN);
for (const file of [TABLE, MAP]) {
  rmSync(file, { force: true });
  whereabouts('aggregate', RUN, '--by', 'county', '--within', 'US-CA', '--out', file);
}

const [homes, estimates] = [readPlaces(truthFile), readPlaces(join(RUN, 'locations.csv'))];
const errors = Float64Array.from(homes, ([id, home]) => {
  const estimate = estimates.get(id);
  return estimate ? geodesicKm(...home, ...estimate) : Number.POSITIVE_INFINITY;
});
const { median_km, within_km } = accuracyOf(errors);
const truth = new Map<unknown, number>();
for (const home of homes.values()) addTo(truth, localityAt(...home).countyCode, 1);
const counties = linesOf(TABLE)
  .slice(0, SHOWN)
  .map((line): AreaRow => JSON.parse(line));
const lines = [
  ['county', 'authors', '95% interval', 'true count'],
  ...counties.map((row) => [
    row.county,
    row.authors,
    `${row.authors_low} to ${row.authors_high}`,
    truth.get(row.county_code) ?? 0,
  ]),
].map(([name, ...figures]) => `  ${`${name}`.padEnd(16)}${figures.map((cell) => `${cell}`.padStart(16)).join('')}`);
console.log(`
In this synthetic world the run saw no home. Its median error is ${median_km?.toFixed(1)} km, and ${percent(within_km[161], 1)} of users are within 161 km.

${lines.join('\n')}

Open the county map: ${resolve(MAP)}
The run's report and methods are ${join(RUN, 'report.html')} and ${join(RUN, 'methods.md')}.`);
