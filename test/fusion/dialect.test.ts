import { expect, test } from 'vitest';
import { mean } from '../../shared/stats/descriptive.ts';
import { inferInMemory } from '../support/memory-driver.ts';

const TOWNS = [
  ['Denver, CO', 'CO', 'ovic'],
  ['Atlanta, GA', 'GA', 'escu'],
  ['Seattle, WA', 'WA', 'enko'],
];
const letters = (number) => [...number.toString(20)].map((digit) => 'bcdfghjklmnprstvwxyz'[parseInt(digit, 20)]);

/** Each user writes `opening` and a new word with their town's ending. One in `silentEvery` has no profile, and is scored. */
async function placeByEndings(count, silentEvery, opening = '') {
  const users = Array.from({ length: count }, (_, user) => {
    const [town, code, ending] = TOWNS[user % 3];
    const text = `${opening}${letters(user).join('a')}${ending}`;
    return { id: `u${user}`, code, text, location: user % silentEvery ? town : '' };
  });
  const lines = users.map(({ id, text, location }) => `${id}\t${text}\t${location}\n`);
  const { rows, record } = await inferInMemory({ posts: `user_id\ttext\tlocation\n${lines.join('')}` });
  const silent = users.filter(({ location }) => location === '');
  return { record, right: mean(silent.map(({ id, code }) => Number(rows.get(id).region_code === code))) };
}

test('among many anchors, a dialect that shows only in the endings of new words still places its speakers', async () => {
  const { record, right } = await placeByEndings(22_000, 22);
  expect(record.steps.find(({ step }) => step === 'fusion-labels').counts.innerFolds).toBe(1);
  expect(right).toBeGreaterThan(0.9);
});

test('in a small run, the ending of a new word places its writer, though nearly every other word is common', async () => {
  const { right } = await placeByEndings(
    900,
    10,
    'well that was such a long day at work and now it is time for some sleep ',
  );
  expect(right).toBeGreaterThan(0.9);
});
