import { LEVEL } from '../../places/area-levels.ts';
import { liesWithin, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { zoneOf } from '../../places/zones.ts';
import { grouped } from '../../run/wording.ts';
import type { Counts } from '../model/counts.ts';
import { levelOf } from '../tally/geography.ts';
import { reaches } from './rounding.ts';
import type { AreaRow } from './rows.ts';
import type { TableRequest } from './table.ts';

/** An area is called lopsided once its δ is this far from 0. */
const LOPSIDED = Math.log(1.7);
const MOST_NAMED = 3;
/** A map needs this many matching authors, and one for each of its rows. */
const FEWEST_MATCHED = 50;

export const PLAIN_COUNTS =
  'These are plain counts of best guesses, without intervals: the run has no posteriors, which only the method fusion of this version gives. Such counts overstate large cities.';

type Told = Pick<TableRequest, 'topic' | 'minSize' | 'areas'>;

const SAMPLES = { anchors: 'the authors whose profile or tags say where they live', seeds: 'the seeds' };

function describeLopsided({ estimates, samples }: Counts, { areas, minSize }: Told): string[] {
  const tree = loadAreaTree();
  const scope = areas.scope === undefined ? WORLD : tree.zoneNodes[areas.scope];
  const sample = samples[samples.length - 1];
  const lopsided = estimates
    .filter(
      ({ area, bias, authors }) =>
        Math.abs(bias) > LOPSIDED && levelOf(area) <= LEVEL.region && reaches(authors, minSize),
    )
    .filter(({ area }) => liesWithin(tree, area, scope) || liesWithin(tree, scope, area))
    .sort((a, b) => sample.labelledIn(b.area) - sample.labelledIn(a.area))
    .slice(0, MOST_NAMED)
    .map(({ area, bias }) => {
      const { region, country } = zoneOf(tree.zones[area]);
      return `${Math.exp(bias).toPrecision(2)} times in ${region || country}`;
    });
  if (lopsided.length === 0) return [];
  return [
    `The sample is lopsided, and was reweighted: against the area around, the chance of being in it is about ${lopsided.join('; ')}.`,
  ];
}

/** Says what the estimates rest on. */
export function describeCounts(counts: Counts, request: Told): string[] {
  const { samples, others, authors, isUnknown } = counts;
  if (isUnknown)
    return [
      `How many authors live in or near ${request.topic?.place} is not known. The collection is about that place, and with so few profiles, tags or seeds the input cannot tell locals from onlookers. Elsewhere the table counts only the authors who could be named.`,
    ];
  const share = `${Math.max(1, Math.round((100 * others) / authors))}%`;
  if (others === 0) return ['Every author counts where their known home or their own report puts them.'];
  if (samples.length === 0)
    return [
      `Estimates have 95% intervals. Too few homes are known to check the ${share} of authors who do not say where they live, so their probabilities are added up as they are, and the intervals allow for the usual error of that.`,
    ];
  const isChecked = samples.some(({ of }) => of === 'seeds');
  return [
    `Estimates have 95% intervals. The ${share} of authors who do not say where they live are shared among areas by their own probabilities and by a sample: ${samples.map(({ of }) => SAMPLES[of]).join(', and ')}.${isChecked ? '' : ' No known homes check that sample, which the intervals allow for.'}`,
    ...describeLopsided(counts, request),
  ];
}

/** `coveredShare` is for means that are weighted by residents. */
export function describeMeans(
  matched: number | undefined,
  { isEstimate, minSize, areas }: TableRequest,
  rows: readonly AreaRow[],
  coveredShare?: number,
): string[] {
  const rounded = matched ?? 0;
  const many = minSize === 1 ? grouped(rounded) : rounded === 0 ? `fewer than ${minSize}` : `about ${grouped(rounded)}`;
  const isThin = rounded < Math.max(FEWEST_MATCHED, rows.filter(({ mean }) => typeof mean === 'number').length);
  return [
    `Means are ${isEstimate ? 'corrected for misplaced authors, and ' : ''}pooled: an area's leans toward the area around it, unless it stands out. The column "direct" is the plain mean.`,
    coveredShare !== undefined &&
      `Each mean weighs its area's parts by their residents. ${Math.round(100 * coveredShare || 0)}% of them live in a part that has an author, and the other parts take the mean of the area.`,
    matched !== undefined &&
      `In all, ${many} authors matched.${isThin ? ` That is too few for a map by ${areas.by}: its differences are mostly chance or borrowed.` : ''}`,
  ].filter((note) => note !== false);
}
