import { all, plus, times, total } from '../simd';
import {
  blobSpreads,
  blobWeights,
  blobXs,
  blobYs,
  blobZs,
  componentBandwidths,
  componentIsArea,
  componentSites,
  componentWeights,
} from './buffers.generated';
import { RING, Ring, SCALES } from './layout.generated';
import { finestScaleOf, ringsOf, siteAt, spreadOf } from './sites';

// A wide kernel takes in the site's own street and town too, as far as the prior is there, so kernels are cut into rings.
// With n_h seeds within scale h, the ring at h holds
//
//   w · (n_h − n_{h−1}) · Σ_{k ≥ h} b_k / n_k

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

const touched: usize = memory.data(4);

function addRings(component: i32, firstBlob: i32, drift: f32, least: f32): i32 {
  const site = changetype<Ints>(componentSites)[component];
  const weight = changetype<Floats>(componentWeights)[component];
  const finest = finestScaleOf(site);
  const ownSpread = spreadOf(site);
  let blob = firstBlob;
  let perUser: f32 = 0;
  for (let scale = SCALES - 1; scale >= finest; scale--) {
    const ring = ringsOf(site) + 4 * RING * scale;
    const within = load<f32>(ring, 4 * Ring.within);
    const inner = scale > finest ? load<f32>(ring - 4 * RING, 4 * Ring.within) : 0;
    perUser += (weight * changetype<Floats>(componentBandwidths)[SCALES * component + scale]) / within;
    // The finest ring of a site that is only loosely known is that site itself.
    const moves = f32(i32(scale > finest) | i32(ownSpread === 0));
    const way = f32x4.replace_lane(times(v128.load(ring, 4 * Ring.way), all(drift * moves)), 3, 0);
    const centre = plus(siteAt(site), way);
    // The spread is from the site, so the part of it that the drift has covered is taken out.
    const spread = moves * load<f32>(ring, 4 * Ring.spread);
    const left = spread - total(times(way, way));
    const share = perUser * (within - inner);
    changetype<Floats>(blobWeights)[blob] = share;
    changetype<Floats>(blobSpreads)[blob] =
      f32x4.extract_lane(f32x4.pmax(all(spread * (1.0 / 3)), all(left)), 0) + ownSpread;
    v128.store32_lane(blobXs + 4 * blob, centre, 0);
    v128.store32_lane(blobYs + 4 * blob, centre, 1);
    v128.store32_lane(blobZs + 4 * blob, centre, 2);
    blob += i32(share >= least);
  }
  return blob;
}

/** Makes the first blobs from the components that are kernels, and counts them. */
export function cutIntoRings(size: i32, drift: f32, least: f32): i32 {
  // In a bare loop the cache misses overlap.
  let bits = 0;
  for (let component = 0; component < size; component++) {
    const rings = ringsOf(changetype<Ints>(componentSites)[component]);
    bits |= load<i32>(rings) | load<i32>(rings, 60) | load<i32>(rings, 4 * RING * SCALES - 4);
  }
  store<i32>(touched, bits);
  let blobs = 0;
  for (let component = 0; component < size; component++) {
    if (changetype<Floats>(componentWeights)[component] >= least && !changetype<Ints>(componentIsArea)[component])
      blobs = addRings(component, blobs, drift, least);
  }
  return blobs;
}
