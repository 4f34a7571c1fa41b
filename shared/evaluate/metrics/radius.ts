import { median, orderOf } from '../../stats/descriptive.ts';
import type { RadiusCalibration, RadiusGroup } from '../evaluation.ts';
import type { Errors } from './accuracy.ts';
import { MIN_GROUP } from './breakdown.ts';

const MOST_BINS = 10;

/** How often the true home lies within the stated radius, overall and from the surest users to the least sure. */
export function checkRadii(errors: Errors, radiusKm: Float32Array): RadiusCalibration | null {
  const withRadius = Int32Array.from(radiusKm, (_, user) => user).filter(
    (user) => Number.isFinite(radiusKm[user]) && Number.isFinite(errors[user]),
  );
  if (withRadius.length < 2 * MIN_GROUP) return null;
  const users = orderOf(Float32Array.from(withRadius, (user) => radiusKm[user])).map((at) => withRadius[at]);

  function slice(part: number, parts: number): RadiusGroup {
    const cut = (at: number): number => Math.floor((at * users.length) / parts);
    const members = users.subarray(cut(part), cut(part + 1));
    return {
      users: members.length,
      median_radius_km: median(Float64Array.from(members, (user) => radiusKm[user])),
      median_km: median(Float64Array.from(members, (user) => errors[user])),
      held: members.filter((user) => errors[user] <= radiusKm[user]).length / members.length,
    };
  }

  const bins = Math.min(MOST_BINS, Math.floor(users.length / MIN_GROUP));
  return {
    ...slice(0, 1),
    surer_half: slice(0, 2),
    less_sure_half: slice(1, 2),
    bins: Array.from({ length: bins }, (_, bin) => slice(bin, bins)),
  };
}
