// How many profile locations resolve, and how near they are to where their accounts posted.
// Usage: npx tsx bench/profiles.ts FILE.tsv [--list]   (columns: profile_location, lat, lon, and maybe country)
import { readFileSync } from 'node:fs';
import { sphereKm } from '../shared/geo/distance.ts';
import { localityAt } from '../shared/places/locality.ts';
import { resolveProfile } from '../shared/places/resolve-profile.ts';

const NEAR_KM = 50;
const HUNDRED_MILES_KM = 161;

const [path, flag] = process.argv.slice(2);
const [header, ...rows] = readFileSync(path, 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => line.split('\t'));
const results = rows.map((cells) => {
  const [text, lat, lon, country] = ['profile_location', 'lat', 'lon', 'country'].map(
    (name) => cells[header.indexOf(name)],
  );
  const found = resolveProfile(text);
  const said = found && localityAt(found.lat, found.lon);
  return {
    text,
    country: country ?? localityAt(Number(lat), Number(lon)).countryCode,
    level: found?.level ?? 'nothing',
    km: found ? sphereKm(found.lat, found.lon, Number(lat), Number(lon)) : Number.NaN,
    said,
    posted: localityAt(Number(lat), Number(lon)),
  };
});

const share = (part: readonly unknown[], whole: readonly unknown[]): string =>
  `${part.length} of ${whole.length} (${((100 * part.length) / whole.length).toFixed(1)}%)`;
const at = (...levels: string[]): typeof results => results.filter(({ level }) => levels.includes(level));

if (flag === '--list') {
  for (const { text, level, km, said, posted } of results) {
    const names = [said, posted].map((locality) => (locality ? `${locality.place} ${locality.regionCode}` : ''));
    console.log([level, Math.round(km), text, ...names].join('\t'));
  }
} else {
  const homes = at('point', 'town');
  const near = homes.filter(({ km }) => km <= NEAR_KM);
  const samePlace = near.filter(({ said, posted }) => said?.place === posted.place);
  const sameRegion = at('region').filter(({ said, posted }) => said?.region === posted.region);
  console.log(`A point or a town: ${share(homes, results)}`);
  console.log(`  within ${NEAR_KM} km of the post: ${share(near, homes)}`);
  console.log(`  of those, the post's place has the same name: ${share(samePlace, near)}`);
  console.log(`A region: ${share(at('region'), results)}; the post is in it: ${share(sameRegion, at('region'))}`);
  console.log(`A country: ${share(at('country'), results)}`);
  console.log(`Nothing: ${share(at('nothing'), results)}`);
  for (const [where, isUs] of [
    ['in the US', true],
    ['outside the US', false],
  ] as const) {
    const posts = results.filter(({ country }) => (country === 'US') === isUs);
    const hits = posts.filter(({ km }) => km <= HUNDRED_MILES_KM);
    if (posts.length > 0) console.log(`Within ${HUNDRED_MILES_KM} km of a post ${where}: ${share(hits, posts)}`);
  }
}
