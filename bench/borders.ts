// How the gazetteer's counties, regions and countries compare with GeoNames' own, and with those of the nearest town.
// Usage: npx tsx bench/borders.ts HOMES.tsv   (columns: user_id, lat, lon)
import { readFileSync } from 'node:fs';
import { readCensusAreas, readProvinces } from '../scripts/places/atlas.ts';
import { buildBorders } from '../scripts/places/borders.ts';
import { assignProvinces } from '../scripts/places/lands.ts';
import { drawAtlas, finePieces } from '../scripts/places/outlines.ts';
import { withCurrentRegions } from '../scripts/places/regions.ts';
import { readJson, readSettlements, type Settlement } from '../scripts/places/sources.ts';
import { buildTowns, sortByCell } from '../scripts/places/towns.ts';
import { hasCounties, listZones, statedZone } from '../scripts/places/zone-list.ts';
import { hashFraction, hashText } from '../shared/bytes/hash.ts';
import { localityAt } from '../shared/places/locality.ts';
import { ownerNear } from '../shared/places/shore.ts';
import { nearestTown } from '../shared/places/town-search.ts';
import { loadTowns } from '../shared/places/towns.ts';
import { zoneOf } from '../shared/places/zones.ts';

function report<T>(claim: string, all: readonly T[], holds: (one: T) => boolean): void {
  const count = all.filter(holds).length;
  console.log(`${claim}: ${count} of ${all.length} (${((100 * count) / all.length).toFixed(2)}%)`);
}

const all = sortByCell(withCurrentRegions(readSettlements(), readJson('newerSettlements')));
const settlements = all.map((town) => ({ town, found: localityAt(town.lat, town.lon) }));
report("Towns in GeoNames' country", settlements, ({ town, found }) => found.countryCode === town.countryCode);
report(
  "US towns in GeoNames' county",
  settlements.filter(({ town }) => town.countryCode === 'US' && town.adminCodes[1] !== ''),
  ({ town, found }) => found.regionCode === town.adminCodes[0] && found.countyCode.slice(2) === town.adminCodes[1],
);

/** Draws the regions again without a tenth of the towns, and asks where those lie. */
function reportHeldOut(): void {
  const isHeldOut = ({ name, lat }: Settlement): boolean => hashFraction(hashText(`${name}${lat}`)) < 0.1;
  const kept = all.filter((town) => !isHeldOut(town));
  const [counties, provinces] = [readCensusAreas('counties'), readProvinces()];
  const list = listZones(all, counties, provinces);
  const atlas = drawAtlas(list, counties, assignProvinces(list, provinces, kept), kept);
  const borders = buildBorders(list, finePieces(list, atlas), kept);
  const keptTowns = buildTowns(kept, list, borders);
  const isAbroad = (town: Settlement): boolean =>
    !hasCounties(town.countryCode) && list.parents[statedZone(list, town)] >= 0;
  const tested = all.filter((town) => isHeldOut(town) && isAbroad(town));
  const byNearest = ({ lat, lon, countryCode }: Settlement): number => {
    const sameCountry = (town: number): number =>
      kept[town].countryCode === countryCode ? 1 : Number.POSITIVE_INFINITY;
    return keptTowns.zones[nearestTown(keptTowns, lat, lon, 500, sameCountry).town];
  };
  const byPolygon = (town: Settlement): number => {
    const owner = ownerNear(borders, town.lat, town.lon);
    return owner < 0 ? byNearest(town) : owner;
  };
  report(
    "Held-out towns outside the US in GeoNames' region",
    tested,
    (town) => byPolygon(town) === statedZone(list, town),
  );
  report(
    '  by the nearest town of their country instead',
    tested,
    (town) => byNearest(town) === statedZone(list, town),
  );
}
reportHeldOut();

const towns = loadTowns();
const homes = readFileSync(process.argv[2], 'utf8')
  .trimEnd()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [lat, lon] = line.split('\t').slice(1).map(Number);
    const { town } = nearestTown(towns, lat, lon, 100, () => 1);
    return { found: localityAt(lat, lon), byTown: zoneOf(town < 0 ? -1 : towns.zones[town]) };
  });
report('Homes with a country', homes, ({ found }) => found.country !== '');
report('Homes with a place', homes, ({ found }) => found.place !== '');
report(
  'US homes whose nearest town is in another county',
  homes.filter(({ found }) => found.countryCode === 'US'),
  ({ found, byTown }) => found.countyCode !== byTown.countyCode,
);
