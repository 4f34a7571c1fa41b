import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Skimmer } from '../../shared/input/json/skim.ts';
import { COLLECTION_KEYS, Findings } from '../../shared/input/platforms/findings.ts';
import { platformOf } from '../../shared/input/platforms/shapes.ts';
import { readTime } from '../../shared/input/values/time.ts';
import { findWithdrawn } from '../../shared/input/withdrawn.ts';
import { lines, read, sourceOf } from './read.ts';
import { V1_PLAIN, V2_SHAPES, v1 } from './samples.ts';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };
const KEYS = ['a', 'id', 'id_str', 'sixteen_letters_', 'thirty_one_letters_in_one_key__'];
const skimmer = new Skimmer(KEYS);

/** The wanted keys of a parsed value or a skimmed one, as plain data. */
function wantedOf(value) {
  if (Array.isArray(value)) return value.map(wantedOf);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(KEYS.map((key) => [key, wantedOf(value[key])]));
}

const skim = (bytes) => wantedOf(skimmer.skim(Buffer.concat([Buffer.from('1\n'), bytes]), 2));

const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.tuple(fc.maxSafeInteger(), fc.integer({ min: -20, max: 6 })).map(([digits, power]) => +`${digits}e${power}`),
    fc.tuple(fc.integer(), fc.nat(9)).map(([digits, places]) => +`${digits}e-${places}`),
    fc.string({ unit: fc.constantFrom(...'abcdefgh/"\\\n\t\b\f\r\0é€😀', '\ud800'), maxLength: 50, size: 'max' }),
    fc.string({ maxLength: 40, size: 'max' }),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom(...KEYS, ...KEYS.map((key) => `${key}_`), '', 'é'), tie('value'), { maxKeys: 5 }),
  ),
}));
const inAscii = (text) => text.replace(/[^ -~é]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const texts = values.chain((value) =>
  fc.constantFrom(
    JSON.stringify(value),
    inAscii(JSON.stringify(value)).replaceAll('/', '\\/'),
    ` ${JSON.stringify(value, null, '\t').replaceAll('\n', ' ')}\r`,
  ),
);

test('skimming gives what parsing gives', () => {
  fc.assert(
    fc.property(texts, (text) => void expect(skim(Buffer.from(text))).toEqual(wantedOf(JSON.parse(text)))),
    RUNS,
  );
});

test('a mangled line is skimmed only if it parses, and then to the same', () => {
  const marks = fc.constantFrom('', ...'"\\,:{}[]0-+.eEu tn\t\0');
  fc.assert(
    fc.property(texts, fc.nat(), fc.nat(2), marks, (text, place, length, mark) => {
      const [whole, at] = [Buffer.from(text), place % Buffer.byteLength(text)];
      const bytes = Buffer.concat([whole.subarray(0, at), Buffer.from(mark), whole.subarray(at + length)]);
      const skimmed = isUtf8(bytes) ? skim(bytes) : undefined;
      if (skimmed !== undefined) expect(skimmed).toEqual(wantedOf(JSON.parse(bytes.toString())));
    }),
    { ...RUNS, numRuns: 3 * RUNS.numRuns },
  );
});

test.each([
  ['a long line', JSON.stringify({ a: 'x'.repeat(2 ** 16) })],
  ['a deep one', '['.repeat(30_000) + ']'.repeat(30_000)],
  ['an escape in a key', '{"\\u0061":1}'],
  ["MongoDB's wrapping", '{"id":{"$numberLong":"1"}}'],
])('%s is left to the parser', (_, text) => {
  expect(skim(Buffer.from(text))).toBeUndefined();
});

test('lines are skimmed alike wherever they lie in a large piece', () => {
  const rows = Array.from({ length: 4000 }, (_, id) => ({ id, a: 'é'.repeat(id % 200) }));
  const bytes = Buffer.from(lines(...rows)).subarray(0, -1);
  for (let start = 0, id = 0; start < bytes.length; id++) {
    const end = id === rows.length - 1 ? bytes.length : bytes.indexOf('\n', start);
    expect(wantedOf(skimmer.skim(bytes, start))).toEqual(rows[id]);
    expect(skimmer.end).toBe(end);
    start = end + 1;
  }
});

const account = { id: '1', acct: 'ann', note: 'Nurse', fields: [{ name: 'City', value: 'Ames' }] };
const status = { id: '10', content: '<p>tea</p>', account, in_reply_to_id: '9' };
const flattened = V2_SHAPES.flattened.referenced_tweets[0];
/** Between them, the lines of a platform take every path through its reader. */
const LINES = {
  'Twitter v1.1': [
    { ...V1_PLAIN, edit_history: { edit_tweet_ids: ['9', '10'] } },
    v1({ retweeted_status: V1_PLAIN, user: { id: 2 } }),
    v1({ quoted_status: V1_PLAIN, in_reply_to_user_id: 3, extended_tweet: { full_text: 'hi @cy' } }),
  ],
  'Twitter v2 flattened': [
    V2_SHAPES.flattened,
    { ...flattened, in_reply_to_user_id: '2', entities: { mentions: [{ id: '2', location: 'Ames' }] } },
  ],
  Mastodon: [status, { ...status, reblog: status }, { ...status, quote: { quoted_status: status } }],
};

describe.each(Object.entries(LINES))('%s', (_, records) => {
  test('lists just the keys that its reader looks at', () => {
    const seen = new Set();
    const watched = (value) =>
      typeof value !== 'object' || value === null
        ? value
        : new Proxy(value, {
            get: (target, key) => (Array.isArray(target) || seen.add(key)) && watched(target[key]),
          });
    const { keys, read } = platformOf(records[0]);
    for (const record of records) new Findings().take(watched({ ...record, __twarc: {} }), read);
    expect([...seen].sort()).toEqual([...keys, ...COLLECTION_KEYS].sort());
  });

  test('gives for a repeated line, which is skimmed, what it gives for the first', async () => {
    for (const record of records) {
      const [once, often] = [await read('posts', lines(record)), await read('posts', lines(...Array(4).fill(record)))];
      for (const found of ['posts', 'profiles', 'deletions'])
        expect(often[found]).toEqual(Array(4).fill(once[found]).flat());
    }
  });
});

test("a line with a tweet's keys and another tool's is not taken for the tweets before it", async () => {
  const scraped = v1({ rawContent: 'coffee', user: { id: '7', id_str: '8', username: 'cy' } });
  const { posts } = await read('posts', lines(v1({}), v1({}), v1({}), scraped, scraped));
  expect(posts.map(({ userId }) => userId)).toEqual(['2', '2', '2', '7', '7']);
});

test('a notice is found in a table that has a column for it, though plain tables are not searched', async () => {
  const table = lines('user_id,post_id,text,visibility', 'a,1,tea,private', 'a,2,cake,public');
  const isWithdrawn = await findWithdrawn([sourceOf('posts', table)], { skipBadRows: false });
  expect(['1', '2'].map((postId) => isWithdrawn({ userId: 'a', postId }))).toEqual([true, false]);
});

test("Twitter's times are read as the calendar has them", () => {
  const dates = fc.date({ min: new Date('1999-12-01'), max: new Date('2099-12-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => {
      const [weekday, day, month, year, clock] = date.toUTCString().split(/,? /);
      return readTime(`${weekday} ${month} ${day} ${clock} +0000 ${year}`) === date.setUTCMilliseconds(0);
    }),
    RUNS,
  );
});
