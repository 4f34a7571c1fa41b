import { sum } from 'd3';
import type { EvidenceKind } from '../../shared/fusion/reasons.ts';
import { AREA_LEVELS } from '../../shared/places/area-levels.ts';
import type { Probabilities } from '../../shared/run/columns.ts';
import type { Reasoning, Spot } from '../../shared/stored/answers.ts';
import { describeReport, isKnownHome, tellingWords, unnamedCountry } from '../../shared/stored/explanation.ts';
import { countyName, percent, smallestAreaOf } from '../../shared/stored/wording.ts';
import { type Child, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count, distance } from '../format.ts';
import { createMap } from '../map/map.ts';
import { pinLayer, radiusLayer, rimOf } from '../map/marks.ts';
import { Frame, type LonLat } from '../map/view.ts';
import { columns, headlines, note } from '../page.ts';
import { RED } from '../theme.ts';
import { candidateLayers, candidatesOf, type Share, shareTable } from './posterior.ts';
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

const EVIDENCE: Readonly<Record<EvidenceKind, string>> = {
  ties: 'Ties',
  words: 'Words',
  places: 'Places on posts',
  profile: 'Profile',
};
/** A less likely area is on the map, but the map is not widened for it. */
const FITTED_PROBABILITY = 0.05;

/** The smallest area that is named, and what is not known within it. Only the United States has counties. */
function headingOf(estimate: Estimate): string {
  const { place, county, region, country } = estimate;
  const [named, likely] = [smallestAreaOf(estimate), unnamedCountry(estimate)];
  if (place !== null) return named;
  if (country === null) return likely ? `Probably ${likely.name}: region unknown` : 'No area is likelier than not';
  return `${named}: ${region === null ? 'region' : county === null && country === 'United States' ? 'county' : 'town'} unknown`;
}

/** Each kind of evidence, the heaviest first, over what it consists of. All are shares of the whole. */
function evidenceOf(reasoning: Reasoning): Share[] {
  const kinds = Object.entries(reasoning.weights).filter(([, weight]) => weight > 0) as [EvidenceKind, number][];
  return kinds
    .sort((a, b) => b[1] - a[1])
    .flatMap(([kind, weight]) => {
      const parts = reasoning.self_reports.flatMap((report) => {
        const [own, name] = describeReport(report);
        return own === kind ? { name, share: report.weight } : [];
      });
      if (kind === 'words') {
        parts.push(...tellingWords(reasoning).map((one) => ({ name: `“${one.word}”`, share: one.weight * weight })));
        const rest = weight - sum(parts, ({ share }) => share);
        if (rest >= 0.1)
          parts.push({ name: 'other words, parts of words, and accounts that they mention', share: rest });
      }
      const shown = parts.filter(({ share }) => share >= 0.005).map((part) => ({ ...part, depth: 1 }));
      return [{ name: EVIDENCE[kind], share: weight, depth: 0 }, ...shown];
    });
}

export function showEstimate(estimate: Estimate, ...notes: Child[]): Child[] {
  const { lat, lon, radius_km: radiusKm, support, round, explanation } = estimate;
  const isKnown = isKnownHome(estimate.source);
  const candidates = explanation ? candidatesOf(estimate, explanation) : [];
  const evidence = explanation ? evidenceOf(explanation) : [];
  const level = AREA_LEVELS.findLast((one) => estimate[`p_${one}`] != null);
  const figures = [
    level &&
      ([
        percent(estimate[`p_${level}`] ?? 0),
        `probability of ${level === 'county' ? countyName(estimate.county ?? '') : estimate[level]}`,
      ] as const),
    [radiusKm === null ? 'not known' : `${distance(radiusKm)} km`, 'radius'] as const,
    [`${lat}, ${lon}`, isKnown ? 'home' : 'best guess'] as const,
    support ? ([count(support), 'support'] as const) : undefined,
    round == null || isKnown ? undefined : ([count(round), 'round'] as const),
  ];
  const likely = candidates.flatMap(({ pin, share }) => (pin && share >= FITTED_PROBABILITY ? pin : []));
  const point = { lat, lon, label: `${lat}, ${lon}`, name: candidates.length > 0 ? null : estimate.place };
  const scene = {
    description: 'Where they may live',
    frame: new Frame([...likely.map((pin): LonLat => [pin.lon, pin.lat]), ...rimOf(estimate, radiusKm ?? 0)]),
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
    note(unnamedCountry(estimate)?.why),
    radiusKm === null && note('There is no radius, since the run had too few known homes to measure its errors on.'),
    figure(scene.description, caption, createMap(backdrop, scene, MAP_HEIGHTS)),
    explanation &&
      columns(
        shareTable('May live in', 'Probability', candidates),
        evidence.length > 0 && shareTable('Evidence', 'Weight', evidence),
      ),
    glossary(
      (level !== undefined || candidates.length > 0) && 'Probability',
      isKnown ? 'Radius of a known home' : 'Radius',
      Boolean(support) && 'Support',
      round != null && !isKnown && 'Round',
      evidence.length > 0 && 'Weight',
    ),
  ];
}
