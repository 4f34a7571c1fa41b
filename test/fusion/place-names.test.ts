import { expect, test } from 'vitest';
import { NameReader } from '../../shared/fusion/evidence/place-names.ts';

function namesOf(attributes) {
  const reader = new NameReader();
  return attributes.map(([name, text]) =>
    reader.read([{ name, text }], [], true).map((use) => ({ ...reader.names[use.name], strength: use.strength })),
  );
}

test('a text means the same whatever was read before it', () => {
  const attributes = [
    ['location', 'Mexico DF'],
    ['location', 'México, D.F.'],
    ['location', 'Amsterdam'],
    ['timeZone', 'Amsterdam'],
    ['bio', 'Amsterdam'],
    ['location', '47.5, -122.2'],
    ['location', '47.5, 8.2'],
    ['location', 'Boston → Denver'],
  ];
  const forwards = namesOf(attributes);
  expect(forwards.map(({ length }) => length)).toEqual([1, 1, 1, 1, 1, 1, 1, 2]);
  expect(new Set(forwards.map((names) => JSON.stringify(names[0]))).size).toBe(attributes.length);
  expect(namesOf(attributes.toReversed()).reverse()).toEqual(forwards);
});
