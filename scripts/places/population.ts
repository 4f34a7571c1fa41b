// county-population.tsv: the US Census Bureau's estimates (public domain). region-population.tsv: Wikidata's figures
// for ISO 3166-2 units, of mixed years (CC0). Both come through github.com/hyperknot/country-levels-export.
import { sum } from 'd3';
import type { Towns } from '../../shared/places/towns.ts';
import type { Zones } from '../../shared/places/zones.ts';
import { groupBy } from './group-by.ts';
import { ISO_PARTS, RENUMBERED, readNewCodes } from './iso-codes.ts';
import type { Land } from './lands.ts';
import { readRows, readTerritories } from './sources.ts';
import { lineage, type ZoneList } from './zone-list.ts';

const readFigures = (source: 'countyPopulation' | 'regionPopulation'): Map<string, number> =>
  new Map(readRows(source).map(([code, people]) => [code, Number(people)]));

/** Figures that are ten times too large, are those of the region's chief town, or count a neighbour too. */
const MISTAKEN = ['AF-PIA', 'AF-LAG', 'VE-Z', 'PT-05', 'PT-17', 'PT-18', 'KG-O', 'PE-LIM'];

/** NaN stands for a missing figure, so a sum is one only if it is complete. */
const total = (figures: readonly number[]): number =>
  figures.length === 0 ? Number.NaN : figures.reduce((all, figure) => all + figure);

/** Makes a function that gives a region's published figures, the likeliest to be right first. */
function createRegionCounter(lands: readonly Land[], isoCodes: readonly string[]): (zone: number) => number[] {
  const figures = readFigures('regionPopulation');
  for (const code of MISTAKEN) figures.delete(code);
  for (const [old, code] of readNewCodes()) if (!figures.has(code)) figures.set(code, figures.get(old) ?? Number.NaN);
  const figureOf = (code: string): number =>
    figures.get(code) || total(ISO_PARTS.get(code)?.map((part) => figureOf(part.code)) ?? []);
  const byIsoCode = (zone: number): number =>
    RENUMBERED.has(isoCodes[zone].slice(0, 2)) ? Number.NaN : figureOf(isoCodes[zone]);
  const landsOf = groupBy(lands, ({ zones }) => [zones[0]]);
  const landsCoded = groupBy(lands, ({ province }) => [province.isoCode]);
  return (zone) => {
    const own = landsOf.get(zone) ?? [];
    const offshoots = own.flatMap(({ seated }) => seated).filter((other) => other !== zone);
    // A figure is from before a region was split, unless the other part has one too.
    if (offshoots.some((other) => Number.isNaN(byIsoCode(other)))) return [];
    const codes = [...new Set(own.map(({ province }) => province.isoCode))];
    const isWhole =
      offshoots.length === 0 && codes.every((code) => landsCoded.get(code)?.every(({ zones }) => zones[0] === zone));
    // Natural Earth's code for a lone province is less sure than the region's own.
    const isSum = codes.length > 1 || isoCodes[zone] === '' || RENUMBERED.has(isoCodes[zone].slice(0, 2));
    return [byIsoCode(zone), isWhole && isSum ? total(codes.map(figureOf)) : Number.NaN];
  };
}

/** GeoNames' towns overlap, and some count their whole district, so they may add up to more than their region. */
const LEAST_SHARE_OF_TOWNS = 0.5;
/** Regions that add up to less of their country than this were counted too long ago to stand for it. */
const LEAST_SHARE_OF_COUNTRY = 0.85;
/** The figures are of mixed years, so what they leave of a country is no sure guide to a small remainder. */
const MOST_STRETCH = 2;

/** How many live in a zone's countryside, relative to others. It grows slowly with the people of its towns. */
const ruralWeight = (townspeople: number): number => Math.sqrt(townspeople + 20_000);

export function countPeople(
  list: ZoneList,
  lands: readonly Land[],
  isoCodes: readonly string[],
  towns: Towns,
): Pick<Zones, 'population' | 'isCounted'> {
  const { zones, parents } = list;
  const inTowns = new Float64Array(zones.length);
  towns.zones.forEach((zone, town) => {
    if (!towns.isSection[town]) for (const holder of lineage(list, zone)) inTowns[holder] += towns.population[town];
  });
  const children = groupBy([...zones.keys()], (zone) => [parents[zone]]);
  const [counties, territories] = [readFigures('countyPopulation'), readTerritories()];
  const regionFigures = createRegionCounter(lands, isoCodes);

  const published = (zone: number): number => {
    const { countyCode, countryCode } = zones[zone];
    if (countyCode !== '') return counties.get(countyCode) ?? Number.NaN;
    const whole = total(children.get(zone)?.map(published) ?? []);
    const national = Number(territories[countryCode]?._population);
    if (parents[zone] < 0) return whole >= LEAST_SHARE_OF_COUNTRY * national ? whole : national;
    const own = children.get(parents[zone])?.length === 1 ? [national] : regionFigures(zone);
    const isSane = (figure: number): boolean => figure <= national && figure > LEAST_SHARE_OF_TOWNS * inTowns[zone];
    return [whole, ...own].find(isSane) ?? Number.NaN;
  };
  const population = Float64Array.from(zones.keys(), published);
  const isCounted = Uint8Array.from(population, (figure) => Number(figure > 0));

  // An uncounted part has the people of its towns, and a share of those whom neither they nor the counted parts hold.
  const shareOut = (zone: number): void => {
    const parts = children.get(zone) ?? [];
    const others = parts.filter((part) => !isCounted[part]);
    const [urban, weight] = [sum(others, (part) => inTowns[part]), sum(others, (part) => ruralWeight(inTowns[part]))];
    const urbanShare = Math.min(1, population[zone] / inTowns[zone]);
    const usual = (population[zone] - urbanShare * inTowns[zone]) / sum(parts, (part) => ruralWeight(inTowns[part]));
    const left = population[zone] - sum(parts, (part) => population[part]) - urbanShare * urban;
    const rural = Math.min(MOST_STRETCH * usual, Math.max(usual / MOST_STRETCH, left / weight));
    for (const part of others) {
      population[part] = Math.max(1, Math.round(urbanShare * inTowns[part] + rural * ruralWeight(inTowns[part])));
    }
    parts.forEach(shareOut);
  };
  for (const country of children.get(-1) ?? []) {
    population[country] ||= inTowns[country] + 1;
    shareOut(country);
  }
  return { population, isCounted };
}
