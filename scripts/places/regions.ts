import { commonest } from '../../shared/places/shore.ts';
import { groupBy } from './group-by.ts';
import type { Newer, Settlement } from './sources.ts';

/** To about 10 m, which no two towns share. */
const pointKey = (lat: number, lon: number): number => Math.round(lat * 1e4) * 4e6 + Math.round(lon * 1e4);

const keyOf = (countryCode: string, name: string, lat: number): string =>
  `${countryCode} ${name} ${Math.round(lat * 20)}`;

/**
 * Regions' names come from a newer GeoNames than the settlements do, and some countries (Norway, Vietnam) have
 * redrawn theirs in between. A town takes its newer code; one that the newer list lacks follows most of its old region.
 */
export function withCurrentRegions(settlements: readonly Settlement[], current: readonly Newer[]): Settlement[] {
  const newer = new Map<string, string>();
  const names = new Map<number, string>();
  for (const { country, name, lat, lng, admin1 } of current) {
    names.set(pointKey(Math.fround(Number(lat)), Math.fround(Number(lng))), name);
    if (admin1 !== '') newer.set(keyOf(country, name, Number(lat)), admin1);
  }
  const regions = groupBy(settlements, (town) => [`${town.countryCode}.${town.adminCodes[0]}`]);
  return [...regions.values()].flatMap((towns) => {
    const codes = towns.map(({ countryCode, name, lat }) => newer.get(keyOf(countryCode, name, lat)));
    const [oldCode] = towns[0].adminCodes;
    const usual = oldCode === '' ? oldCode : (commonest(codes.filter(Boolean)) ?? oldCode);
    return towns.map((town, at) => {
      const code = codes[at] ?? usual;
      const newerName = names.get(pointKey(town.lat, town.lon)) ?? town.name;
      const isSame = code === oldCode && newerName === town.name;
      return isSame ? town : { ...town, newerName, adminCodes: town.adminCodes.with(0, code) };
    });
  });
}
