import * as Plot from '@observablehq/plot';
import type { RadiusCalibration } from '../../shared/evaluate/evaluation.ts';
import { chart, logAxis, SHARE_AXIS } from '../chart.ts';
import { type Child, html } from '../dom.ts';
import { count, distance, share } from '../format.ts';
import { note, section } from '../page.ts';
import { table } from '../table.ts';
import { MUTED, PALE_GREY } from '../theme.ts';
import { AIM, chanceBand } from './chance.ts';
import type { StyledMethod } from './methods.ts';

type Calibrated = StyledMethod & { readonly radius: RadiusCalibration };

/** One chart for each method, since the band depends on how many users it located. */
function calibrationChart({ name, colour, radius: { bins } }: Calibrated): HTMLElement {
  const radii = bins.map((bin) => bin.median_radius_km);
  const range = [Math.min(10, ...radii) / 1.5, Math.max(100, ...radii) * 1.5];
  // The groups differ in size by one user at most.
  const users = Math.min(...bins.map((bin) => bin.users));
  const [low, high] = chanceBand(users);
  const outside = bins.filter(({ held }) => held < low || held > high).length;
  return chart(
    `How often the radius holds the true home: ${name}`,
    `In a group of ${count(users)}, an honest radius holds ${share(low)} to ${share(high)} of the homes, 19 times in 20. Groups outside that band: ${outside} of ${bins.length}.`,
    () => ({
      height: 240,
      x: logAxis('Stated radius (km)', range),
      y: { ...SHARE_AXIS, label: 'Homes within it' },
      marks: [
        Plot.rect([AIM], { y1: low, y2: high, fill: PALE_GREY }),
        Plot.ruleY([AIM], { stroke: MUTED, strokeDasharray: '4 3' }),
        Plot.dot(bins, { x: 'median_radius_km', y: 'held', fill: colour, r: 3.5 }),
      ],
    }),
    [
      { name: 'users with like radii', colour, mark: 'dot' },
      { name: 'the aim, 68%', colour: MUTED, dashes: '4 3' },
      { name: 'within chance', colour: PALE_GREY, mark: 'box' },
    ],
  );
}

export function calibrationSection(all: readonly StyledMethod[]): Child {
  const methods = all.filter((method): method is Calibrated => method.radius !== null);
  const without = all.filter(({ kind, radius }) => kind === 'method' && radius === null).map(({ name }) => name);
  const halves = table<Calibrated>(
    [
      { title: 'Method', isText: true, cell: ({ name }) => name },
      { title: 'Homes in the radius', cell: ({ radius }) => share(radius.held) },
      { title: 'In the surer half', cell: ({ radius }) => share(radius.surer_half.held) },
      { title: 'In the other half', cell: ({ radius }) => share(radius.less_sure_half.held) },
      { title: 'Surer half’s error', cell: ({ radius }) => `${distance(radius.surer_half.median_km)} km` },
    ],
    methods,
  );
  const unchecked = methods.length === 0 ? 'any method' : without.join(', ');
  return section(
    'Calibration',
    methods.length > 0 && html('div', { class: 'columns wide' }, ...methods.map(calibrationChart)),
    methods.length > 0 && halves,
    unchecked &&
      note(
        `Too few of the scored users have a radius to check it for ${unchecked}. A method gives radii only where it has enough known homes to measure its errors on.`,
      ),
  );
}
