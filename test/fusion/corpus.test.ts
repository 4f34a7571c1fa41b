import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyIndex } from '../../shared/fusion/evidence/key-index.ts';
import { TERM } from '../../shared/fusion/evidence/terms.ts';
import { chooseTerms, seenBy, toCorpus } from '../../shared/fusion/fit/corpus.ts';
import { fitTextModel } from '../../shared/fusion/fit/text-model.ts';

const OPTIONS = { seed: 7, numRuns: 60 };
const REGIONS = 3;
const PIECE = TERM.piece * 2 ** 50;

/** Keys that share their low bits, so that they collide. */
const key = fc.tuple(fc.nat(5), fc.nat(4)).map(([high, low]) => high * 2 ** 32 + low);
const user = fc.record({
  keys: fc.uniqueArray(key, { maxLength: 8 }),
  part: fc.nat(2),
  home: fc.nat(REGIONS - 1),
  fold: fc.integer({ min: -1, max: 1 }),
});
const users = fc.array(user, { maxLength: 30, size: 'max' });

function inParts(all) {
  const parts = [0, 1, 2].map((part) => {
    const own = all.filter((one) => one.part === part).map(({ keys }) => keys);
    const keys = [...new Set(own.flat())];
    return {
      keys: Float64Array.from(keys),
      firstTerm: Uint32Array.from([[], ...own], (_, at) => own.slice(0, at).flat().length),
      terms: Int32Array.from(own.flat(), (term) => keys.indexOf(term)),
    };
  });
  const documentOf = (at) => all.slice(0, at).filter(({ part }) => part === all[at].part).length;
  return [parts, all.map((one, at) => ({ ...one, confidence: 1, document: documentOf(at) }))];
}

const corpusOf = (all, mostTerms = 1000) => toCorpus(...inParts(all), chooseTerms(...inParts(all), mostTerms));

test('keys are numbered in the order in which they first come', () => {
  fc.assert(
    fc.property(fc.array(key, { maxLength: 80, size: 'max' }), key, (keys, asked) => {
      const [index, distinct] = [new KeyIndex(), [...new Set(keys)]];
      expect(keys.map((own) => index.add(own))).toEqual(keys.map((own) => distinct.indexOf(own)));
      expect([[...index.keys()], index.find(asked)]).toEqual([distinct, distinct.indexOf(asked)]);
    }),
    OPTIONS,
  );
});

test("a corpus has each user's terms that another has too, or the commonest of them, however the users are sharded", () => {
  fc.assert(
    fc.property(users, fc.integer({ min: 1, max: 30 }), (all, mostTerms) => {
      const usersOf = (term) => all.filter(({ keys }) => keys.includes(term)).length;
      const shared = [...new Set(all.flatMap(({ keys }) => keys))].filter((term) => usersOf(term) > 1);
      const kept = shared.filter(
        (term) => shared.filter((other) => usersOf(other) >= usersOf(term)).length <= mostTerms,
      );
      const { keys, users: counts, firstTerm, terms } = corpusOf(all, mostTerms);
      expect([...keys]).toEqual(kept.sort((a, b) => a - b));
      expect([...counts]).toEqual(kept.map(usersOf));
      expect(
        all.map((_, at) => Array.from(terms.subarray(firstTerm[at], firstTerm[at + 1]), (term) => keys[term])),
      ).toEqual(all.map((one) => one.keys.filter((term) => kept.includes(term))));
    }),
    OPTIONS,
  );
});

test('pieces of words are left out where most texts are too long to have any', () => {
  const [short, long] = [[1, PIECE], [1]].map((keys) => ({ keys, part: 0 }));
  expect([...corpusOf([short, short, long, long]).keys]).toEqual([1, PIECE]);
  expect([...corpusOf([short, short, long, long, long]).keys]).toEqual([1]);
});

test('the model of a fold is the one that it would be if the users whom it hides were not there', () => {
  const sites = Float32Array.of(6371, 0, 0, 0, 0, 6371, 0, 1, 0, 0, 6371, 2);
  const places = { sites, centres: sites, cellRegions: Uint8Array.of(0, 1, 2), extentKm: 5000 };
  const learnt = (all) => {
    const { keys, values, units, scores } = fitTextModel(
      seenBy(corpusOf(all), 0),
      places,
      new Float64Array(REGIONS).fill(1 / REGIONS),
    );
    const rows = Array.from(keys, (own, at) => [
      own,
      values[at],
      units[at],
      ...scores.slice(at * REGIONS).slice(0, REGIONS),
    ]);
    return rows.filter(([, value, unit]) => value + unit > 0);
  };
  let rows = 0;
  fc.assert(
    fc.property(users, (all) => {
      const alone = learnt(all.filter(({ fold }) => fold !== 0));
      rows += alone.length;
      expect(learnt(all)).toEqual(alone);
    }),
    OPTIONS,
  );
  expect(rows).toBeGreaterThan(200);
});
