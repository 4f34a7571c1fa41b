import type { Estimator } from '../../fusion/apply/estimator.ts';
import type { Example } from '../../fusion/fit/learn.ts';
import { placeOfSite } from '../../fusion/prior/sites.ts';
import { roundCoordinate } from '../../geo/round.ts';
import { type LatLon, latLonOf } from '../../geo/vectors.ts';
import { workingObject } from '../../run/objects.ts';
import { roundRadiusKm } from '../../run/rows.ts';
import { SOURCE } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';
import type { HeldOut } from '../tally/held-out.ts';

/** `user` is the run-wide number, which only the user's shard can turn into a key. */
type Numbered = Omit<HeldOut, 'key'> & { readonly user: number };

export const HELD_OUT_ANSWERS = workingObject<{ answers: readonly Numbered[] }>('trial', 'held-out-answers');

function describe(estimator: Estimator, { user, prior, label, group }: Example, decimals: number): Numbered {
  const { areas, posterior, source, decision } = estimator;
  const rounded = ({ lat, lon }: LatLon): LatLon => ({
    lat: roundCoordinate(lat, decimals),
    lon: roundCoordinate(lon, decimals),
  });
  return {
    user,
    isAnchor: group !== undefined,
    home: prior.siteAreas[label],
    homePoint: prior.siteSpreads[label] === 0 ? rounded(placeOfSite(prior.sites, label)) : undefined,
    point: rounded(latLonOf(decision.point[0], decision.point[1], decision.point[2])),
    source: SOURCE[source],
    radiusKm: roundRadiusKm(estimator.radiusKm()) || null,
    areas: [...areas.nodes.subarray(0, areas.size)],
    percents: [...areas.percents.subarray(0, areas.size)],
    unseeded: Math.round(100 * posterior.unseeded),
  };
}

/** Answers for each held-out user as the run will for everyone else, but in the fold that hides their label. */
export async function saveHeldOut(run: Run, estimator: Estimator, examples: readonly Example[]): Promise<void> {
  const answers = examples.flatMap((example) => {
    estimator.posterior.prior = example.prior;
    return estimator.open(example, example.row).answer()
      ? [describe(estimator, example, run.job.options.decimals)]
      : [];
  });
  await HELD_OUT_ANSWERS.save(run, { answers });
}
