import { all, firsts, fourths, minus, seconds, thirds, times, total } from '../simd';
import { RING, SCALES, SCALES_A_CELL } from './layout.generated';

// The run's sites, laid out as in shared/fusion/prior/sites.ts.

let sites: usize = 0;
let spreads: usize = 0;
let areas: usize = 0;
let logDensities: usize = 0;
let rings: usize = 0;

export function useSites(
  sitesAt: usize,
  spreadsAt: usize,
  areasAt: usize,
  logDensitiesAt: usize,
  ringsAt: usize,
): void {
  sites = sitesAt;
  spreads = spreadsAt;
  areas = areasAt;
  logDensities = logDensitiesAt;
  rings = ringsAt;
}

/** Its x, y, z and cell. */
export function siteAt(site: i32): v128 {
  return v128.load(sites + 16 * site);
}

export function squaredBetween(first: i32, second: i32): f32 {
  const way = f32x4.replace_lane(minus(siteAt(first), siteAt(second)), 3, 0);
  return total(times(way, way));
}

export function spreadOf(site: i32): f32 {
  return load<f32>(spreads + 4 * site);
}

export function areaOf(site: i32): i32 {
  return load<i32>(areas + 4 * site);
}

function cellAndScaleOf(site: i32): u32 {
  return i32x4.extract_lane(toCellsAndScales(siteAt(site)), 3);
}

export function finestScaleOf(site: i32): i32 {
  return cellAndScaleOf(site) % SCALES_A_CELL;
}

export function ringsOf(site: i32): usize {
  return rings + 4 * RING * SCALES * (cellAndScaleOf(site) / SCALES_A_CELL);
}

function toCellsAndScales(cells: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(times(cells, all(f32(SCALES_A_CELL))));
}

/** Writes some sites as four columns: x, y, z, and the cell times `SCALES_A_CELL` plus the finest scale. The list may be read three past its end, where it must hold sites. */
export function layOutSites(list: usize, count: i32, xs: usize, ys: usize, zs: usize, cells: usize): void {
  const table = sites;
  for (let at = 0; at < 4 * count; at += 16) {
    const a = v128.load(table + 16 * load<u32>(list + at));
    const b = v128.load(table + 16 * load<u32>(list + at, 4));
    const c = v128.load(table + 16 * load<u32>(list + at, 8));
    const d = v128.load(table + 16 * load<u32>(list + at, 12));
    v128.store(xs + at, firsts(a, b, c, d));
    v128.store(ys + at, seconds(a, b, c, d));
    v128.store(zs + at, thirds(a, b, c, d));
    v128.store(cells + at, toCellsAndScales(fourths(a, b, c, d)));
  }
}

export function densitiesOf(cellAndScale: u32): usize {
  return logDensities + 4 * SCALES * (cellAndScale / SCALES_A_CELL);
}
