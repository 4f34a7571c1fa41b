import { roundCoordinate } from '../geo/round.ts';
import { loadTowns, placeName } from '../places/towns.ts';
import type { PlaceLabel } from './data.ts';
import type { UserTallies } from './user-tallies.ts';

const MAX_USERS_PLACES = 2500;

export interface LivedTown {
  readonly town: number;
  readonly users: number;
}

/** The towns of the most users, most first. */
export function townsByUsers({ places, nameablePlaces }: UserTallies): LivedTown[] {
  return nameablePlaces
    .map((town) => ({ town, users: places[town] }))
    .sort((a, b) => b.users - a.users || a.town - b.town)
    .slice(0, MAX_USERS_PLACES);
}

/** A label stands where the gazetteer puts the town, so it says nothing of any user. */
function labelOf(town: number): PlaceLabel {
  const { lat, lon } = loadTowns();
  return [placeName(town), roundCoordinate(lat[town], 2), roundCoordinate(lon[town], 2)];
}

/** Every town of at least that many people, the largest first. */
export function labelsOfTowns(people: number): PlaceLabel[] {
  const { population, isSection } = loadTowns();
  return Array.from(population.keys())
    .filter((town) => population[town] >= people && isSection[town] === 0)
    .sort((a, b) => population[b] - population[a])
    .map(labelOf);
}

/** The users' places. Size counts beside users, so that a city comes before its suburb. */
export function mapLabels(towns: readonly LivedTown[]): PlaceLabel[] {
  const { population } = loadTowns();
  const fame = ({ town, users }: LivedTown): number => users * (population[town] + 1000);
  return towns.toSorted((a, b) => fame(b) - fame(a)).map(({ town }) => labelOf(town));
}
