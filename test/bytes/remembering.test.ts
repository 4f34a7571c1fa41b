import { expect, test } from 'vitest';
import { remembering } from '../../shared/bytes/remembering.ts';

test('a common text is computed once, even to nothing, while rare ones are forgotten', () => {
  const computed = [];
  const lengthOf = remembering((text) => (computed.push(text) && text.length > 6 ? text.length : undefined));
  for (let rare = 0; rare < 120_000; rare++) {
    lengthOf(`${rare}`);
    if (rare % 10_000 === 0) expect([lengthOf('Ames'), lengthOf('Des Moines, Iowa')]).toEqual([undefined, 16]);
  }
  expect(computed.length).toBe(120_002);
  lengthOf('0');
  expect(computed.length).toBe(120_003);
});
