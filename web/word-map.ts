import { sum } from 'd3';
import { MIN_GROUP_USERS, rounded } from '../shared/report/data.ts';
import type { UserGroup } from '../shared/words/word-table.ts';
import { figure } from './figure.ts';
import { count } from './format.ts';
import type { Backdrop } from './map/backdrop.ts';
import { circleLayer } from './map/circles.ts';
import { positionsOf } from './map/extent.ts';
import { createMap } from './map/map.ts';
import { pinLayer, rimOf } from './map/marks.ts';
import { Frame } from './map/view.ts';
import { RED } from './theme.ts';

interface MappedWord {
  readonly word: string;
  readonly lat: number;
  readonly lon: number;
  readonly users: number;
  /** Undefined if the run did not keep them. */
  readonly groups?: readonly UserGroup[];
}

const CENTRE = 'The centre is the mean position of its posts, so it may lie where nobody used the word.';

function captionOf({ users, groups }: MappedWord): string {
  if (groups === undefined) return CENTRE;
  const shown = Math.min(users, rounded(sum(groups, (group) => group[2])));
  return `The circles are the largest groups, each of at least ${MIN_GROUP_USERS} users who are near one another, and hold ${shown > 0 ? `about ${count(shown)}` : 'none'} of its ${count(users)} users. ${CENTRE}`;
}

/** Fitted to the word's users, with at least `leastKm` around its centre. */
export function wordMap(
  word: MappedWord,
  backdrop: Backdrop,
  leastKm: number,
  heights: readonly [number, number],
): HTMLElement {
  const { groups = [] } = word;
  const title = word.groups ? `Where “${word.word}” is used` : `The centre of “${word.word}”`;
  const scene = {
    description: title,
    frame: new Frame([...positionsOf(groups), ...rimOf(word, leastKm)]),
    layers: [
      circleLayer(groups, backdrop, 'users'),
      pinLayer([{ ...word, label: 'The centre', radiusPx: 6 }], {
        name: 'centre',
        colour: RED,
        mark: 'ring',
        radiusPx: 6,
      }),
    ],
  };
  return figure(title, captionOf(word), createMap(backdrop, scene, heights));
}
