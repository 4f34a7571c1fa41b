import { resolveProfile } from '../../places/resolve-profile.ts';
import { PROFILE_LEVELS } from '../../run/shards.ts';

export type ProfilePlace = NonNullable<ReturnType<typeof resolveProfile>>;

function closerFirst(a: ProfilePlace, b: ProfilePlace): number {
  const level = PROFILE_LEVELS.indexOf(a.level) - PROFILE_LEVELS.indexOf(b.level);
  return level || a.radiusKm - b.radiusKm || a.lat - b.lat || a.lon - b.lon;
}

/** Gives the most exact place among a user's profile locations, resolving each distinct string once. */
export function profileResolver(): (locations: readonly string[]) => ProfilePlace | undefined {
  const known = new Map<string, ProfilePlace | undefined>();
  return (locations) => {
    for (const location of locations) if (!known.has(location)) known.set(location, resolveProfile(location));
    return locations.flatMap((location) => known.get(location) ?? []).sort(closerFirst)[0];
  };
}
