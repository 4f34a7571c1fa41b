import fs, {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { openDuckDb, sqlText } from '../../shared/input/duckdb.ts';
import { AWKWARD_IDS, apiOf, folderOf, parseLines, resultsOf, SMALL_WORLD } from '../stored/support.ts';
import { folderWith, whereabouts } from '../support/command.ts';
import { filesIn, friendsOfSeed, inferIn, inPages, inTable, PARIS, rowsOf, withRun } from './support.ts';

/** Lets a test act just before a rename, as another process might, or see what a kill at that moment would leave. */
const hooks = { beforeRename: undefined };
const plainRename = fs.renameSync;
function renameBy(rename) {
  fs.renameSync = rename;
  syncBuiltinESMExports();
}
beforeAll(() => renameBy((from, to) => void [hooks.beforeRename?.(from, to), plainRename(from, to)]));
afterAll(() => renameBy(plainRename));
afterEach(() => {
  hooks.beforeRename = undefined;
});

const results = await resultsOf(SMALL_WORLD, { format: ['jsonl', 'geojson', 'parquet'], shards: 3 });
const table = parseLines(results.get('locations.jsonl'));
const read = (...path) => readFileSync(join(...path), 'utf8');
const FILES = { 'edges.csv': friendsOfSeed('ann', 'bo'), 'seeds.csv': PARIS };
const PLAIN = { edges: 'edges.csv', seeds: 'seeds.csv' };

async function parquetRows(folder) {
  const { connection, close } = await openDuckDb();
  const query = `FROM read_parquet(${sqlText(join(folder, 'locations.parquet'))})`;
  return (await connection.runAndReadAll(query).finally(close)).getRowObjectsJS();
}

async function studyWithAnnErased(request = PLAIN, layer = undefined, files = {}) {
  const root = folderWith({ ...FILES, ...files });
  await inferIn(root, request);
  await withRun(join(root, 'run'), (run) => run.hide(['ann'], { layer }));
  return root;
}

describe('erase', () => {
  test('takes people out of every table and page, and leaves all others as they were', async () => {
    const folder = folderOf(results);
    const erased = ['ann', ...AWKWARD_IDS.filter((_, at) => at !== 1)];
    const isKept = (row) => !erased.includes(row.user_id);
    const before = await parquetRows(folder);
    const { status, stdout } = whereabouts(folder, 'erase', '.', '--', ...erased);
    expect([status, stdout.match(/^Erased /gm).length]).toEqual([0, erased.length]);
    const kept = table.filter(isKept);
    expect(await inPages(folder)).toEqual(kept);
    expect(parseLines(read(folder, 'locations.jsonl'))).toEqual(kept);
    expect(JSON.parse(read(folder, 'locations.geojson')).features.map((one) => one.properties)).toEqual(kept);
    expect(inTable(folder)).toEqual(kept.map((row) => row.user_id));
    expect(await parquetRows(folder)).toEqual(before.filter(isKept));
    expect(filesIn(folder)).toEqual(['erased.jsonl', ...results.keys()].sort());
    expect((await (await apiOf(folder))('GET', '/files/locations.parquet')).status).toBe(200);
  });

  test("takes out a person's other accounts, and no namesake", async () => {
    const edges = { a: friendsOfSeed('kim', 'k2'), b: friendsOfSeed('kim', 'k2') };
    const world = { seeds: { a: PARIS }, edges, identities: 'a,b\nkim,k2\n' };
    const folder = folderOf(await resultsOf(world, { format: ['parquet'] }));
    expect(await withRun(folder, (run) => run.erase('k2', { layer: 'B' }))).toBe(2);
    const left = ['a:k2', 'b:kim', 'a:seed', 'b:seed'];
    expect(inTable(folder)).toEqual(left);
    expect((await parquetRows(folder)).map((row) => `${row.layer}:${row.user_id}`)).toEqual(left);
  });

  test('leaves a sound folder wherever it is killed, and finishes when repeated', async () => {
    const [folder, moments] = [folderOf(results), []];
    hooks.beforeRename = () => {
      moments.push(folderWith());
      cpSync(folder, moments.at(-1), { recursive: true, filter: (path) => basename(path) !== '.erasing.lock' });
    };
    await withRun(folder, (run) => run.erase(['ann', 'stray']));
    hooks.beforeRename = undefined;
    const kept = table.filter((row) => row.user_id !== 'ann' && row.user_id !== 'stray');
    expect(moments.length).toBeGreaterThan(12);
    for (const moment of moments) {
      expect(await withRun(moment, rowsOf)).toEqual(kept);
      expect(parseLines((await (await apiOf(moment))('GET', '/files/locations.jsonl')).text)).toEqual(kept);
      await withRun(moment, (run) => run.erase([]));
      expect(await inPages(moment)).toEqual(kept);
      expect(read(moment, 'locations.csv')).toBe(read(folder, 'locations.csv'));
      expect(filesIn(moment)).toEqual(filesIn(folder));
    }
  });

  test('waits its turn when several rewrite one folder', async () => {
    const folder = folderOf(results);
    const ids = ['ann', 'lyon', 'stray'];
    await Promise.all(ids.map((id) => withRun(folder, (run) => run.erase(id))));
    expect(await inPages(folder)).toEqual(table.filter((row) => !ids.includes(row.user_id)));
  });

  test('does not vouch for a table that was saved again, and leaves it as it is', async () => {
    const folder = folderOf(results);
    const resaved = read(folder, 'locations.csv').replace('ann,', 'Ann,');
    writeFileSync(join(folder, 'locations.csv'), resaved);
    await expect(withRun(folder, (run) => run.erase('ann'))).rejects.toThrow('may still be in locations.csv');
    expect([read(folder, 'locations.csv'), await withRun(folder, (run) => run.user('ann'))]).toEqual([
      resaved,
      undefined,
    ]);
    rmSync(join(folder, 'locations.csv'));
    expect(await withRun(folder, (run) => run.erase('ann'))).toBe(1);
  });

  test('works on a folder of format 1, which from then on must have its list', async () => {
    const folder = folderWith();
    cpSync(join(import.meta.dirname, '../stored/format-1/run'), folder, { recursive: true });
    const [first, ...rest] = await inPages(folder);
    await withRun(folder, (run) => run.erase(first.user_id));
    expect(await inPages(folder)).toEqual(rest);
    expect(inTable(folder)).toEqual(rest.map((row) => row.user_id));
    rmSync(join(folder, 'erased.jsonl'));
    await expect(openRun(folder)).rejects.toThrow('erased.jsonl is missing');
  });
});

describe('a folder of format 1 that has lost its list answers nothing and takes no run', () => {
  const line = '{"user_id":"17","layer":""}\n';
  test.each([
    ['if the first release made the list', (run) => withRun(run, (open) => open.user('1'))],
    [
      'if rows were removed and no mark was left',
      async (run) => {
        await withRun(run, (open) => open.erase('18'));
        rmSync(join(run, 'lookup/has-erased'));
      },
    ],
  ])('%s', async (_, use) => {
    const root = folderWith({ ...FILES, 'run/erased.jsonl': line });
    const run = join(root, 'run');
    cpSync(join(import.meta.dirname, '../stored/format-1/run'), run, { recursive: true });
    await use(run);
    rmSync(join(run, 'erased.jsonl'));
    await expect(openRun(run)).rejects.toThrow('erased.jsonl is missing');
    await expect(inferIn(root, PLAIN)).rejects.toThrow('erased.jsonl is missing');
    writeFileSync(join(run, 'erased.jsonl'), line);
    expect(await withRun(run, (open) => open.user('17'))).toBeUndefined();
  });
});

describe('working files, which hold exact homes', () => {
  /** Stops a run into `run` once it has found the homes, after doing `meanwhile`. */
  async function interrupt(root, meanwhile = () => {}) {
    const stop = new AbortController();
    const onProgress = ({ step }) => step === 'link' && !stop.signal.aborted && stop.abort(meanwhile());
    await expect(inferIn(root, { ...PLAIN, onProgress, signal: stop.signal })).rejects.toBeDefined();
    return join(root, '.run.whereabouts-work');
  }

  test('go with an erasure, even one that is made through a link to the folder', async () => {
    const root = await studyWithAnnErased();
    const work = await interrupt(root);
    expect(existsSync(work)).toBe(true);
    symlinkSync(join(root, 'run'), join(root, 'link'), 'junction');
    const { status, stderr } = whereabouts(root, 'erase', 'link', 'seed');
    expect([status, existsSync(work), stderr]).toEqual([0, false, expect.stringContaining('.run.whereabouts-work')]);
  });

  test('are named if their run is under way, and go when it is stopped', async () => {
    const root = await studyWithAnnErased();
    let erased = null;
    const work = await interrupt(root, () => {
      erased = whereabouts(root, 'erase', 'run', 'seed');
    });
    expect([erased.status, erased.stderr]).toEqual([0, expect.stringMatching(/under way.*whereabouts-work/)]);
    expect(existsSync(work)).toBe(false);
  });

  test("give up the user's own files first, if their run was killed as it replaced the folder", async () => {
    const root = await studyWithAnnErased();
    const previous = join(root, '.run.whereabouts-work/previous');
    cpSync(join(root, 'run'), previous, { recursive: true });
    writeFileSync(join(previous, 'notes.txt'), 'mine');
    await withRun(join(root, 'run'), (run) => run.erase('bo'));
    expect([read(root, 'run/notes.txt'), existsSync(previous)]).toEqual(['mine', false]);
  });
});

describe("an id that is nobody's", () => {
  test('is never reported as erased, however often it is sent, while a real one always is', async () => {
    const folder = folderOf(results);
    const call = await apiOf(folder);
    for (const _ of [1, 2]) {
      expect((await call('DELETE', '/users/@ann')).json).toEqual({
        erased: 0,
        warning: expect.stringContaining('handle'),
      });
      expect(await withRun(folder, (run) => run.erase(['ann', 'anne']))).toBe(1);
    }
    const { status, stdout, stderr } = whereabouts(folder, 'erase', '.', 'anne');
    expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('no user "anne"')]);
  });

  test('is pointed to the layer that has it', async () => {
    const world = { seeds: { a: PARIS }, edges: { a: friendsOfSeed('ann'), b: friendsOfSeed('bo') } };
    const { json } = await (await apiOf(folderOf(await resultsOf(world))))('DELETE', '/users/ann?layer=b');
    expect(json).toEqual({ erased: 0, warning: expect.stringContaining('that id on a') });
  });

  test('is refused if a spreadsheet rounded it, and not kept', async () => {
    const folder = folderOf(results);
    expect((await (await apiOf(folder))('DELETE', '/users/9.06E+17')).status).toBe(400);
    expect(read(folder, 'erased.jsonl')).toBe('');
  });

  test('is understood if it was copied from the table with its apostrophe', async () => {
    const call = await apiOf(folderOf(results));
    expect((await call('DELETE', `/users/${encodeURIComponent("'=1+1")}`)).json).toEqual({ erased: 1 });
    expect((await call('GET', `/users/${encodeURIComponent('=1+1')}`)).status).toBe(404);
  });

  test('stays out of a later run that meets it', async () => {
    const root = await studyWithAnnErased(PLAIN, undefined, { 'later.csv': friendsOfSeed('ann', 'bo', 'cy') });
    await withRun(join(root, 'run'), (run) => run.erase('cy'));
    await inferIn(root, { ...PLAIN, edges: 'later.csv' });
    expect(inTable(join(root, 'run'))).toEqual(['bo', 'seed']);
  });
});

describe('an erasure holds', () => {
  test('for a server that was started inside the folder that a run replaces', async () => {
    const root = await studyWithAnnErased();
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(root, 'run'));
    const call = await apiOf('.').finally(() => cwd.mockRestore());
    await inferIn(root, PLAIN);
    expect([(await call('GET', '/users/ann')).status, (await call('GET', '/users/bo')).status]).toEqual([404, 200]);
  });

  test('for an open run whose folder is deleted and made afresh, though another process erased', async () => {
    const root = await studyWithAnnErased();
    const run = await openRun(join(root, 'run'));
    onTestFinished(run.close);
    await withRun(join(root, 'run'), (other) => other.erase('bo'));
    rmSync(join(root, 'run'), { recursive: true });
    await inferIn(root, PLAIN);
    expect(await run.users(['ann', 'bo'])).toEqual([undefined, undefined]);
  });

  test('when it is made just as a run takes the folder', async () => {
    const root = await studyWithAnnErased();
    hooks.beforeRename = (from) =>
      basename(from) === 'run' && appendFileSync(join(from, 'erased.jsonl'), '{"user_id":"bo"}\n');
    await inferIn(root, PLAIN);
    expect(await withRun(join(root, 'run'), rowsOf)).toMatchObject([{ user_id: 'seed' }]);
  });

  test('in the files too, when it is made while a run is under way', async () => {
    const root = await studyWithAnnErased();
    const onProgress = ({ step }) =>
      step === 'link' && appendFileSync(join(root, 'run/erased.jsonl'), '{"user_id":"bo"}\n');
    await inferIn(root, { ...PLAIN, onProgress });
    expect(inTable(join(root, 'run'))).toEqual(['seed']);
  });

  test('in a new folder that is given the list, and in no folder of another name', async () => {
    const root = await studyWithAnnErased();
    mkdirSync(join(root, 'next'));
    cpSync(join(root, 'run/erased.jsonl'), join(root, 'next/erased.jsonl'));
    for (const out of ['next', 'other']) await inferIn(root, { ...PLAIN, out });
    expect([inTable(join(root, 'next')), inTable(join(root, 'other'))]).toEqual([
      ['bo', 'seed'],
      ['ann', 'bo', 'seed'],
    ]);
  });

  test('or else nothing is answered or run, when the list is missing or a bit of it has flipped', async () => {
    const root = await studyWithAnnErased();
    const [call, list] = [await apiOf(join(root, 'run')), join(root, 'run/erased.jsonl')];
    writeFileSync(list, read(list).replace('ann', 'ano'));
    expect((await call('GET', '/users/ann')).json.error).toContain('line 1 is damaged');
    rmSync(list);
    expect((await call('GET', '/users/ann')).status).toBe(503);
    await expect(inferIn(root, PLAIN)).rejects.toThrow('erased.jsonl is missing');
  });

  test('for a Bluesky handle, when a later table names its authors by DID', async () => {
    const row = (name) => `${name}.bsky.social,at://did:plc:${name}/app.bsky.feed.post/3k,good morning to you all\n`;
    const root = folderWith({
      'edges.csv': friendsOfSeed('ann.bsky.social', 'bo'),
      'seeds.csv': PARIS,
      'posts.csv': `author,uri,text\n${['ann', 'bo', 'cy'].map(row).join('')}`,
    });
    await inferIn(root, PLAIN);
    await withRun(join(root, 'run'), (run) => run.erase(['ann.bsky.social', 'bo']));
    await inferIn(root, { posts: 'posts.csv', seeds: 'seeds.csv' });
    expect(inTable(join(root, 'run'))).toEqual(['did:plc:bo', 'did:plc:cy', 'seed']);
  });

  test('until its line is deleted', async () => {
    const root = await studyWithAnnErased();
    const call = await apiOf(join(root, 'run'));
    writeFileSync(join(root, 'edited'), '');
    renameSync(join(root, 'edited'), join(root, 'run/erased.jsonl'));
    expect((await call('GET', '/users/ann')).status).toBe(200);
  });
});
