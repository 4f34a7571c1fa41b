import type { Reasoning, Spot, UnseenAnswer, UserRow, WordRow } from '../../shared/lookup/answers.ts';
import { describeSource, percent, placeOf } from '../../shared/lookup/wording.ts';
import { decayChart } from '../decay.ts';
import { type Child, html } from '../dom.ts';
import { capitalised, count, distance } from '../format.ts';
import { extentOf, type WeightedPoint } from '../map/extent.ts';
import type { Scene } from '../map/map.ts';
import { pinLayer, radiusLayer, rimOf } from '../map/marks.ts';
import { headlines, note, table } from '../page.ts';
import { RED } from '../theme.ts';

/** An answer as the explorer shows it. */
export interface Shown {
  readonly text: readonly Child[];
  readonly scene?: Scene;
  readonly chart?: HTMLElement;
}

/** How much of a word's surroundings its map shows. */
const WORD_VIEW_KM = 150;

const nameOf = (spot: Spot): string => placeOf(spot) || `${spot.lat}, ${spot.lon}`;

function shares(title: string, of: string, rows: readonly (readonly [string, number])[]): Child {
  const fields = [
    { title, isText: true, cell: (row: (typeof rows)[number]) => row[0] },
    { title: of, cell: (row: (typeof rows)[number]) => percent(row[1]) },
  ];
  return rows.length > 0 && table(fields, rows);
}

function reasonTables(spot: Spot, { probability, runners_up, weights, words }: Reasoning): Child[] {
  const candidates = [{ ...spot, probability }, ...runners_up].map((one) => [nameOf(one), one.probability] as const);
  const evidence = Object.entries(weights).map(([kind, weight]) => [capitalised(kind), weight] as const);
  return [
    shares('Candidate', 'Belief', candidates),
    shares(
      'Evidence',
      'Weight',
      evidence.filter(([, weight]) => weight > 0),
    ),
    shares(
      'Telling word',
      'Weight',
      words.map(({ word, weight }) => [word, weight]),
    ),
  ];
}

function showEstimate(spot: Spot, radiusKm: number | null, how: string, reasoning?: Reasoning | null): Shown {
  const runners = reasoning?.runners_up ?? [];
  const points = [spot, ...runners].map(({ lat, lon }): WeightedPoint => [lat, lon, 1]);
  const radius = radiusKm === null ? 'not known' : `${distance(radiusKm)} km`;
  return {
    text: [
      html('h3', {}, nameOf(spot)),
      headlines([
        [`${spot.lat}, ${spot.lon}`, 'estimate'],
        [radius, 'radius (68%)'],
      ]),
      note(how),
      ...(reasoning ? reasonTables(spot, reasoning) : []),
    ],
    scene: {
      description: 'The estimate, its radius and the runners-up',
      extent: extentOf([...points, ...rimOf(spot, (radiusKm ?? 0) * 1.3)]),
      layers: radiusKm === null ? [] : [radiusLayer(spot, radiusKm, 'radius')],
      pins: [
        pinLayer(
          runners.map((one) => ({ ...one, name: one.place, label: `Runner-up: ${percent(one.probability)}` })),
          { name: 'runner-up', colour: RED, mark: 'ring' },
        ),
        pinLayer([{ ...spot, name: spot.place, label: 'The estimate' }], {
          name: 'estimate',
          colour: RED,
          mark: 'dot',
        }),
      ],
    },
  };
}

export function showUser(row: UserRow): Shown {
  const { user_id: id, lat, lon, source, support, round } = row;
  if (lat === null || lon === null || source === null) return { text: [note(`${id} is in the run, but not located.`)] };
  const how = [
    `${id}${row.feed ? ', a feed,' : ''} was placed by ${describeSource(source)}`,
    round ? ` in round ${round}` : '',
    support ? `, with a support of ${count(support)}.` : '.',
  ];
  return showEstimate({ ...row, lat, lon }, row.radius_km, how.join(''), row.explanation);
}

export function showUnseen({ estimate, friends_located: friends }: UnseenAnswer): Shown {
  if (estimate === null) return { text: [note('Nothing here points anywhere: no text, and no located friend.')] };
  const how = `Placed by ${describeSource(estimate.source)}. Located friends: ${count(friends)}.`;
  return showEstimate(estimate, estimate.radius_km, how, estimate.explanation);
}

export function showWord(row: WordRow): Shown {
  const verdict = row.local ? 'a local word' : 'not a local word, so its centre says little';
  return {
    text: [
      html('h3', {}, nameOf(row)),
      headlines([
        [row.alpha.toFixed(2), 'α'],
        [count(row.users), 'users'],
        [count(row.posts), 'posts'],
      ]),
      note(`“${row.word}” is ${verdict}. Its centre is at ${row.lat}, ${row.lon}.`),
    ],
    chart: decayChart(row),
    scene: {
      description: "The word's centre",
      extent: extentOf(rimOf(row, WORD_VIEW_KM)),
      layers: [],
      pins: [
        pinLayer([{ ...row, name: row.place, label: 'The centre' }], { name: 'centre', colour: RED, mark: 'dot' }),
      ],
    },
  };
}
