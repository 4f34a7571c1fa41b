import { expect, test } from 'vitest';
import { chanceBand } from '../../web/evaluation/chance.ts';
import { wordSearch } from '../../web/word-search.ts';

test.each([10, 30, 100, 500])('an honest radius stays in the band of %i users about 19 times in 20', (users) => {
  const [low, high] = chanceBand(users);
  let [inside, chance] = [0, 0.32 ** users];
  for (let held = 0; held <= users; held++) {
    if (held / users >= low && held / users <= high) inside += chance;
    chance *= (((users - held) / (held + 1)) * 0.68) / 0.32;
  }
  expect(inside).toBeGreaterThan(0.95);
  expect(inside).toBeLessThan(0.995);
});

const WORDS = {
  zagrebu: 'Zagreb',
  zagreb: 'Zagreb',
  za: '',
  nijesam: 'Nikšić',
  nikšić: 'Nikšić',
  đaci: '',
  애월: '',
  애: '',
  sto: '',
  što: '',
};

test.each([
  ['#Zagreb', ['zagreb', 'zagrebu']],
  ['ＺＡＧＲＥＢＵ ', ['zagrebu', 'zagreb']],
  ['Niksic', ['nikšić', 'nijesam']],
  ['daci', ['đaci']],
  ['애월에서', ['애월']],
  ['애월'.normalize('NFD'), ['애월']],
  ['što', ['što', 'sto']],
  ['zadar', []],
  ['', Object.keys(WORDS)],
])('a search for "%s" finds its words, the closest first', (typed, found) => {
  const search = wordSearch(Object.entries(WORDS).map(([word, near]) => ({ word, near })));
  expect(search(typed).map(({ word }) => word)).toEqual(found);
});
