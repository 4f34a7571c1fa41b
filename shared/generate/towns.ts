import { pick } from '../bytes/columns.ts';
import { UserError } from '../errors.ts';
import { loadTowns, placeName } from '../places/towns.ts';
import { zoneOf } from '../places/zones.ts';
import type { WorldTown } from './population.ts';
import { CIRCLE } from './population.ts';
import { Draws } from './random.ts';
import type { WorldSettings } from './settings.ts';

const USERS_PER_TOWN = 150;
const VILLAGE_POPULATION = 20_000;
const [FEWEST_TOWNS, MOST_TOWNS] = [8, 3000];

/** The largest real towns, of the world or of one country: more of them for more users. Villages are drawn at random. */
export function chooseTowns({ users, country, cities, ruralShare, seed }: WorldSettings): WorldTown[] {
  const { lat, lon, population, zones, isSection } = loadTowns();
  const code = country?.toUpperCase();
  const isWanted = (town: number): boolean =>
    !isSection[town] && population[town] > 0 && (code === undefined || zoneOf(zones[town]).countryCode === code);
  const wanted = new Int32Array(population.length).map((_, town) => town).filter(isWanted);
  if (wanted.length === 0)
    throw new UserError(`No town is in a country with the code "${country}": expected one like KR.`);
  const count = cities ?? Math.min(MOST_TOWNS, Math.max(FEWEST_TOWNS, Math.round(users / USERS_PER_TOWN)));
  const least = pick(population, wanted).sort().at(-count) ?? 0;
  const largest = [...wanted.filter((town) => population[town] >= least)]
    .sort((a, b) => population[b] - population[a] || a - b)
    .slice(0, count);
  const toTown = (town: number): WorldTown => ({
    name: placeName(town),
    countryCode: zoneOf(zones[town]).countryCode,
    lat: lat[town],
    lon: lon[town],
    population: population[town],
  });
  if (ruralShare === 0) return largest.map(toTown);
  const small = wanted.filter((town) => population[town] < VILLAGE_POPULATION && !largest.includes(town));
  const [draws, villages] = [
    new Draws(seed, 'villages').restart(0),
    Math.min(MOST_TOWNS, small.length, Math.ceil((users * ruralShare) / CIRCLE)),
  ];
  const urban = largest.reduce((sum, town) => sum + population[town], 0);
  const weight = (urban * ruralShare) / (1 - ruralShare || 1e-9) / villages;
  return [
    ...largest.map(toTown),
    ...Array.from({ length: villages }, () => ({ ...toTown(small[draws.below(small.length)]), weight })),
  ];
}
