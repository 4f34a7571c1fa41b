import { type LocalWord, MIN_GROUP_USERS, type RunReport } from '../../shared/report/data.ts';
import { decayChart } from '../decay.ts';
import { button, type Child, fill, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count } from '../format.ts';
import type { Backdrop } from '../map/backdrop.ts';
import { circleLayer, type Group } from '../map/circles.ts';
import { extentOf, sizeOf } from '../map/extent.ts';
import { createMap } from '../map/map.ts';
import { pinLayer, rimOf } from '../map/marks.ts';
import { EQUATOR_KM } from '../map/view.ts';
import { type Column, columns, note, section, table } from '../page.ts';
import { RED } from '../theme.ts';

const folded = (text: string): string => text.toLowerCase().normalize('NFC');

/** The table's first rows, of which the best attested is shown to begin with. */
const ROWS_IN_SIGHT = 20;

/** Fitted to the word's users, with at least `leastKm` around its centre. */
function wordMap(word: LocalWord, backdrop: Backdrop, leastKm: number): HTMLElement {
  const extent = extentOf([...word.cells, ...rimOf(word, leastKm)]);
  const groups = word.cells.map(([lat, lon, users]): Group => [lat, lon, users, 0]);
  const [layers, pins] = [
    [circleLayer(groups, backdrop)],
    [pinLayer([{ ...word, label: `The centre, near ${word.near}` }], { name: 'centre', colour: RED, mark: 'dot' })],
  ];
  return figure(
    `Where “${word.word}” is used`,
    `The red dot is the word's centre. Circles are its users, where at least ${MIN_GROUP_USERS} are close together.`,
    createMap(backdrop, { description: `Map of the word ${word.word}`, extent, layers, pins }, [300, 320]),
  );
}

export function wordsSection({ words, localWordCount, map }: RunReport, backdrop: Backdrop): Child {
  if (words.length === 0) return undefined;
  const leastKm = Math.min(300, 30 + (sizeOf(extentOf(map.groups, 0.2)) * EQUATOR_KM) / 8);
  const search = html('input', {
    type: 'search',
    placeholder: 'Search words and places',
    'aria-label': 'Search words',
  });
  const [list, detail] = [html('div', { class: 'word-list' }), html('div', { class: 'word-detail' })];
  let chosen = words.slice(0, ROWS_IN_SIGHT).reduce((best, word) => (word.users > best.users ? word : best));
  const choose = (word: LocalWord): void => {
    chosen = word;
    for (const other of list.querySelectorAll('button')) other.ariaPressed = String(other.textContent === word.word);
    fill(detail, wordMap(word, backdrop, leastKm), decayChart(word, word.rings));
  };
  const fields: Column<LocalWord>[] = [
    { title: 'Word', isText: true, cell: (word) => button(word.word, () => choose(word), { class: 'word' }) },
    { title: 'Centre near', isText: true, cell: ({ near }) => near },
    { title: 'α', cell: ({ alpha }) => alpha.toFixed(2) },
    { title: 'Users', cell: ({ users }) => count(users) },
  ];
  const showMatches = (): void => {
    const query = folded(search.value.trim());
    const matches = words.filter(({ word, near }) => word.includes(query) || folded(near).includes(query));
    fill(list, matches.length > 0 ? table(fields, matches) : note('No local word matches.'));
    choose(matches.find(({ word }) => word === query) ?? (matches.includes(chosen) ? chosen : (matches[0] ?? chosen)));
  };
  search.addEventListener('input', showMatches);
  showMatches();
  const listed =
    words.length < localWordCount
      ? `The first ${count(words.length)} of ${count(localWordCount)}`
      : count(words.length);
  return section(
    'Local words',
    note(`${listed} local words, by how fast their use falls with distance (α). Choose one to see its map and curve.`),
    columns(html('div', {}, search, list), detail),
  );
}
