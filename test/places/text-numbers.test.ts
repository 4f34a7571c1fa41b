import { expect, test } from 'vitest';
import { TextNumbers } from '../../shared/places/text-numbers.ts';

test('texts get the numbers that a Map gives, by kind, while the table grows', () => {
  const [numbers, expected] = [new TextNumbers(), new Map()];
  const wrong = [];
  for (let at = 0; at < 40_000; at++) {
    const [kind, text] = [at % 2, ((at * at) % 9973).toString(3).slice(1)];
    const bytes = Buffer.from(`${at % 7}${text}${at % 5}`);
    const found = numbers.find(kind, bytes, 1, bytes.length - 1);
    if (found !== (expected.get(`${kind} ${text}`) ?? -1)) wrong.push(text);
    if (found < 0) expected.set(`${kind} ${text}`, numbers.add(at));
  }
  expect(wrong).toEqual([]);
  expect(numbers.size).toBeGreaterThan(2 ** 12);
});
