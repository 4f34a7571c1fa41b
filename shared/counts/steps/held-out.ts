import { districtPercents } from '../../fusion/apply/districts.ts';
import type { Estimator } from '../../fusion/apply/estimator.ts';
import type { Example } from '../../fusion/fit/learn.ts';
import { placeOfSite } from '../../fusion/prior/sites.ts';
import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { loadAreas } from '../../output/steps/load.ts';
import type { Areas } from '../../places/areas.ts';
import { ownerAt } from '../../places/polygons.ts';
import { workingObject } from '../../run/objects.ts';
import { roundRadiusKm } from '../../run/rows.ts';
import { SOURCE } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';
import type { HeldOutSeed } from '../tally/held-out.ts';

/** `user` is the run-wide number, which only the user's shard can turn into a key. */
type Numbered = Omit<HeldOutSeed, 'key'> & { readonly user: number };

export const HELD_OUT_SEEDS = workingObject<{ seeds: readonly Numbered[] }>('trial', 'held-out-seeds');

function describe(estimator: Estimator, { user, prior, label, evidence, row }: Example, districts?: Areas): Numbered {
  const { areas, posterior, source } = estimator;
  const listed = Array.from(areas.nodes.subarray(0, areas.size), (node, at) => [node, areas.percents[at]]);
  if (districts && source !== 'prior') {
    for (const [district, percent] of districtPercents(estimator, districts, evidence.hashes[row]))
      listed.push([FIRST_DISTRICT + district, percent]);
  }
  const { lat, lon } = placeOfSite(prior.sites, label);
  return {
    user,
    home: prior.siteAreas[label],
    district: districts ? ownerAt(districts, lat, lon) : -1,
    source: SOURCE[source],
    radiusKm: roundRadiusKm(estimator.radiusKm()) || null,
    areas: listed.map(([area]) => area),
    percents: listed.map(([, percent]) => percent),
    unseeded: Math.round(100 * posterior.unseeded),
  };
}

/** Answers for each held-out seed as the run will for everyone else, but in the fold that hides their home. */
export async function saveHeldOutSeeds(run: Run, estimator: Estimator, examples: readonly Example[]): Promise<void> {
  const districts = await loadAreas(run);
  const seeds = examples.flatMap((example) => {
    const { group, prior, row } = example;
    estimator.posterior.prior = prior;
    return !group && estimator.open(example, row).answer() ? [describe(estimator, example, districts)] : [];
  });
  await HELD_OUT_SEEDS.save(run, { seeds });
}
