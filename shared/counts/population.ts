import { UserError } from '../errors.ts';
import { LEVEL } from '../geo/area-levels.ts';
import { nameKey } from '../geo/gazetteer/name-key.ts';
import { codeOf } from '../geo/gazetteer/zone-codes.ts';
import { loadZones } from '../geo/gazetteer/zones.ts';
import { type Area, currentZone } from './areas.ts';

/** A user's own figures, by an area's code or name. */
export type Populations = ReadonlyMap<string, number>;

/** A spreadsheet drops the zero that some FIPS codes begin with. */
const keyOf = (text: string): string => (/^\d+$/.test(text.trim()) ? String(Number(text)) : nameKey(text) || text);

/** The ways to mean an area, the least ambiguous first. */
function spellingsOf({ name, zone, level, district }: Area): string[] {
  if (district >= 0) return [name, /\(([^()]+)\)$/.exec(name)?.[1] ?? name];
  const { country, countryCode, region, regionCode, county } = zone;
  const own = [country, region, county, name][level];
  const full =
    level === LEVEL.country ? [] : [region, regionCode, country, countryCode].map((around) => `${own}, ${around}`);
  const current = level === LEVEL.place ? -1 : currentZone(zone, level);
  const short = level === LEVEL.region && countryCode === 'US' ? [regionCode] : [];
  return [...(current < 0 ? [] : [codeOf(current)]), ...full, own, ...short];
}

/** The people of each area that has a figure: from `given`, or else the gazetteer's where that is a published one. */
export function populationsOf(areas: readonly Area[], given?: Populations): Map<Area, number> {
  const found = new Map<Area, number>();
  if (given === undefined) {
    const { population, isCounted } = loadZones();
    for (const area of areas) {
      const zone = area.district < 0 && area.level < LEVEL.place ? currentZone(area.zone, area.level) : -1;
      if (isCounted[zone] && population[zone] > 0) found.set(area, population[zone]);
    }
    return found;
  }
  const entries = new Map(Array.from(given, ([text, people]) => [keyOf(text), { text, people, isTaken: false }]));
  for (const area of areas) {
    const entry = entries.get(
      spellingsOf(area)
        .map(keyOf)
        .find((key) => entries.has(key)) ?? '',
    );
    if (entry === undefined) continue;
    if (entry.isTaken)
      throw new UserError(
        `The population of "${entry.text}" fits several areas, expected a code, or a name with its region.`,
      );
    entry.isTaken = true;
    found.set(area, entry.people);
  }
  if (found.size === 0 && areas.length > 0) {
    const [code] = spellingsOf(areas[0]);
    throw new UserError(
      `None of the populations is of an area of this table, expected codes or names such as "${code}".`,
    );
  }
  return found;
}
