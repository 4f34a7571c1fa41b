import * as Plot from '@observablehq/plot';
import { cumsum, sum } from 'd3';
import { MIN_GROUP_USERS, type RadiusSpread, type RunReport } from '../../shared/report/data.ts';
import { SOURCE, SOURCES } from '../../shared/run/shards.ts';
import { describeSource } from '../../shared/stored/wording.ts';
import { barChart, chart, logAxis, SHARE_AXIS } from '../chart.ts';
import type { Child } from '../dom.ts';
import { capitalised, compact, distance, share } from '../format.ts';
import type { KeyEntry } from '../key.ts';
import { columns, note, section } from '../page.ts';
import { BLUE, INK, SERIES } from '../theme.ts';

const SEED_GREY = '#9aa5b1';

/** Known homes are grey, and each way of inferring one has its colour in every figure. */
function colourOf(source: string): string {
  return SERIES[(SOURCES as readonly string[]).indexOf(source) - SOURCES.indexOf('ties')] ?? SEED_GREY;
}

function roundsChart({ byRound, unlocated }: RunReport): HTMLElement {
  const rounds = Array.from(cumsum(byRound), (located, round) => ({
    round,
    share: located / (sum(byRound) + unlocated),
  }));
  return chart('Coverage by round', 'Round 0 is the known homes, and authors located without any friend.', (width) => ({
    x: { type: 'band', label: 'Round', padding: 0.3, ticks: rounds.length > 12 ? [0, 10, 20, 30, 40, 50] : undefined },
    y: { ...SHARE_AXIS, label: 'Authors located' },
    marginTop: 20,
    marks: [
      Plot.barY(rounds, { x: 'round', y: 'share', fill: BLUE }),
      rounds.length * 48 < width
        ? Plot.text(rounds, { x: 'round', y: 'share', text: (bar) => share(bar.share), dy: -8 })
        : null,
      Plot.ruleY([0]),
    ],
  }));
}

function sourcesChart({ bySource, unlocated }: RunReport): HTMLElement {
  const sources = SOURCES.filter((source) => bySource[SOURCE[source]] > 0);
  const bars = sources.map((source) => [capitalised(describeSource(source)), bySource[SOURCE[source]]] as const);
  return barChart(
    'What placed the authors',
    'Known homes are grey, and each kind of estimate has its own colour.',
    [...bars, ['Not located', unlocated]],
    { colours: [...sources.map(colourOf), INK] },
  );
}

function radiusChart({ bins, medianKm }: RadiusSpread): HTMLElement {
  const sources = SOURCES.filter((source) => bins.some((bin) => bin.source === source));
  const range = [Math.min(1, ...bins.map(({ fromKm }) => fromKm)), Math.max(100, ...bins.map(({ toKm }) => toKm))];
  return chart(
    'How sure the estimates are',
    `A radius is meant to hold the true home for 68% of such authors. Known homes are left out, and so is any bar of fewer than ${MIN_GROUP_USERS}.`,
    () => ({
      x: { ...logAxis('Radius (km)', range), grid: false },
      y: {
        label: 'Authors',
        grid: true,
        ticks: 5,
        tickFormat: (users) => (Number.isInteger(users) ? compact(users) : ''),
      },
      marks: [
        Plot.rectY(bins, {
          x1: 'fromKm',
          x2: 'toKm',
          y: 'users',
          fill: (bin) => describeSource(bin.source),
          insetLeft: 1,
        }),
        Plot.ruleX([medianKm], { strokeDasharray: '4 3' }),
        Plot.ruleY([0]),
      ],
    }),
    [
      ...sources.map((source): KeyEntry => ({ name: describeSource(source), colour: colourOf(source), mark: 'box' })),
      { name: `median, ${distance(medianKm)} km`, colour: INK, dashes: '4 3' },
    ],
  );
}

export function coverageSection(report: RunReport): Child {
  const { radii, counts, byRound } = report;
  const whyNoRadii =
    counts.located > counts.seeds
      ? 'There is no chart of radii: too few authors have one, or there are too few seeds to know.'
      : 'There is no chart of radii, since no home was inferred.';
  return section(
    'Coverage and certainty',
    columns(byRound.length > 1 && roundsChart(report), sourcesChart(report), radii && radiusChart(radii)),
    byRound.length <= 1 && note('There is no chart of rounds, since no location was passed along ties.'),
    radii === null && note(whyNoRadii),
  );
}
