import { all, plus, times, total } from '../simd';
import { massesAround, massIn } from './area-tables';
import { areaSpreadOf, holds, placeOf } from './area-tree';
import {
  componentBandwidths,
  componentBounds,
  componentIsArea,
  componentOpenings,
  componentSites,
  componentWeights,
  leftOver,
  responsibilities,
  scaleKernels,
  scaleKms,
} from './buffers.generated';
import { BAND_SHIFT, MOST_COMPONENTS, SCALE_STRIDE, SCALES } from './layout.generated';
import { areaOf, squaredBetween } from './sites';

// Multiplies the mixture of shared/fusion/posterior.ts by a likelihood. The product of two components is taken to have
// the narrower one's shape, and its weight is the wider one's mean over the narrower.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** Two kernels of one scale overlap about half as much as the peak of one would say. Each takes half of that. */
const EQUAL_OVERLAP: f32 = 0.25;
/** An area's people lie within about this many times their typical distance from its centre. */
const AREA_REACH: f32 = 1.7;
const LEAST_WEIGHT: f32 = 0.001;

// Each of these has a row for a component, of two vectors for its scales.
const ROW: i32 = 4 * SCALE_STRIDE;
/** w · b; that over Z; and the part of it that a kernel of each scale would be wider than. */
const masses: usize = memory.data(ROW * MOST_COMPONENTS, 16);
const peaks: usize = memory.data(ROW * MOST_COMPONENTS, 16);
const narrowers: usize = memory.data(ROW * MOST_COMPONENTS, 16);
/** Σ w · b · g of the other side's kernels, at its site; and its part of the product. */
const reached: usize = memory.data(ROW * MOST_COMPONENTS, 16);
const gains: usize = memory.data(ROW * MOST_COMPONENTS, 16);

function add(row: usize, values: v128): void {
  v128.store(row, plus(v128.load(row), values));
}

/** Gives part of a product to one component, and notes which component of the likelihood brought it. */
function credit(to: i32, by: i32, mass: f32): void {
  changetype<Floats>(gains)[SCALE_STRIDE * to] += mass;
  changetype<Floats>(responsibilities)[SCALE_STRIDE * by] += mass;
}

function areaOfComponent(component: i32): i32 {
  return areaOf(changetype<Ints>(componentSites)[component]);
}

function squaredApart(first: i32, second: i32): f32 {
  return squaredBetween(changetype<Ints>(componentSites)[first], changetype<Ints>(componentSites)[second]);
}

/** The first four scales, or the last two and zeros. */
function halfOf(scales: usize, half: i32): v128 {
  return half === 0 ? v128.load(scales) : v128.load64_zero(scales, 16);
}

/** The product starts as the component's own part: with the 1 of the likelihood, or with what no old component holds. */
function layOut(component: i32, isOld: bool, willMeet: bool): void {
  const row = ROW * component;
  const weight = all(changetype<Floats>(componentWeights)[component]);
  const own = all(isOld ? 1 : changetype<Floats>(componentOpenings)[component]);
  for (let half = 0; half < ROW; half += 16) {
    const mass = times(weight, halfOf(componentBandwidths + 4 * SCALES * component, half));
    v128.store(masses + row + half, mass);
    v128.store(reached + row + half, all(0));
    v128.store(gains + row + half, times(mass, own));
    v128.store(responsibilities + row + half, times(mass, own));
  }
  if (!willMeet || changetype<Ints>(componentIsArea)[component]) return;
  const around = massesAround(areaOfComponent(component));
  v128.store(peaks + row, f32x4.div(v128.load(masses + row), v128.load(around)));
  v128.store64_lane(peaks + row, f32x4.div(v128.load(masses + row, 16), v128.load64_splat(around, 16)), 0, 16);
  let narrower: f32 = 0;
  for (let at = row; at < row + 4 * SCALES; at += 4) {
    store<f32>(narrowers + at, narrower + EQUAL_OVERLAP * load<f32>(masses + at));
    narrower += load<f32>(masses + at);
  }
}

function meetAreas(old: i32, added: i32): void {
  const both = changetype<Floats>(componentWeights)[old] * changetype<Floats>(componentWeights)[added];
  const oldArea = areaOfComponent(old);
  const newArea = areaOfComponent(added);
  if (holds(newArea, oldArea)) credit(old, added, both / massIn(newArea));
  else if (holds(oldArea, newArea)) credit(added, added, both / massIn(oldArea));
}

function meetKernelsAndArea(kernels: i32, whole: i32, kernelsAreNew: bool): void {
  const area = areaOfComponent(whole);
  const spread = all(areaSpreadOf(area));
  const reach = times(all(AREA_REACH), f32x4.sqrt(spread));
  const isInside = i32x4.splat(-i32(holds(area, areaOfComponent(kernels))));
  const squared = all(squaredApart(kernels, whole));
  const weight = changetype<Floats>(componentWeights)[whole];
  const perMass = all(1 / massIn(area));
  let toKernels = all(0);
  let toArea = all(0);
  for (let half = 0; half < ROW; half += 16) {
    const at = ROW * kernels + half;
    const km = v128.load(scaleKms + half);
    const ofArea = times(v128.load(masses + at), perMass);
    const isNarrower = v128.and(isInside, f32x4.lt(km, reach));
    const isWider = v128.andnot(v128.or(isInside, f32x4.gt(times(km, all(8)), reach)), isNarrower);
    const width = plus(times(km, km), spread);
    const apart = plus(width, squared);
    const kernel = f32x4.div(times(times(km, km), width), times(apart, apart));
    const narrow = v128.and(isNarrower, times(all(weight), f32x4.div(times(ofArea, reach), plus(reach, km))));
    const wide = v128.and(isWider, times(all(weight), f32x4.pmin(ofArea, times(v128.load(peaks + at), kernel))));
    add(gains + at, narrow);
    if (kernelsAreNew) add(responsibilities + at, plus(narrow, wide));
    toKernels = plus(toKernels, narrow);
    toArea = plus(toArea, wide);
  }
  changetype<Floats>(gains)[SCALE_STRIDE * whole] += total(toArea);
  if (kernelsAreNew) return;
  changetype<Floats>(responsibilities)[SCALE_STRIDE * whole] += total(plus(toKernels, toArea));
  const bounds = changetype<Ints>(componentBounds);
  if (v128.any_true(toKernels) && placeOf(area) < 0) bounds[kernels] = max(bounds[kernels], area);
}

function meetKernels(old: i32, added: i32): void {
  const band = scaleKernels + 4 * SCALES * (reinterpret<u32>(squaredApart(old, added)) >> BAND_SHIFT);
  for (let half = 0; half < ROW; half += 16) {
    const kernel = halfOf(band, half);
    const ofNew = times(kernel, v128.load(peaks + ROW * added + half));
    add(reached + ROW * old + half, ofNew);
    add(reached + ROW * added + half, times(kernel, v128.load(peaks + ROW * old + half)));
    add(responsibilities + ROW * added + half, times(ofNew, v128.load(narrowers + ROW * old + half)));
  }
}

/** Each scale gains by the other side's wider scales, so those are summed from the widest down. Gives the component's new weight. */
function gather(component: i32): f32 {
  const row = ROW * component;
  let wider: f32 = 0;
  let weight: f32 = 0;
  for (let at = row + 4 * (SCALES - 1); at >= row; at -= 4) {
    const gain = load<f32>(masses + at) * (wider + EQUAL_OVERLAP * load<f32>(reached + at));
    wider += load<f32>(reached + at);
    store<f32>(responsibilities + at, load<f32>(responsibilities + at) + gain);
    store<f32>(gains + at, load<f32>(gains + at) + gain);
    weight += load<f32>(gains + at);
  }
  return weight;
}

/**
 * The likelihood's components start at `first`, and `rest` is the weight that no component has. Gives the new number of
 * components. `leftOver` gets the factor by which all weights were scaled, and the weight of the components that were too light to keep.
 */
export function multiply(first: i32, size: i32, rest: f32): i32 {
  const weights = changetype<Floats>(componentWeights);
  const isArea = changetype<Ints>(componentIsArea);
  for (let at = 0; at < size; at++) layOut(at, at < first, first > 0 && weights[at] > 0);
  for (let added = first; added < size; added++) {
    for (let old = 0; old < first && weights[added] > 0; old++) {
      if (weights[old] === 0) continue;
      if (isArea[old] & isArea[added]) meetAreas(old, added);
      else if (isArea[old]) meetKernelsAndArea(added, old, true);
      else if (isArea[added]) meetKernelsAndArea(old, added, false);
      else meetKernels(old, added);
    }
  }
  let sum = rest;
  for (let at = 0; at < size; at++) sum += weights[at] = gather(at);
  const factor: f32 = 1 / sum;
  for (let at = responsibilities + ROW * first; at < responsibilities + ROW * size; at += 16)
    v128.store(at, times(v128.load(at), all(factor)));
  let kept = 0;
  let dropped: f32 = 0;
  for (let at = 0; at < size; at++) {
    if (weights[at] * factor < LEAST_WEIGHT) {
      dropped += weights[at] * factor;
      continue;
    }
    const bandwidths = componentBandwidths + 4 * SCALES * kept;
    v128.store(bandwidths, times(v128.load(gains + ROW * at), all(1 / weights[at])));
    v128.store64_lane(bandwidths, times(v128.load(gains + ROW * at, 16), all(1 / weights[at])), 0, 16);
    changetype<Ints>(componentSites)[kept] = changetype<Ints>(componentSites)[at];
    changetype<Ints>(componentBounds)[kept] = changetype<Ints>(componentBounds)[at];
    isArea[kept] = isArea[at];
    weights[kept++] = weights[at] * factor;
  }
  store<f32>(leftOver, factor);
  store<f32>(leftOver, dropped, 4);
  return kept;
}
