import { AREA_LEVELS } from '../../shared/places/area-levels.ts';
import type { Probabilities } from '../../shared/run/columns.ts';
import { SOURCE, SOURCES } from '../../shared/run/shards.ts';
import type { Reasoning, Spot } from '../../shared/stored/answers.ts';
import { percent, placeOf } from '../../shared/stored/wording.ts';
import { type Child, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count, distance } from '../format.ts';
import { extentOf, type WeightedPoint } from '../map/extent.ts';
import { createMap } from '../map/map.ts';
import { pinLayer, radiusLayer, rimOf } from '../map/marks.ts';
import { columns, headlines, note, table } from '../page.ts';
import { RED } from '../theme.ts';
import { candidateLayers, candidatesOf, candidateTable } from './posterior.ts';
import { backdrop, MAP_HEIGHTS } from './run.ts';
import { glossary } from './terms.ts';

/** What a located user of the run and an unseen one have in common. */
export interface Estimate extends Spot, Probabilities {
  readonly county: string | null;
  readonly radius_km: number | null;
  readonly source: string;
  readonly support: number | null;
  readonly round?: number | null;
  readonly explanation?: Reasoning | null;
}

const EVIDENCE: Readonly<Record<string, string>> = {
  ties: 'Ties',
  words: 'Words',
  places: 'Places on posts',
  profile: 'Profile',
};
/** A less likely area is on the map, but the map is not widened for it. */
const FITTED_PROBABILITY = 0.05;

export const isKnownHome = (source: string): boolean => (SOURCES as readonly string[]).indexOf(source) < SOURCE.ties;

/** The smallest area that can be named, and what is not known within it. Only the United States has counties. */
function headingOf(estimate: Estimate): string {
  const { place, county, region, country } = estimate;
  const named = placeOf(estimate);
  if (place !== null) return named;
  if (county !== null) return `${county} (county), ${named}: town unknown`;
  if (region !== null) return `${named}: ${country === 'United States' ? 'county' : 'town'} unknown`;
  return country !== null ? `${named}: region unknown` : 'No area can be named';
}

function weights(title: string, rows: readonly (readonly [string, number])[]): Child {
  const fields = [
    { title, isText: true, cell: (row: (typeof rows)[number]) => row[0] },
    { title: 'Weight', cell: (row: (typeof rows)[number]) => percent(row[1]) },
  ];
  return rows.length > 0 && table(fields, rows);
}

function evidenceTables({ weights: byKind, words }: Reasoning): Child[] {
  const kinds = Object.entries(byKind).flatMap(([kind, weight]) =>
    weight > 0 ? [[EVIDENCE[kind], weight] as const] : [],
  );
  return [
    weights('Evidence', kinds),
    weights(
      'Telling word',
      words.map(({ word, weight }) => [word, weight]),
    ),
  ];
}

export function showEstimate(estimate: Estimate, ...notes: Child[]): Child[] {
  const { lat, lon, radius_km: radiusKm, support, round, explanation } = estimate;
  const isKnown = isKnownHome(estimate.source);
  const candidates = explanation ? candidatesOf(estimate, explanation) : [];
  const level = AREA_LEVELS.findLast((one) => estimate[`p_${one}`] != null);
  const figures = [
    level && ([percent(estimate[`p_${level}`] ?? 0), `probability of ${estimate[level]}`] as const),
    [radiusKm === null ? 'not known' : `${distance(radiusKm)} km`, 'radius'] as const,
    [`${lat}, ${lon}`, isKnown ? 'home' : 'best guess'] as const,
    support ? ([count(support), 'support'] as const) : undefined,
    round == null || isKnown ? undefined : ([count(round), 'round'] as const),
  ];
  const likely = candidates.flatMap(({ pin, probability }) => (pin && probability >= FITTED_PROBABILITY ? pin : []));
  const point = { lat, lon, label: `${lat}, ${lon}`, name: candidates.length > 0 ? null : estimate.place };
  const scene = {
    description: 'Where they may live',
    extent: extentOf([...likely.map((pin): WeightedPoint => [pin.lat, pin.lon, 1]), ...rimOf(estimate, radiusKm ?? 0)]),
    layers: [
      ...(radiusKm === null ? [] : [radiusLayer(estimate, radiusKm, `within the radius, ${distance(radiusKm)} km`)]),
      ...candidateLayers(candidates),
      pinLayer([point], { name: isKnown ? 'home' : 'best guess', colour: RED, mark: 'dot' }),
    ],
  };
  const caption =
    likely.length > 0 &&
    'A ring is larger where the area is likelier. The table lists each area under the one that it is part of, and leaves out the least likely.';
  return [
    html('h2', {}, headingOf(estimate)),
    headlines(figures.filter((one) => one !== undefined)),
    ...notes,
    radiusKm === null && note('There is no radius, since the run had too few known homes to measure its errors on.'),
    figure(scene.description, caption, createMap(backdrop, scene, MAP_HEIGHTS)),
    explanation && columns(candidateTable(candidates), html('div', { class: 'stack' }, ...evidenceTables(explanation))),
    glossary(
      (level !== undefined || candidates.length > 0) && 'Probability',
      isKnown ? 'Radius of a known home' : 'Radius',
      Boolean(support) && 'Support',
      round != null && !isKnown && 'Round',
      Boolean(explanation) && 'Weight',
    ),
  ];
}
