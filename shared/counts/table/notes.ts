import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { loadAreaTree } from '../../places/area-tree.ts';
import { zoneOf } from '../../places/zones.ts';
import type { Counts } from '../model/counts.ts';
import { NO_DISTRICT } from '../tally/tally.ts';
import type { TableAreas } from './areas.ts';

/** An area is called lopsided once its seeds' weight is this far from 1, as a logarithm. */
const LOPSIDED = Math.log(1.7);
const MOST_NAMED = 3;
const FEW = 0.1;

function nameOf(node: number, { naming }: TableAreas): string {
  if (node >= NO_DISTRICT) return naming.areaNames[node - FIRST_DISTRICT] ?? 'the land outside the areas';
  const { county, region, country } = zoneOf(loadAreaTree().zones[node]);
  return county ? `${county}, ${region}` : region || country;
}

export const PLAIN_COUNTS =
  'These are plain counts of best guesses, without intervals: the run has no posteriors, which only the method fusion of this version gives. Such counts overstate large cities.';

/** Says what the estimates rest on. */
export function describeCorrection({ sample, corrected, authors }: Counts, areas: TableAreas): string[] {
  const made = "Estimates add up known homes and the other authors' probabilities, with 95% intervals.";
  if (sample === undefined || corrected < FEW * authors)
    return [`${made} Seeds could correct few or none of them, so the intervals allow for the model's usual error.`];
  const lopsided = [...sample.seeding]
    .filter(([, { logWeight }]) => Math.abs(logWeight) > LOPSIDED)
    .sort(([a], [b]) => (sample.homes.plain.get(b) ?? 0) - (sample.homes.plain.get(a) ?? 0))
    .slice(0, MOST_NAMED)
    .map(([node, { logWeight }]) => `${Math.exp(-logWeight).toPrecision(2)} times in ${nameOf(node, areas)}`);
  return [
    `${made} Held-out seeds corrected the ${Math.round((100 * corrected) / authors)}% who were placed by ties and words.`,
    ...(lopsided.length === 0
      ? []
      : [
          `The seeds are lopsided, and were reweighted: against the area around, the chance of being a seed is about ${lopsided.join('; ')}.`,
        ]),
  ];
}
