import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { PHRASES } from '../../shared/places/toponyms/cues.ts';
import { textsWithHomeCue } from '../../shared/places/toponyms/home-cues.ts';

const phrases = PHRASES.home.split(',').map((phrase) => phrase.replace('_', '').trim());

test('the quick scan finds just the texts that hold a phrase, wherever it stands in them', () => {
  const piece = fc.oneof(
    fc.constantFrom(...phrases),
    fc.constantFrom('a', ' ', 'é', '民', 'LIVE IN', 'live i', 'n', 'bas', 'ed', '사', '는'),
  );
  const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 8 }), (texts) => {
      const holding = [...texts.keys()].filter((at) =>
        phrases.some((phrase) => texts[at].toLowerCase().includes(phrase)),
      );
      expect([...textsWithHomeCue(toStringTable(texts))]).toEqual(holding);
    }),
    { seed: 1, numRuns: 400 },
  );
});
