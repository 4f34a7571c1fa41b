import { EARTH_RADIUS_KM } from '../../geo/distance.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { latLonOf, unitVector } from '../../geo/vectors.ts';
import { DISC_REACH } from '../../ingest/homes.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { areaAt, loadAreaTree, SHAPE, SPREAD_OF, seatOf, widenTo } from '../../places/area-tree.ts';
import { visitTowns } from '../../places/town-search.ts';
import { loadTowns } from '../../places/towns.ts';
import { kernelsAt, nearestScale } from './scales.ts';

/** A site's x, y and z, in km from the Earth's centre, and its cell. Rounds read nothing else of it, so its finest scale is the cell's fraction. */
export const SITE = 4;
const CELL_OF = 3;
export const SCALES_A_CELL = 8;

/** A site is a place that a message can name: a seed's home, a place that some user reports, or a text region's centre. */
export interface Sites {
  readonly sites: Float32Array;
  /** The smallest area that holds the site, or the area that it stands for. */
  readonly siteAreas: Int32Array;
  /** 1 where it stands for that whole area. */
  readonly siteIsArea: Uint8Array;
  /** How loosely it is known, as a typical squared distance; 0 for a point. */
  readonly siteSpreads: Float32Array;
  /** No estimate that rests on it has a smaller radius. */
  readonly siteRadiiKm: Float32Array;
}

export interface Site {
  readonly lat: number;
  readonly lon: number;
  readonly area: number;
  readonly isArea: boolean;
  readonly spread: number;
  readonly radiusKm: number;
}

export const cellOf = (sites: Float32Array, site: number): number => sites[site * SITE + CELL_OF] | 0;
/** Nothing finer than this scale can be said of someone who lives near the site. */
export const finestScaleOf = (sites: Float32Array, site: number): number =>
  (sites[site * SITE + CELL_OF] * SCALES_A_CELL) & (SCALES_A_CELL - 1);

export function setCell(sites: Float32Array, site: number, cell: number): void {
  sites[site * SITE + CELL_OF] = cell + finestScaleOf(sites, site) / SCALES_A_CELL;
}

/** Room for some sites, to be filled by `setSite`. */
export function emptySites(count: number): Sites {
  const [siteSpreads, siteRadiiKm] = [new Float32Array(count), new Float32Array(count)];
  return {
    sites: new Float32Array(count * SITE),
    siteAreas: new Int32Array(count),
    siteIsArea: new Uint8Array(count),
    siteSpreads,
    siteRadiiKm,
  };
}

export function setSite(table: Sites, at: number, { lat, lon, area, isArea, spread, radiusKm }: Site): void {
  const direction = unitVector(lat, lon);
  for (let axis = 0; axis < 3; axis++) table.sites[at * SITE + axis] = direction[axis] * EARTH_RADIUS_KM;
  table.sites[at * SITE + CELL_OF] = nearestScale(Math.sqrt(spread)) / SCALES_A_CELL;
  table.siteAreas[at] = area;
  table.siteIsArea[at] = Number(isArea);
  table.siteSpreads[at] = spread;
  table.siteRadiiKm[at] = radiusKm;
}

export function toSites(list: readonly Site[]): Sites {
  const table = emptySites(list.length);
  for (const [at, site] of list.entries()) setSite(table, at, site);
  return table;
}

// A reported place travels between steps as one number, its key. Places within about ten metres share one.

const STEPS_A_DEGREE = 10_000;
const KEYS_A_PARALLEL = 361 * STEPS_A_DEGREE;
/** A key holds a box's reach to within 9%, from `LEAST_REACH_KM` up. */
const [REACHES, REACHES_AN_OCTAVE, LEAST_REACH_KM] = [128, 4, 0.25];
/** The typical distance from the centre of a box, as a share of that to its corner. */
export const TYPICAL_REACH = 0.56;
const WIDE_BOX_KM = 8;

export const keyOfArea = (node: number): number => -1 - node;

/** `reachKm` is from the centre of a box to its corner; 0 for a point. */
export function keyOfPlace(lat: number, lon: number, reachKm: number): number {
  const place = Math.round((lat + 90) * STEPS_A_DEGREE) * KEYS_A_PARALLEL + Math.round((lon + 180) * STEPS_A_DEGREE);
  return place * REACHES + Math.max(0, Math.round(REACHES_AN_OCTAVE * Math.log2(reachKm / LEAST_REACH_KM)));
}

function placeOfKey(key: number): LatLon & { reachKm: number } {
  const place = Math.floor(key / REACHES);
  return {
    lat: Math.floor(place / KEYS_A_PARALLEL) / STEPS_A_DEGREE - 90,
    lon: (place % KEYS_A_PARALLEL) / STEPS_A_DEGREE - 180,
    reachKm: key % REACHES && LEAST_REACH_KM * 2 ** ((key % REACHES) / REACHES_AN_OCTAVE),
  };
}

export function siteOfKey(key: number): Site {
  if (key < 0) {
    const area = -1 - key;
    const spread = loadAreaTree().shapes[area * SHAPE + SPREAD_OF];
    const { lat, lon } = seatOf(area);
    return { lat, lon, area, isArea: true, spread, radiusKm: Math.sqrt(spread) };
  }
  const { lat, lon, reachKm } = placeOfKey(key);
  const typicalKm = TYPICAL_REACH * reachKm;
  const centre = reachKm > WIDE_BOX_KM ? peopleCentre(lat, lon, reachKm) : { lat, lon };
  return {
    lat: centre.lat,
    lon: centre.lon,
    area: areaAt(centre.lat, centre.lon),
    isArea: false,
    spread: typicalKm ** 2,
    radiusKm: typicalKm,
  };
}

/** The centre of the townspeople in a box, which is where its middle is only if there are none. */
function peopleCentre(lat: number, lon: number, reachKm: number): LatLon {
  const towns = loadTowns();
  const sum = unitVector(lat, lon);
  visitTowns(towns, lat, lon, DISC_REACH * reachKm, (town) => {
    const direction = unitVector(towns.lat[town], towns.lon[town]);
    for (let axis = 0; axis < 3 && !towns.isSection[town]; axis++)
      sum[axis] += towns.population[town] * direction[axis];
  });
  return latLonOf(...sum);
}

/** Between two entries of tables laid out like the sites. */
export function squaredKm(first: Float32Array, i: number, second: Float32Array, j: number): number {
  const dx = first[i * SITE] - second[j * SITE];
  const dy = first[i * SITE + 1] - second[j * SITE + 1];
  const dz = first[i * SITE + 2] - second[j * SITE + 2];
  return dx * dx + dy * dy + dz * dz;
}

/** Where the kernels between two sites start in `KERNELS`. */
export function kernelsBetween(sites: Float32Array, first: number, second: number): number {
  const from = first * SITE;
  const to = second * SITE;
  return kernelsAt(sites[from] - sites[to], sites[from + 1] - sites[to + 1], sites[from + 2] - sites[to + 2]);
}

/** The area in which a place counts for the prior. A wide box with no name may hold several towns and counties. */
export function countedArea(key: number): number {
  if (key < 0) return -1 - key;
  const { lat, lon, reachKm } = placeOfKey(key);
  return widenTo(loadAreaTree(), areaAt(lat, lon), reachKm > WIDE_BOX_KM ? LEVEL.region : LEVEL.place);
}

export const placeOfSite = (sites: Float32Array, site: number): LatLon =>
  latLonOf(sites[site * SITE], sites[site * SITE + 1], sites[site * SITE + 2]);
