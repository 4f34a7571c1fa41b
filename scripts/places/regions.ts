import { commonest } from '../../shared/places/shore.ts';
import { groupBy } from './group-by.ts';
import { readJson, type Settlement } from './sources.ts';

type Newer = Record<'name' | 'lat' | 'country' | 'admin1', string>;

const keyOf = (countryCode: string, name: string, lat: number): string =>
  `${countryCode} ${name} ${Math.round(lat * 20)}`;

/**
 * Regions' names come from a newer GeoNames than the settlements do, and some countries (Norway, Vietnam) have
 * redrawn theirs in between. A town takes its newer code; one that the newer list lacks follows most of its old region.
 */
export function withCurrentRegions(settlements: readonly Settlement[]): Settlement[] {
  const newer = new Map<string, string>();
  for (const { country, name, lat, admin1 } of readJson<Newer[]>('newerSettlements')) {
    if (admin1 !== '') newer.set(keyOf(country, name, Number(lat)), admin1);
  }
  const regions = groupBy(settlements, (town) => [`${town.countryCode}.${town.adminCodes[0]}`]);
  return [...regions.values()].flatMap((towns) => {
    const codes = towns.map(({ countryCode, name, lat }) => newer.get(keyOf(countryCode, name, lat)));
    const [oldCode] = towns[0].adminCodes;
    const usual = oldCode === '' ? oldCode : (commonest(codes.filter(Boolean)) ?? oldCode);
    return towns.map((town, at) => {
      const code = codes[at] ?? usual;
      return code === oldCode ? town : { ...town, adminCodes: town.adminCodes.with(0, code) };
    });
  });
}
