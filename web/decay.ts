import * as Plot from '@observablehq/plot';
import { type LocalWord, MIN_GROUP_USERS } from '../shared/report/data.ts';
import { chart, logAxis } from './chart.ts';
import { count } from './format.ts';
import type { KeyEntry } from './key.ts';
import { BLUE, PALE_BLUE, RED } from './theme.ts';

/** The middle of the fit's first bin. A log axis has no zero. */
const NEAREST_KM = 0.25;

const KEY = {
  observed: { name: 'observed', colour: BLUE, mark: 'dot' },
  unused: { name: 'in no post', colour: BLUE, mark: 'ring' },
  span: { name: 'distances pooled', colour: PALE_BLUE },
  fitted: { name: 'fitted', colour: RED },
} as const satisfies Record<string, KeyEntry>;

/** A word's fitted curve, over the shares that were observed if there are any. */
export function decayChart({ word, alpha, c, rings }: Pick<LocalWord, 'word' | 'alpha' | 'c' | 'rings'>): HTMLElement {
  const all = rings
    .filter(([, , , posts]) => posts > 0)
    .map(([fromKm, toKm, km, posts, withWord]) => ({
      fromKm: Math.max(fromKm, NEAREST_KM),
      toKm,
      km,
      posts,
      share: withWord / posts,
    }));
  const [observed, unused] = [all.filter(({ share }) => share > 0), all.filter(({ share }) => share === 0)];
  // Nearer than any post, the curve rests on nothing.
  const nearKm = all[0]?.fromKm ?? Math.max(1, alpha > 0 ? Math.min(c ** (1 / alpha), 2000) : 0);
  const farKm = Math.max(nearKm * 10, all.at(-1)?.toKm ?? 100);
  const fitted = Array.from({ length: 41 }, (_, step) => nearKm * (farKm / nearKm) ** (step / 40)).map((km) => ({
    km,
    share: Math.min(1, c * km ** -alpha),
  }));
  const [seen, expected] = [observed, fitted].map((points) => points.map(({ share }) => share));
  // A steep curve may leave the chart, rather than squeeze what was observed into its top.
  const least = Math.max(1e-8, Math.min(...seen, ...expected) / 3, seen.length > 0 ? Math.min(...seen) / 300 : 0);
  const most = Math.min(1, Math.max(1e-6, ...seen, ...expected) * 2);
  const heightOf = ({ share }: { share: number }): number => share || least;
  const tickFormat = (tick: number): string =>
    tick.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 1 });
  const caption = [
    `By the fit, a post d km from the centre holds the word with probability ${Number(c.toPrecision(3))} / d^${alpha.toFixed(2)}.`,
    all.length > 0 && `Distances are pooled until each stretch has ${MIN_GROUP_USERS} of its users.`,
    all.length === 1 &&
      'Here that takes in all of them, since too few are farther out than the rest to be shown apart.',
    ...unused.map(({ fromKm, posts }) => `None of the ${count(posts)} posts beyond ${count(fromKm)} km holds it.`),
  ];
  return chart(
    `How “${word}” fades with distance`,
    caption.filter(Boolean).join(' '),
    () => ({
      height: 240,
      marginLeft: 84,
      x: logAxis('Distance from the centre (km)', [nearKm, farKm]),
      y: { ...logAxis('Posts with the word', [least, most]), tickFormat },
      marks: [
        Plot.ruleY(all, { x1: 'fromKm', x2: 'toKm', y: heightOf, stroke: PALE_BLUE, strokeWidth: 2 }),
        Plot.line(
          fitted.filter(({ share }) => share >= least),
          { x: 'km', y: 'share', stroke: RED, strokeWidth: 2 },
        ),
        Plot.dot(all, {
          x: 'km',
          y: heightOf,
          r: 3.5,
          stroke: BLUE,
          fill: ({ share }) => (share > 0 ? BLUE : 'white'),
        }),
      ],
      color: { type: 'identity' },
    }),
    [...(all.length > 0 ? [KEY.observed, KEY.span] : []), ...(unused.length > 0 ? [KEY.unused] : []), KEY.fitted],
  );
}
