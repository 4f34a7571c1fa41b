import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../shared/errors.ts';
import type { InputKind } from '../../shared/input/records.ts';
import { countLines } from '../../shared/input/stream/lines.ts';
import { ZSTD_EDGES } from './packed.ts';
import { lines, read, type Settings } from './read.ts';
import { commit, TWARC_CSV, uri, V1_PLAIN, V2_SHAPES, v1 } from './samples.ts';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const RECORDS = [
  v1({ retweeted_status: V1_PLAIN }),
  v1({ quoted_status: V1_PLAIN }),
  ...Object.values(V2_SHAPES),
  commit('feed.post', { text: 'hi', reply: { parent: uri('bob') } }),
  commit('graph.follow', { subject: 'did:plc:bob' }),
  { user_id: 'a', lat: 1.5, lon: 100, text: '@bob hi' },
];
const POSTS = 'user_id,lat,lon,text\na,1.5,100,"one, ""two""\nthree"\nb,,,@ann hi\nc,2,101,"x"\n';
const FILES: [InputKind, string | Buffer][] = [
  ['posts', lines(...RECORDS)],
  ['posts', JSON.stringify(RECORDS, null, 1)],
  ['posts', POSTS],
  ['posts', POSTS.replaceAll(',', '\t')],
  ['posts', gzipSync(POSTS)],
  ['posts', TWARC_CSV],
  ['edges', '# From To\n1 2\n2 3\n"3" "4"\n'],
  ['edges', ZSTD_EDGES],
  ['seeds', 'user_id;lat;lon\r\na;1,5;100\r\nb;2;101\r\n'],
  ['profiles', 'location,user_id\n#NYC,a\n"x, y",b\n'],
  ['exclude', 'a\nb\n'],
  ['identities', 'tw,fs\n1,a\n2,b\n'],
];

/** What came of a file, having checked all that the sink is promised. Anything but a user's error is thrown. */
async function outcome(kind: InputKind, content: string | Buffer, settings: Settings) {
  try {
    const result = await read(kind, content, { skipBadRows: true, ...settings });
    const { ties, seeds, posts, profiles, excluded } = result;
    const users = [...posts, ...profiles].map(({ userId }) => userId);
    for (const id of [...ties.flatMap((tie) => [tie[0], tie[1]]), ...seeds.map(([id]) => id), ...users, ...excluded]) {
      expect(id !== '' && Buffer.from(id).every((byte) => byte >= 32 && byte !== 127)).toBe(true);
    }
    for (const { lat = 0, lon = 0, timeMs = 0, box } of posts) {
      expect(Math.abs(lat) <= 90 && Math.abs(lon) <= 180 && Number.isFinite(timeMs)).toBe(true);
      expect((box ? [box.south, box.west, box.north, box.east] : []).every(Number.isFinite)).toBe(true);
    }
    return result;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

test('mangled bytes crash no reader, and give one result whatever the pieces and chunks', async () => {
  const insert = fc.oneof(
    fc
      .constantFrom('"', '""', '\n', '\r', ',', '\t', ' ', '#', '\\', '{', '[', '}', '\0', '\ufeff', '1e999')
      .map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(6), insert), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...FILES),
      edits,
      fc.integer({ min: 1, max: 60 }),
      async ([kind, file], changes, size) => {
        let bytes = Buffer.from(file);
        for (const [position, removed, added] of changes) {
          const at = position % (bytes.length + 1);
          bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
        }
        expect(await outcome(kind, bytes, { pieceBytes: size, chunkBytes: 1 + 5 * size })).toEqual(
          await outcome(kind, bytes, {}),
        );
      },
    ),
    { ...RUNS, numRuns: 2 * RUNS.numRuns },
  );
});

test('a value of any type, anywhere in a record, crashes no reader', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...RECORDS),
      fc.noBias(fc.nat(70)),
      fc.jsonValue({ maxDepth: 2 }),
      async (record, position, value) => {
        let seen = 0;
        const mangled = JSON.stringify(record, (_, old) => (seen++ === position ? value : old));
        expect(await outcome('posts', lines(V1_PLAIN, mangled), {})).toHaveProperty('posts.0.postId', '10');
      },
    ),
    RUNS,
  );
});

test('any text survives being written as quoted CSV', async () => {
  const text = fc
    .string({ unit: fc.constantFrom('a', '한', '"', ',', ';', '\n', ' ', '#', '\t') })
    .map((inner) => `(${inner})`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1 }),
      fc.constantFrom(',', ';'),
      fc.integer({ min: 1, max: 40 }),
      async (texts, separator, pieceBytes) => {
        const rows = texts.map((one) => `u${separator}"${one.replaceAll('"', '""')}"`);
        const { posts } = await read('posts', lines(`user_id${separator}text`, ...rows), { pieceBytes });
        expect(posts.map((post) => post.text)).toEqual(texts);
      },
    ),
    RUNS,
  );
});

test('a decimal is read as the nearest double', async () => {
  const decimals = fc.sample(fc.tuple(fc.noBias(fc.double({ min: -90, max: 90, noNaN: true })), fc.nat(20)), {
    seed: 1,
    numRuns: 3000,
  });
  const texts = [
    ...decimals.map(([value, digits], at) => ((value + at) % 90).toFixed(digits)),
    '1e-7',
    '.5',
    '5.',
    '+5',
  ];
  const { seeds } = await read('seeds', lines('user_id,lat,lon', ...texts.map((text) => `a,${text},100`)));
  expect(seeds.map(([, lat]) => lat)).toEqual(texts.map(Number));
});

test('counting lines by words agrees with counting them one by one', () => {
  const runs = fc.constantFrom([10], [11], [9], [138], [0], [255], Array(300).fill(11));
  const bytes = fc.array(runs, { maxLength: 300, size: 'max' }).map((all) => all.flat());
  fc.assert(
    fc.property(
      bytes,
      (all) => countLines(Uint8Array.of(0, ...all).subarray(1)) === all.filter((byte) => byte === 10).length,
    ),
    RUNS,
  );
});
