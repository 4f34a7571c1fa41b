import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { latLonOf } from '../../geo/vectors.ts';
import type { Areas } from '../../places/areas.ts';
import { ownerAt } from '../../places/polygons.ts';
import type { Estimator } from './estimator.ts';

// The user's own districts (`--areas`) are no part of the area tree, so their probabilities come from drawing homes from
// the posterior. The draws are stratified, and differ from user to user, so that sums over users are unbiased.

const DRAWS = 25;
const home = new Float64Array(3);

/** The percent of the last answer's posterior in each district that has any. */
export function districtPercents(
  { decision, posterior }: Estimator,
  districts: Areas,
  hash: number,
): Map<number, number> {
  const percents = new Map<number, number>();
  const offset = hashFraction(mixHashes(hash, DRAWS));
  for (let draw = 0; draw < DRAWS; draw++) {
    if (!decision.blobs.draw(posterior.prior.areas, (draw + offset) / DRAWS, mixHashes(hash, draw), home)) continue;
    const { lat, lon } = latLonOf(home[0], home[1], home[2]);
    const district = ownerAt(districts, lat, lon);
    if (district >= 0) percents.set(district, (percents.get(district) ?? 0) + 100 / DRAWS);
  }
  return percents;
}
