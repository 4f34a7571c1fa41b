import { FEWEST_TO_CALIBRATE } from '../calibrate/fit.ts';
import type { RunRecord } from './record.ts';

// What the summary, the report and methods.md all say of a run.

// Intl.NumberFormat would add tens of milliseconds to the smallest run.
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/**
 * How many authors are located, which is to have a best guess, and for how many an area is named, which takes it to be
 * likelier than not. Nothing for format 1. Format 2 did not count the authors who are not located.
 */
export function describeAuthors({ authors, options }: Pick<RunRecord, 'authors' | 'options'>): string | undefined {
  if (authors === undefined) return undefined;
  const { county, region, country, none, unlocated } = authors;
  const all = county + region + country + none;
  const located =
    unlocated === undefined ? '' : `: ${grouped(all - unlocated)} located, and ${grouped(unlocated)} not located`;
  const names = [
    `a town or county is named for ${grouped(county)}`,
    `only a region for ${grouped(region)}`,
    `only a country for ${grouped(country)}`,
    `and no area for ${grouped(none - (unlocated ?? 0))}`,
  ];
  // The other methods name wherever their point falls, however far off it may be.
  const named = options.method === 'fusion' ? ` Of ${located ? 'the located' : 'those'}, ${names.join(', ')}.` : '';
  return `${grouped(all)} ${all === 1 ? 'author' : 'authors'}${located}.${named}`;
}

/** What the radius and the probabilities rest on. */
export function describeCalibration({
  calibration,
  options,
  model,
}: Pick<RunRecord, 'calibration' | 'options'> & {
  readonly model?: Pick<NonNullable<RunRecord['model']>, 'isItsCalibration'>;
}): string | undefined {
  if (calibration === undefined) return undefined;
  const { seeds, byAgreement } = calibration;
  const what = options.method === 'fusion' ? 'The radius and the probabilities' : 'The radii';
  const isBorrowed = model?.isItsCalibration;
  if (seeds + byAgreement < FEWEST_TO_CALIBRATE)
    return `${what} could not be calibrated on this input${isBorrowed ? ' or in the earlier run' : ''}: too few homes or self-reports could be held out.`;
  const grounds = [
    seeds > 0 && `on ${grouped(seeds)} seeds whose homes were held out`,
    byAgreement > 0 &&
      `by agreement between independent kinds of evidence, for ${grouped(byAgreement)} accounts with one kind hidden`,
  ].filter(Boolean);
  if (isBorrowed)
    return `This input has too few labels to check the calibration, so it is the earlier run's, which was made ${grounds.join(', and ')}. It holds only as far as the two inputs are alike.`;
  return `${what} are calibrated ${grounds.join(', and ')}.${seeds < FEWEST_TO_CALIBRATE ? ' Agreement is not accuracy: few or no homes were known.' : ''}`;
}

export const describeModel = ({ finishedAt, recalled }: NonNullable<RunRecord['model']>): string =>
  `The model was fitted in an earlier run, of ${finishedAt.slice(0, 10)}, which had located ${grouped(recalled)} of these accounts.`;

export const describeTopic = ({ place, postShare }: Omit<NonNullable<RunRecord['topic']>, 'code'>): string =>
  `This collection is about one place: ${place}, or somewhere in its region, is named in ${Math.max(1, Math.round(100 * postShare))}% of the posts. ` +
  "Talking about a place is not living there, so its name counts only as far as users' homes, tags and profiles bear it out.";
