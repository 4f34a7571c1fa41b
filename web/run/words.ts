import { type LocalWord, MIN_GROUP_USERS, type RunReport } from '../../shared/report/data.ts';
import { decayChart } from '../decay.ts';
import { button, type Child, fill, html } from '../dom.ts';
import { count } from '../format.ts';
import type { Backdrop } from '../map/backdrop.ts';
import { discAround, withoutStrays } from '../map/extent.ts';
import { EARTH_RADIUS_KM } from '../map/view.ts';
import { columns, note, section } from '../page.ts';
import { type Column, table } from '../table.ts';
import { wordMap } from '../word-map.ts';
import { wordSearch } from '../word-search.ts';

const TITLE = 'Local words';
/** The table's first rows, of which the best attested is shown to begin with. */
const ROWS_IN_SIGHT = 20;
const ROWS_BY_KEY: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: ROWS_IN_SIGHT,
  PageUp: -ROWS_IN_SIGHT,
  End: Infinity,
  Home: -Infinity,
};

function whyNoWords({ posts, seeds }: RunReport['counts']): string {
  if (posts === 0) return 'There are none, since the input has no posts.';
  const rule = `A word is local if at least ${MIN_GROUP_USERS} users with a known home wrote it, and its use clearly falls with distance.`;
  return `${rule} ${seeds === 0 ? 'No home is known in this run.' : 'No word of this input passes both tests.'}`;
}

export function wordsSection({ words, localWordCount, map, counts }: RunReport, backdrop: Backdrop): Child {
  if (words.length === 0) return section(TITLE, note(whyNoWords(counts)));
  const leastKm = Math.min(300, 30 + (discAround(withoutStrays(map.groups, 0.2)).radius * EARTH_RADIUS_KM) / 4);
  const search = html('input', {
    type: 'search',
    placeholder: 'Search words and places',
    'aria-label': 'Search words',
  });
  const [list, detail] = [html('div', { class: 'word-list' }), html('div', { class: 'stack' })];
  const matching = wordSearch(words);
  let matches = words;

  // The list is one stop for Tab, at the chosen word, and the arrows move within it.
  const choose = (word: LocalWord | undefined): void => {
    for (const [at, row] of list.querySelectorAll('button').entries()) {
      row.ariaPressed = String(matches[at] === word);
      row.tabIndex = matches[at] === word ? 0 : -1;
    }
    fill(detail, word && wordMap(word, backdrop, leastKm, [300, 320]), word && decayChart(word));
  };
  list.addEventListener('keydown', (event) => {
    if (!Object.hasOwn(ROWS_BY_KEY, event.key)) return;
    event.preventDefault();
    const rows = [...list.querySelectorAll('button')];
    const wanted = rows.indexOf(event.target as HTMLButtonElement) + ROWS_BY_KEY[event.key];
    const at = Math.max(0, Math.min(wanted, rows.length - 1));
    choose(matches[at]);
    rows[at].focus();
  });
  const fields: Column<LocalWord>[] = [
    { title: 'Word', isText: true, cell: (word) => button(word.word, () => choose(word), { class: 'word' }) },
    { title: 'Most used near', isText: true, cell: ({ near }) => near || '–' },
    { title: 'α', cell: ({ alpha }) => alpha.toFixed(2) },
    { title: 'Users', cell: ({ users }) => count(users) },
  ];
  const showMatches = (): void => {
    matches = matching(search.value);
    fill(list, matches.length > 0 ? table(fields, matches) : note('No local word matches.'));
    const candidates = matches.slice(0, search.value.trim() === '' ? ROWS_IN_SIGHT : 1);
    choose(candidates.toSorted((a, b) => b.users - a.users)[0]);
  };
  search.addEventListener('input', showMatches);
  showMatches();
  const listed =
    words.length < localWordCount
      ? `the first ${count(words.length)} of ${count(localWordCount)}`
      : count(words.length);
  return section(
    TITLE,
    note(
      `A local word is one whose use falls with distance from a centre, and α says how fast: at α = 1, twice as far is half as likely. The list has ${listed}; choose one to see its map and curve. A dash means that no ${MIN_GROUP_USERS} of its users are at one town.`,
    ),
    columns(html('div', {}, search, list), detail),
  );
}
