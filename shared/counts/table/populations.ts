import { WORLD } from '../../places/area-tree.ts';
import { isSplitAmongMetros } from '../../places/official-codes.ts';
import { loadZones } from '../../places/zones.ts';
import { sumOf } from '../../stats/sums.ts';
import { hasPlanningRegions, matchPopulations, type Populations } from '../given/population.ts';
import { GAZETTEER } from '../tally/geography.ts';
import { type Area, type TableAreas, zoneNumberOf } from './areas.ts';
import { nodesByArea } from './scope.ts';

/** The gazetteer's figures, where they are published ones. */
function builtIn(shown: readonly Area[], areas: TableAreas): Map<Area, number> {
  const { population, isCounted } = loadZones();
  const metros = areas.by === 'metro' ? nodesByArea(areas, WORLD) : undefined;
  const peopleOf = (area: Area): number => {
    if (metros) return Math.round(sumOf(metros.get(area) ?? [], GAZETTEER.peopleOf));
    const zone = zoneNumberOf(area);
    return isCounted[zone] ? population[zone] : 0;
  };
  return new Map(shown.flatMap((area) => (peopleOf(area) > 0 ? [[area, peopleOf(area)] as const] : [])));
}

/** The people of each area that has a figure, and what a reader should know of them. */
export function populationsOf(
  shown: readonly Area[],
  areas: TableAreas,
  given: Populations | undefined,
): { people: Map<Area, number>; notes: string[] } {
  if (given === undefined) return { people: builtIn(shown, areas), notes: [] };
  const people = matchPopulations(shown, given);
  const crossed = shown.filter(
    (area) => !people.has(area) && area.kind === 'county' && isSplitAmongMetros(area.zone.countyCode),
  );
  const isPatched = crossed.length > 0 && hasPlanningRegions(given);
  if (isPatched) for (const [area, own] of builtIn(crossed, areas)) people.set(area, own);
  const lacking = shown.filter((area) => !people.has(area));
  const examples = lacking
    .slice(0, 3)
    .map(({ name, zone, kind }) => name || zone[kind as 'county' | 'region' | 'country']);
  const notes = [
    given.origin && `The populations are from ${given.origin}.`,
    isPatched &&
      "The file has Connecticut's planning regions, which cut across its counties, so those keep the built-in populations. To count by planning region, give their outlines to --areas.",
    lacking.length > 0 &&
      `No population was given for ${lacking.length} of the ${shown.length} areas, such as ${examples.join('; ')}.`,
  ];
  return { people, notes: notes.filter((note) => typeof note === 'string') };
}
