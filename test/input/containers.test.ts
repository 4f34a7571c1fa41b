import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { afterAll, describe, expect, test } from 'vitest';
import { openDuckDb, sqlText } from '../../shared/input/duckdb.ts';
import type { InputKind } from '../../shared/input/records.ts';
import { splitFile } from '../../shared/input/split.ts';
import { Backlog } from '../../shared/input/stream/backlog.ts';
import { bunzip2 } from '../../shared/input/stream/bzip2.ts';
import { BZIP2_EDGE, BZIP2_FEEDS, ZSTD_EDGES, zipOf, zstdFrame } from './packed.ts';
import { lines, read, sourceOf } from './read.ts';

const POSTS = lines('user_id,text', ...Array.from({ length: 5000 }, (_, row) => `u${row},word ${row * row}`));

describe('compression', () => {
  test('gzip, in one member or several, reads as the plain file', async () => {
    const members = Buffer.concat([gzipSync(POSTS.slice(0, 999)), gzipSync(POSTS.slice(999))]);
    const plain = await read('posts', POSTS);
    expect(await read('posts', members, { chunkBytes: 100 })).toEqual(plain);
    expect(await read('posts', Buffer.concat([gzipSync(POSTS), Buffer.alloc(500)]), { chunkBytes: 100 })).toEqual(
      plain,
    );
  });

  test.each([1, 7, 100_000])('gzip members after zero padding are read, in chunks of %d', async (chunkBytes) => {
    const padded = ['1,2\n', '2,3\n', '3,4\n'].flatMap((text) => [gzipSync(text), Buffer.alloc(20)]);
    expect((await read('edges', Buffer.concat(padded), { chunkBytes })).ties).toHaveLength(3);
  });

  test('a flipped bit in a zstd file never changes what is read', async () => {
    const sound = await read('edges', ZSTD_EDGES);
    for (let bit = 32; bit < 8 * ZSTD_EDGES.length; bit++) {
      const flipped = Buffer.from(ZSTD_EDGES);
      flipped[bit >> 3] ^= 1 << (bit & 7);
      const outcome = await read('edges', flipped).catch((error) => error);
      if (outcome.name !== 'UserError') expect(outcome).toEqual(sound);
    }
  });

  test("zstd may have the Reddit dumps' window of 2 GB", async () => {
    expect((await read('edges', zstdFrame(['1,2\n', '2,3\n'], 31))).ties).toHaveLength(2);
  });

  test('bzip2 is read stream after stream, and checked', async () => {
    expect((await read('edges', Buffer.concat([BZIP2_EDGE, BZIP2_EDGE]), { chunkBytes: 5 })).ties).toHaveLength(2);
    await expect(read('edges', BZIP2_EDGE.subarray(0, -8))).rejects.toThrow('cut off');
    await expect(read('edges', Buffer.from(BZIP2_EDGE).fill(7, 10, 11))).rejects.toThrow('damaged bzip2');
  });

  test('bzip2 that unpacks without end is refused early, however large the file', async () => {
    const bomb = Buffer.concat(Array(60_000).fill(BZIP2_FEEDS));
    let unpacked = 0;
    const readAll = async () => {
      for await (const chunk of bunzip2(new Backlog(sourceOf('posts', bomb).open()), 'bomb')) unpacked += chunk.length;
    };
    await expect(readAll()).rejects.toThrow('limit of 500 times');
    expect(unpacked).toBeLessThan(80 * 2 ** 20);
  });

  test('a cut-off gzip keeps every whole line and lists the break', async () => {
    const cut = gzipSync(POSTS).subarray(0, 9000);
    const wholeLines = gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH }).toString().split('\n').length - 1;
    const { posts, badLines } = await read('posts', cut);
    expect(posts).toEqual((await read('posts', POSTS)).posts.slice(0, wholeLines - 1));
    expect(badLines).toEqual([{ line: wholeLines + 1, reason: 'the gzip file is cut off here' }]);
  });

  test('a cut-off edge list and a damaged gzip are refused', async () => {
    await expect(read('edges', gzipSync('1,2\n2,3\n').subarray(0, -4))).rejects.toThrow(/line 3.*cut off/);
    const damaged = gzipSync(POSTS);
    damaged[damaged.length - 6] ^= 1;
    await expect(read('posts', damaged)).rejects.toThrow('damaged gzip');
  });

  test('zstd reads frame after frame, past a skippable one', async () => {
    const skippable = Buffer.from('502a4d1802000000abcd', 'hex');
    const { ties } = await read('edges', Buffer.concat([skippable, ZSTD_EDGES, zstdFrame(['7,8\n'])]), {
      chunkBytes: 3,
    });
    expect(ties).toEqual([...Array(20).fill(['ann', 'bob', 1]), ['7', '8', 1]]);
  });

  test('a damaged zstd header is refused', async () => {
    const damaged = Buffer.concat([ZSTD_EDGES.subarray(0, 4), Buffer.of(0xcb), Buffer.alloc(20)]);
    await expect(read('edges', damaged)).rejects.toThrow('damaged zstd');
  });

  test('a cut-off zstd keeps its whole blocks', async () => {
    const cut = zstdFrame(['user_id,text\na,one\nb,t', 'wo\n']).subarray(0, -1);
    expect(await read('posts', cut)).toMatchObject({ posts: [{ text: 'one' }], badLines: [{ line: 3 }] });
  });
});

describe('archives', () => {
  async function tarOf(files: Record<string, string | Buffer>) {
    const archive = tar.pack();
    for (const [name, content] of Object.entries(files)) archive.entry({ name }, content);
    archive.finalize();
    return buffer(archive);
  }

  test('each member has its own compression and layout, and notes are passed over', async () => {
    const files = { 'a/1.bz2': BZIP2_EDGE, 'README.md': 'Hello', '._x': 'junk', 'b.csv': 'to,from\ndi,cy\n' };
    const ties = [
      ['ann', 'bob', 1],
      ['cy', 'di', 1],
    ];
    expect((await read('edges', await tarOf(files), { chunkBytes: 100 })).ties).toEqual(ties);
    expect((await read('edges', gzipSync(zipOf(files)))).ties).toEqual(ties);
  });

  test('a fault names its member, and damage is refused', async () => {
    const archive = await tarOf({ 'a.csv': '1,2\n', 'b.csv': 'source,target\n1\n' });
    await expect(read('edges', archive)).rejects.toThrow('data/file/b.csv, line 2');
    await expect(read('edges', archive.subarray(0, 514))).rejects.toThrow('damaged tar');
    const zip = zipOf({ 'a.csv': '1,2\n' });
    await expect(read('edges', gzipSync(zip.fill('3', zip.indexOf('1,2'), zip.indexOf(',2'))))).rejects.toThrow(
      'checksum',
    );
  });

  test('a tar file that is cut between two members is refused', async () => {
    const archive = await tarOf({ 'a.csv': '1,2\n', 'b.csv': '2,3\n' });
    await expect(read('edges', archive.subarray(0, 1024), { chunkBytes: 100 })).rejects.toThrow('cut off');
  });

  test("a folder that begins with a dot is read, unless it is a tool's own", async () => {
    const files = { '.data/a.csv': '1,2\n', '.data/.ipynb_checkpoints/a.csv': '1,2\n', '.git/HEAD': 'ref' };
    expect((await read('edges', await tarOf(files))).ties).toHaveLength(1);
  });

  test('a workbook is refused with the command that converts it, and so is deep nesting', async () => {
    await expect(read('posts', gzipSync(zipOf({ 'xl/workbook.xml': '<x/>' })))).rejects.toThrow('--convert-to csv');
    const deep = await tarOf({ a: await tarOf({ b: await tarOf({ c: '1,2\n' }) }) });
    await expect(read('edges', deep)).rejects.toThrow('past the limit');
  });
});

describe('encodings', () => {
  test.each([
    ['utf-16le', Buffer.from('\ufeffuser_id,text\na,서울\n', 'utf16le'), '서울'],
    ['windows-1252', Buffer.from('user_id,text\na,caf\xe9 \x80\n', 'latin1'), 'café €'],
    ['euc-kr', Buffer.from('user_id,text\na,\xbc\xad\xbf\xef \x8c\x63\n', 'latin1'), '서울 똠'],
    ['CP949', Buffer.from('user_id,text\na,\x8c\x63\n', 'latin1'), '똠'],
  ])('%s is read with --encoding, which the message names without it', async (encoding, bytes, text) => {
    await expect(read('posts', bytes)).rejects.toThrow('--encoding');
    expect((await read('posts', bytes, { encoding, chunkBytes: 1 })).posts).toMatchObject([{ text }]);
  });

  test('an unknown encoding is refused', async () => {
    await expect(read('posts', POSTS, { encoding: 'klingon' })).rejects.toThrow('got "klingon"');
  });
});

test('a piece has a range only when it is those very bytes of the file', async () => {
  const file = Buffer.from(`\ufeffTitle\n${POSTS}`);
  const firstLines = [];
  for await (const { piece, bytes } of splitFile(sourceOf('posts', file), { skipBadRows: false }, 30_000)) {
    expect(file.subarray(piece.range?.start, piece.range?.end).equals(bytes)).toBe(true);
    expect(Buffer.from(bytes).toString()).toMatch(new RegExp(`^u${piece.firstLine - 3},`));
    firstLines.push(piece.firstLine);
  }
  expect(firstLines).toHaveLength(Math.ceil(file.length / 30_000));
  for await (const { piece } of splitFile(sourceOf('posts', gzipSync(file)), { skipBadRows: false }, 2 ** 20)) {
    expect(piece.range).toBeUndefined();
    expect(POSTS['user_id,text\n'.length + piece.headBytes - 1]).toBe('\n');
  }
});

describe('Parquet', () => {
  const folder = mkdtempSync(join(tmpdir(), "parquet['*]-"));
  const path = join(folder, 'table');
  afterAll(() => rmSync(folder, { recursive: true }));

  async function readQuery(kind: InputKind, query: string, change = (bytes: Buffer) => bytes) {
    const { connection, close } = await openDuckDb();
    await connection.run(`COPY (${query}) TO ${sqlText(path)} (FORMAT parquet)`);
    close();
    return read(kind, change(readFileSync(path)), { path });
  }

  test('ids stay exact whatever their type, gzipped or not', async () => {
    const query = `FROM (VALUES (9007199254740993, '#0"7', 5::DOUBLE), (1, '"', NULL)) t("To", "From", weight)`;
    const ties = [
      ['#0"7', '9007199254740993', 5],
      ['"', '1', 1],
    ];
    expect((await readQuery('edges', query)).ties).toEqual(ties);
    expect((await readQuery('edges', query, (bytes) => gzipSync(bytes))).ties).toEqual(ties);
  });

  test('a float is an id only while it is exact', async () => {
    const seed = (id: string) => readQuery('seeds', `SELECT ${id}::DOUBLE user_id, 47.6::FLOAT lat, -122.25 lon`);
    expect((await seed('17')).seeds).toEqual([['17', 47.6, -122.25]]);
    await expect(seed('906000000000000001')).rejects.toThrow('scientific notation');
  });

  test('a bad row is named by its number, past the first million too', async () => {
    const query = 'SELECT 1 "source", nullif(2, range - 1048578) "target" FROM range(1048600)';
    await expect(readQuery('edges', query)).rejects.toThrow('line 1048581: target is empty');
  });

  test('posts keep their line breaks and times, and nested tweets are read as tweets', async () => {
    const flat = `SELECT 7 user_id, 'a' || chr(10) || 'b' "text", TIMESTAMPTZ '2024-03-01 12:00:00+01' created_at`;
    expect((await readQuery('posts', flat)).posts).toMatchObject([
      { userId: '7', text: 'a\nb', timeMs: Date.UTC(2024, 2, 1, 11) },
    ]);
    const nested = `SELECT 1 id, 'hi' "text", {id: 9007199254740993} "user", {coordinates: [-122.25, 47.5]} coordinates`;
    expect((await readQuery('posts', nested)).posts).toMatchObject([{ userId: '9007199254740993', lat: 47.5 }]);
  });

  test('columns are known by their values, and a flattened record is put together', async () => {
    const uri = `'at://did:plc:ann/app.bsky.feed.post/k' uri`;
    for (const text of ['"record.text"', 'words']) {
      const { posts } = await readQuery('posts', `SELECT ${uri}, 'tea and cake' ${text}`);
      expect(posts).toMatchObject([{ userId: 'did:plc:ann', text: 'tea and cake' }]);
    }
  });

  test('a wrong or broken file is one message', async () => {
    await expect(readQuery('seeds', 'SELECT 1 a')).rejects.toThrow(/the columns a.*expected seeds/);
    await expect(readQuery('seeds', 'SELECT 1 a', (bytes) => gzipSync(bytes.subarray(0, 30)))).rejects.toThrow(
      'cannot be read as Parquet',
    );
  });
});
