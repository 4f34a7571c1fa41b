import { group, sum } from 'd3';
import { LEVEL } from '../../shared/places/area-levels.ts';
import type { LikelyArea, Reasoning, Spot } from '../../shared/stored/answers.ts';
import { countyName, percent, placeOf } from '../../shared/stored/wording.ts';
import { html } from '../dom.ts';
import { type Pin, pinLayer } from '../map/marks.ts';
import type { Layer } from '../map/view.ts';
import { table } from '../table.ts';
import { RED } from '../theme.ts';

/** A line of a table of shares. */
export interface Share {
  readonly name: string;
  readonly share: number;
  /** How many of the lines above it is part of. */
  readonly depth: number;
}

/** An area that the user may live in. */
interface Candidate extends Share {
  /** Only for one that has no listed area inside it. */
  readonly pin?: Pin & { readonly isTown: boolean };
}

const nameOf = (area: LikelyArea): string => {
  const name = area[area.level];
  return name === null ? `an unnamed ${area.level}` : area.level === 'county' ? countyName(name) : name;
};

function candidate(name: string, spot: Spot, probability: number, depth: number, isTown: boolean): Candidate {
  const label = `${[...new Set([name, spot.region, spot.country])].filter(Boolean).join(', ')}: ${percent(probability)}`;
  const pin = {
    ...spot,
    isTown,
    label,
    name: `${name} ${percent(probability)}`,
    radiusPx: 4 + 10 * Math.sqrt(probability),
  };
  return { name, share: probability, depth, pin };
}

/** The API has a town's part in each county. Here it is one line, beside those counties. */
function withWholeTowns(areas: readonly LikelyArea[]): LikelyArea[] {
  const towns = group(
    areas.filter(({ place }) => place !== null),
    placeOf,
  );
  const spanning = [...towns.values()].filter(({ length }) => length > 1);
  return areas.flatMap((area) => {
    if (spanning.some((parts) => parts.includes(area))) return [];
    const inside = spanning.filter(
      ([{ region, country }]) => area.level === 'region' && region === area.region && country === area.country,
    );
    const wholes = inside.map((parts) => ({
      ...parts.reduce((a, b) => (b.probability > a.probability ? b : a)),
      probability: sum(parts, ({ probability }) => probability),
    }));
    return [area, ...wholes];
  });
}

/** The API lists each area before those inside it. So does this, with the likeliest first at every level. */
function byLikelihood(areas: readonly LikelyArea[], depth = 0): Candidate[] {
  const branches: [LikelyArea, ...LikelyArea[]][] = [];
  for (const area of areas) {
    const last = branches.at(-1);
    if (last && LEVEL[area.level] > LEVEL[last[0].level]) last.push(area);
    else branches.push([area]);
  }
  return branches
    .sort(([a], [b]) => b.probability - a.probability)
    .flatMap(([area, ...inside]) => {
      const own = candidate(nameOf(area), area, area.probability, depth, area.level === 'place');
      return inside.length === 0 ? own : [{ ...own, pin: undefined }, ...byLikelihood(inside, depth + 1)];
    });
}

/** With what is left of the whole. A run of format 1 knows only the answer and its runners-up. */
export function candidatesOf(spot: Spot, { areas, unseeded, probability, runners_up }: Reasoning): Candidate[] {
  const guesses = areas.length > 0 || spot.country === null ? [] : [{ ...spot, probability }, ...runners_up];
  const listed = [
    ...byLikelihood(withWholeTowns(areas)),
    ...guesses.map((one) => ({
      ...candidate(one.place ?? 'no town', one, one.probability, 0, true),
      name: placeOf(one) || `${one.lat}, ${one.lon}`,
    })),
  ];
  const elsewhere = listed.reduce((left, one) => left - (one.depth === 0 ? one.share : 0), 1 - unseeded);
  const rest = [
    { name: 'Somewhere that no known home is near', share: unseeded, depth: 0 },
    { name: areas.length > 0 ? 'Any other country' : 'Anywhere else', share: elsewhere, depth: 0 },
  ];
  return [...listed, ...rest.filter((one) => one.share >= 0.005)];
}

export function shareTable(what: string, measure: string, shares: readonly Share[]): HTMLElement {
  return table<Share>(
    [
      {
        title: what,
        isText: true,
        cell: ({ name, depth }) => html('div', { style: `margin-left: ${depth}em` }, name),
      },
      {
        title: measure,
        cell: ({ share }) => html('div', { class: 'bar', style: `--share: ${percent(share)}` }, percent(share)),
      },
    ],
    shares,
  );
}

export function candidateLayers(candidates: readonly Candidate[]): Layer[] {
  const pins = candidates.toSorted((a, b) => b.share - a.share).flatMap(({ pin }) => pin ?? []);
  const ring = { colour: RED, mark: 'ring', radiusPx: 6 } as const;
  return [
    pinLayer(
      pins.filter(({ isTown }) => !isTown),
      { ...ring, name: 'a possible wider area, marked at one of its towns', dashes: '3 2' },
    ),
    pinLayer(
      pins.filter(({ isTown }) => isTown),
      { ...ring, name: 'a possible town' },
    ),
  ];
}
