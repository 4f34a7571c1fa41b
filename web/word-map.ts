import { MIN_GROUP_USERS } from '../shared/report/data.ts';
import type { UserGroup } from '../shared/words/word-table.ts';
import { figure } from './figure.ts';
import { count } from './format.ts';
import type { Backdrop } from './map/backdrop.ts';
import { circleLayer } from './map/circles.ts';
import { extentOf } from './map/extent.ts';
import { createMap } from './map/map.ts';
import { pinLayer, rimOf } from './map/marks.ts';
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
  const left = groups.reduce((rest, group) => rest - group[2], users);
  const rule = `the map shows only the largest groups, each of at least ${MIN_GROUP_USERS} users who are near one another`;
  const shown =
    left === 0
      ? `All its ${count(users)} users are shown`
      : `Not shown: ${count(left)} of its ${count(users)} users, since ${rule}`;
  return `${shown}. ${CENTRE}`;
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
    extent: extentOf([...groups, ...rimOf(word, leastKm)]),
    layers: [
      circleLayer(groups, backdrop),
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
