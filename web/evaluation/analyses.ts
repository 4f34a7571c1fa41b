import * as Plot from '@observablehq/plot';
import type {
  AlphaAnalysis,
  Analyses,
  Evaluation,
  LanguageAnalysis,
  LayerAnalysis,
  NearestNeighbourAnalysis,
  TriangleAnalysis,
} from '../../shared/evaluate/evaluation.ts';
import { chart, groupAxis, logAxis, SHARE_AXIS } from '../chart.ts';
import { type Child, html } from '../dom.ts';
import { compact, count, distance, fixed } from '../format.ts';
import { note, section } from '../page.ts';
import { BLUE, MUTED } from '../theme.ts';
import { curvesChart } from './methods.ts';

const NEEDS: Readonly<Record<keyof Analyses, string>> = {
  nearest_neighbour: 'The distance to the nearest neighbour needs ties between known homes.',
  triangles: 'The length of triangles needs triangles of ties between known homes.',
  alpha: 'The dispersion α needs text by users with a known home.',
  place_words: "The distance from a place word's centre needs local words that name a town.",
  layers: 'What one layer tells of another needs two layers that --identities joins.',
  language: 'Whether language predicts proximity needs neighbours who have both text and a known home.',
};

function distancesChart(
  title: string,
  y: string,
  { curve, median_km }: Pick<NearestNeighbourAnalysis, 'curve' | 'median_km'>,
  curveKm: readonly number[],
): HTMLElement {
  const labels = { title, caption: `The median is ${distance(median_km)} km.`, x: 'Distance (km)', y, height: 270 };
  return curvesChart(labels, curveKm, [{ name: `${y.toLowerCase()} within that distance`, colour: BLUE, curve }]);
}

function trianglesChart({ by_neighbours: groups, spearman, users }: TriangleAnalysis): HTMLElement {
  const caption = `Spearman's ρ is ${fixed(spearman, 3)} over ${count(users)} users.`;
  return chart('Length of triangles by neighbours', caption, (width) => ({
    ...groupAxis(
      'Number of neighbours',
      groups.map(({ group }) => group),
      width,
    ),
    y: { label: 'Median length (km)', grid: true, ticks: 5, tickFormat: compact },
    marks: [Plot.barY(groups, { x: 'group', y: 'median_km', fill: BLUE }), Plot.ruleY([0])],
  }));
}

function alphaChart({ by_rank: ranks, words, local_words: local }: AlphaAnalysis): HTMLElement {
  return chart('Dispersion α by rank', `${count(local)} of ${count(words)} words are local.`, () => ({
    x: logAxis('Rank', [1, Math.max(10, words)]),
    y: { label: 'α', grid: true, ticks: 5, zero: true },
    marks: [Plot.ruleY([0]), Plot.line(ranks, { x: 'rank', y: 'alpha', stroke: BLUE, strokeWidth: 2 })],
  }));
}

function layerChart({ layer, countries, pearson }: LayerAnalysis): HTMLElement {
  const caption = `Pearson's r is ${fixed(pearson, 3)}.`;
  return chart(
    `Countries reached on ${layer || 'the untagged layer'}`,
    caption,
    () => ({
      x: { ...SHARE_AXIS, label: 'Share of the users who join the layers' },
      y: { ...SHARE_AXIS, label: 'Share of the users located through them' },
      marks: [
        Plot.link([0], { x1: 0, y1: 0, x2: 1, y2: 1, stroke: MUTED }),
        Plot.dot(countries, { x: 'joining', y: 'located', fill: BLUE }),
        Plot.text(countries, {
          x: 'joining',
          y: 'located',
          text: 'country',
          dy: -10,
          filter: (one) => one.located > 0.1,
        }),
      ],
    }),
    [
      { name: 'a country', colour: BLUE, mark: 'dot' },
      { name: 'equal shares', colour: MUTED },
    ],
  );
}

function languageNote({ ego_networks, cosine_r, jensen_shannon_r }: LanguageAnalysis): HTMLElement {
  return note(
    `Does language predict proximity? Over ${count(ego_networks)} ego networks, Pearson's r with distance is ${fixed(cosine_r, 3)} for the cosine of neighbours' words and ${fixed(jensen_shannon_r, 3)} for their Jensen-Shannon divergence.`,
  );
}

export function analysesSection({ analyses, curve_km: curveKm }: Evaluation): Child {
  const { nearest_neighbour: nearest, triangles, alpha, place_words: placeWords, layers = [], language } = analyses;
  const charts = [
    nearest && distancesChart('Distance to the nearest neighbour', 'Users', nearest, curveKm),
    triangles && trianglesChart(triangles),
    alpha && alphaChart(alpha),
    placeWords && distancesChart("From a place word's centre to that place", 'Words', placeWords, curveKm),
    ...layers.map(layerChart),
  ];
  const missing = Object.entries(NEEDS).filter(([analysis]) => !(analysis in analyses));
  return section(
    "The papers' analyses",
    charts.some(Boolean) && html('div', { class: 'columns wide' }, ...charts),
    language && languageNote(language),
    missing.length > 0 &&
      html(
        'div',
        { class: 'note' },
        "Not shown, since each needs one of its paper's methods among those compared, and enough data:",
        html('ul', {}, ...missing.map(([, needs]) => html('li', {}, needs))),
      ),
  );
}
