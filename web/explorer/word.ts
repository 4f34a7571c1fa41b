import { MIN_GROUP_USERS } from '../../shared/report/data.ts';
import type { WordRow, WordUsage } from '../../shared/stored/answers.ts';
import { placeOf } from '../../shared/stored/wording.ts';
import { decayChart } from '../decay.ts';
import { type Child, html } from '../dom.ts';
import { count } from '../format.ts';
import { columns, headlines, note, warnings } from '../page.ts';
import { table } from '../table.ts';
import { wordMap } from '../word-map.ts';
import { wordSearch } from '../word-search.ts';
import { saveButton } from './actions.ts';
import { type Asked, linkTo } from './address.ts';
import { ask } from './client.ts';
import { backdrop, MAP_HEIGHTS, run } from './run.ts';
import { glossary } from './terms.ts';

/** How much of a word's surroundings its map shows. */
const VIEW_KM = 100;
const PLACES_LISTED = 10;
const WORDS_OFFERED = 5;

function verdictOf(row: WordRow): string {
  const { local, usage } = row;
  const sentences = [
    !local &&
      'Its use does not clearly fall with distance from one centre, so it may only be found wherever users are many.',
    usage === undefined &&
      `The run did not keep where this word was used, only the centre of its posts${row.country ? `: ${placeOf(row)}` : ''}.`,
    usage?.places.length === 0 && `No town is named, since no ${MIN_GROUP_USERS} of its users are at one.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function placeTable(places: WordUsage['places']): Child {
  const fields = [
    { title: 'Used near', isText: true, cell: placeOf },
    { title: 'Users', cell: ({ users }: (typeof places)[number]) => count(users) },
  ];
  return places.length > 0 && table(fields, places.slice(0, PLACES_LISTED));
}

function showWord(row: WordRow): Child[] {
  const { places = [], groups, rings = [] } = row.usage ?? {};
  const [busiest] = places;
  const heading =
    row.local && busiest
      ? `is used most near ${placeOf(busiest)}: by ${count(busiest.users)} of its ${count(row.users)} users`
      : `is ${row.local ? '' : 'not '}a local word`;
  const observed = {
    ...row,
    groups: groups?.map(({ lat, lon, users, reach_degrees }) => [lat, lon, users, reach_degrees] as const),
    rings: rings.map(
      ({ from_km, to_km, mean_km, posts, with_word }) => [from_km, to_km, mean_km, posts, with_word] as const,
    ),
  };
  return [
    html('h2', {}, `“${row.word}” ${heading}`),
    headlines([
      [count(row.users), 'users'],
      [count(row.posts), 'posts'],
      [row.alpha.toFixed(2), 'α'],
      [`${row.lat}, ${row.lon}`, 'centre'],
    ]),
    note(verdictOf(row)),
    wordMap(observed, backdrop, VIEW_KM, MAP_HEIGHTS),
    columns(placeTable(places), decayChart(observed)),
    glossary('α', 'Local word', 'Users and posts'),
    saveButton('word', row),
  ];
}

/** The run keeps words as they were written, so "Niksic" is only offered "nikšić". */
function offersFor(typed: string): Child {
  const alike = wordSearch(run.words.map((word) => ({ word, near: '' })))(typed).slice(0, WORDS_OFFERED);
  const links = alike.map(({ word }) => linkTo({ tab: 'word', word }, word));
  return links.length > 0 && html('p', { class: 'links' }, 'Did you mean:', ...links);
}

export async function answerWord({ word = '' }: Asked): Promise<Child[]> {
  if (!run.files.includes('words.csv')) return [warnings(['This run has no words, since its input had no text.'])];
  return ask<WordRow>(`words?${new URLSearchParams({ word })}`).then(showWord, (refusal: Error) => [
    warnings([refusal.message]),
    refusal.cause === 404 && offersFor(word),
  ]);
}
