import { grouped } from '../run/wording.ts';
import type { AreaTable } from './rows.ts';

/** Says where a table's authors went. */
export function describeTotals({ by, within, min_size, max_radius, basis, totals }: AreaTable): string {
  const kind = by === 'county' && !within ? 'US county' : by;
  const reasons = Object.entries({
    'not located': totals.unlocated,
    [`with no radius of ${max_radius} km or less`]: totals.unsure,
    'who seem to live where no seed does': totals.unseeded,
    [`in no ${kind}${within ? ` of ${within}` : ''}`]: totals.outside,
    [`in groups of under ${min_size}`]: totals.suppressed,
  }).flatMap(([reason, people]) => (people > 0 ? [`${grouped(people)} ${reason}`] : []));
  return [
    `Authors ${basis === 'count' ? 'counted' : 'estimated'}: ${grouped(totals.shown)}.`,
    reasons.length > 0 && `Left out: ${reasons.join(', ')}.`,
    totals.coarser > 0 &&
      `Known only to a coarser level than the ${by}, and shared out by probability: ${grouped(totals.coarser)}.`,
    basis === 'count' &&
      totals.by_prior > 0 &&
      `Placed by the prior alone: ${grouped(totals.by_prior)}; --max-radius leaves out such guesses.`,
  ]
    .filter(Boolean)
    .join(' ');
}
