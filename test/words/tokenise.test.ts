import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hashText } from '../../shared/bytes/hash.ts';
import { stringReader, toStringTable } from '../../shared/bytes/string-table.ts';
import { normaliseWord, tokenise } from '../../shared/words/tokenise.ts';
import { tokeniseTexts } from '../../shared/words/tokens.ts';

describe('tokenise', () => {
  it.each([
    ['lower-cases and drops punctuation', 'Go, Red Sox!!! (again)', 'go red sox again'],
    ['keeps an apostrophe inside a word, straight or curled', "y’all 'ain't'", "y'all ain't"],
    ['reads a hashtag as its word', '#Boston#red_sox', 'boston red sox'],
    ['drops links', 'at https://a.example/x?y=1, www.example.org and pic.example.com/Zx9 now', 'at and now'],
    ['drops mentions and addresses', 'RT @Al_1: hi .@bo (@cy.bsky.social) di@example.org @josé', 'rt hi'],
    ['reads entities as what they stand for', 'a &amp; b &amp;amp; &lt;3 it&#39;s caf&#xE9;', "a b 3 it's café"],
    ['composes accents', 'Nis\u030cu', 'nišu'],
    ['spells a word one way whatever its width', 'ＪＲ ﾗｰﾒﾝ ＠al', 'jr ラーメン'],
    ['takes Turkish İ for i', 'İstanbul', 'istanbul'],
    ['keeps the vowel signs of Indic scripts', 'मुंबई में', 'मुंबई में'],
    ['ignores invisible characters', 'Zag\u00adreb\u200e', 'zagreb'],
    ['counts a flag, but no other emoji', '🇭🇷🇷🇸 ❤️', '🇭🇷 🇷🇸'],
    ['takes Korean nouns from their particles', '부산에서 친구를 만났다 ㅋㅋ', '부산 친구'],
    [
      'takes an unknown Korean name from its particle',
      '새별오름에서 새별오름의 새별오름',
      '새별오름 새별오름 새별오름',
    ],
    ['leaves Korean nouns that only end like a particle', '민주주의 마라도', '민주주의 마라도'],
    ['drops a pile of marks', `ok${'\u0301\u0323'.repeat(50)}`, 'ok'],
    ['composes Korean before analysing it', '부산에서'.normalize('NFD'), '부산'],
    ['splits a Korean hashtag', '#제주도맛집', '제주도 맛집'],
    ['segments Japanese around a link', '渋谷でhttp://a.example/xラーメン', '渋谷 で ラーメン'],
    ['segments Chinese', '我在北京', '我在 北京'],
    ['segments Thai', 'ฉันรักกรุงเทพ', 'ฉัน รัก กรุงเทพ'],
    ['drops a run too long to be a word', `ok ${'ab'.repeat(30)}`, 'ok'],
  ])('%s', (_, text, words) => expect(tokenise(text).join(' ')).toBe(words));

  it('never gives the Korean analyser more than a short run', () => {
    const runs: string[] = [];
    tokenise('가'.repeat(10_000), (run) => {
      runs.push(run);
      return [];
    });
    expect(runs.join('')).toHaveLength(10_000);
    expect(Math.max(...runs.map((run) => run.length))).toBeLessThanOrEqual(24);
  });

  it('finds a word under the spelling that someone would look up', () => {
    expect([normaliseWord(' #NIS\u030cU ')]).toEqual(tokenise('Nišu'));
  });
});

describe('tokeniseTexts', () => {
  const pieces = [
    'a',
    'Bé',
    ' ',
    ' ',
    '\n',
    '@',
    'x_1',
    '.',
    '/',
    'https://',
    '&amp;',
    '&#32;',
    '#',
    "'",
    '부산에',
    '東京',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));

  function expectSameWords(texts: string[]) {
    const table = tokeniseTexts(toStringTable(texts));
    const wordAt = stringReader(table);
    const read = texts.map((_, at) => [...table.tokens.subarray(table.firstToken[at], table.firstToken[at + 1])]);
    expect(read.map((tokens) => tokens.map(wordAt))).toEqual(texts.map((one) => tokenise(one)));
    const vocabulary = Array.from(table.hashes, (_, word) => wordAt(word));
    expect(vocabulary).toEqual([...new Set(vocabulary)].sort());
    expect([...table.hashes]).toEqual(vocabulary.map(hashText));
  }

  it('gives what tokenising each text alone gives, over a sorted vocabulary', () => {
    fc.assert(fc.property(fc.array(text, { maxLength: 20 }), expectSameWords), { seed: 1, numRuns: 300 });
  });

  it('still does for forms of any length, and for a text longer than a batch', () => {
    const forms = Array.from({ length: 70 }, (_, length) => [
      `${'a'.repeat(length)}b`,
      `${'a'.repeat(length)}c`,
    ]).flat();
    expectSameWords([...forms, '', `${forms.join(' ')}\n`.repeat(8), ...forms]);
  });

  it('tells apart long forms that differ only in the last bytes of their eights and fours', () => {
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    expectSameWords(letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => `sanfran${a}isc${b}bay${c}`))));
  });

  it('still does when the cache of forms has to grow', () => {
    expectSameWords(Array.from({ length: 6000 }, (_, at) => `w${at} W${at % 1500},`));
  });

  it('gives for a lone form what it gives for that form in a sentence', () => {
    const mark = fc.constantFrom(...'aZ7#"\'(*[-.,!?:)]…/@;&', 'www', 'WwW.', 'http', "'s", 'com');
    const form = fc.array(mark, { maxLength: 6 }).map((marks) => marks.join(''));
    fc.assert(
      fc.property(form, (one) => void expect(tokenise(one)).toEqual(tokenise(` ${one}`))),
      { seed: 1, numRuns: 5000 },
    );
  });
});
