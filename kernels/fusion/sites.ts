import { SCALES, SCALES_A_CELL } from './layout.generated';

// The run's sites, laid out as in shared/fusion/prior/sites.ts.

let sites: usize = 0;
let logDensities: usize = 0;

export function useSites(sitesAt: usize, logDensitiesAt: usize): void {
  sites = sitesAt;
  logDensities = logDensitiesAt;
}

/** Writes the places of some sites as three columns. */
export function layOutSites(list: usize, count: i32, xs: usize, ys: usize, zs: usize): void {
  for (let at = 0; at < 4 * count; at += 4) {
    const site = v128.load(sites + 16 * load<u32>(list + at));
    v128.store32_lane(xs + at, site, 0);
    v128.store32_lane(ys + at, site, 1);
    v128.store32_lane(zs + at, site, 2);
  }
}

/** A site's cell times `SCALES_A_CELL`, plus its finest scale. */
export function cellAndScale(site: i32): i32 {
  return i32(load<f32>(sites + 16 * site, 12) * f32(SCALES_A_CELL));
}

export function densitiesOf(cell: i32): usize {
  return logDensities + 4 * SCALES * cell;
}
