import { grouped } from '../../run/wording.ts';
import type { AreaTable } from './rows.ts';

/** Says where a table's authors went. */
export function describeTotals({ by, within, min_size, max_radius, basis, totals }: AreaTable): string {
  const kind = by === 'metro' ? 'metro area' : by === 'county' && !within ? 'US county' : by;
  const roughly = (people: number): string | false => people > 0 && `${min_size > 1 ? 'about ' : ''}${grouped(people)}`;
  const exactly = (people: number): string | false => people > 0 && grouped(people);
  const reasons = Object.entries({
    'not located': exactly(totals.unlocated),
    'with no telling evidence': exactly(totals.unplaced),
    [`with no radius of ${max_radius} km or less`]: exactly(totals.unsure),
    'who seem to live where no seed does': roughly(totals.unseeded),
    [`in no ${kind}${within ? ` of ${within}` : ''}`]: roughly(totals.outside),
    [`in groups of under ${min_size}`]: roughly(totals.suppressed) || (min_size > 1 && 'few or none'),
  }).flatMap(([reason, people]) => (people ? [`${people} ${reason}`] : []));
  return [
    `Authors ${basis === 'count' ? 'counted' : 'estimated'}: ${grouped(totals.shown)}.`,
    min_size > 1 && `Counts are rounded to multiples of ${min_size}.`,
    reasons.length > 0 && `Left out: ${reasons.join(', ')}.`,
    totals.coarser > 0 &&
      `Known only to a coarser level than the ${by}, and shared out by probability: ${roughly(totals.coarser)}.`,
    basis === 'count' &&
      totals.by_prior > 0 &&
      `Placed by the prior alone: ${grouped(totals.by_prior)}; --max-radius leaves out such guesses.`,
  ]
    .filter(Boolean)
    .join(' ');
}
