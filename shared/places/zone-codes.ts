import { UserError } from '../errors.ts';
import { nameKey } from './name-key.ts';
import { entitiesNamed, NAMING } from './names.ts';
import { loadTowns } from './towns.ts';
import { loadZones, zoneOf } from './zones.ts';

/** A county's FIPS code, a country's or a region's ISO code, or else a region's GeoNames code after a dot ("HK.HCW"). */
export function codeOf(zone: number): string {
  const { countyCode, countryCode, regionCode } = zoneOf(zone);
  return countyCode || loadZones().isoCodes[zone] || (regionCode === '' ? countryCode : `${countryCode}.${regionCode}`);
}

const MOST_LISTED = 6;

function listChoices(zones: readonly number[]): string {
  const { population } = loadZones();
  const choices = zones
    .toSorted((a, b) => population[b] - population[a])
    .map((zone) => {
      const { county, region, country } = zoneOf(zone);
      return `${codeOf(zone)} (${[county, region, country].filter(Boolean).join(', ')})`;
    });
  return choices.slice(0, MOST_LISTED).join(' or ') + (choices.length > MOST_LISTED ? ', among others' : '');
}

/** The zones with that name in the results, or else with it as another name ("USA", "Bayern", "Polk County"). */
function zonesNamed(zones: readonly number[], key: string): number[] {
  const { counties, parents } = loadZones();
  const named = zones.filter(
    (zone) => zone >= counties && nameKey(zoneOf(zone).region || zoneOf(zone).country) === key,
  );
  // Mexico is the country, and not the state within it.
  if (named.length > 0) return named.filter((zone) => !named.includes(parents[zone]));
  const towns = loadTowns().lat.length;
  return entitiesNamed(key)
    .filter(({ entity, naming }) => naming !== NAMING.code && zones.includes(entity - towns))
    .map(({ entity }) => entity - towns);
}

/**
 * The zone that a user means by a code or a name. Two letters are a country, so CA is Canada. After a hyphen stands an
 * ISO code and after a dot GeoNames' own, and the two differ: JP-13 is Tokyo and JP.13 is Hyōgo.
 */
export function zoneCoded(text: string): number {
  const { parents, isoCodes } = loadZones();
  const zones = [...parents.keys()];
  const code = text.trim().toUpperCase();
  const coded = zones.find((zone) => {
    const { countryCode, regionCode, county } = zoneOf(zone);
    return codeOf(zone) === code || (county === '' && regionCode !== '' && `${countryCode}.${regionCode}` === code);
  });
  if (coded !== undefined) return coded;

  const shown = JSON.stringify(text.slice(0, 60));
  const withoutCountry = code === '' ? [] : zones.filter((zone) => isoCodes[zone].slice(3) === code);
  // Other names of two letters are too many to trust, but for the United Kingdom's.
  const named = code.length > 2 || code === 'UK' || withoutCountry.length === 0 ? zonesNamed(zones, nameKey(text)) : [];
  if (named.length === 1) return named[0];
  const choices = named.length > 0 ? named : withoutCountry;
  if (choices.length > 0) throw new UserError(`${shown} is ambiguous, expected a full code: ${listChoices(choices)}.`);
  throw new UserError(
    `Found no area ${shown}, expected a country (US), a first-level region (US-IA), a county's five-digit FIPS code (19153) or a name (Iowa).`,
  );
}
