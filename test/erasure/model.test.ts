import { appendFileSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startServer } from '../../cli/lookup/server.ts';
import { openRun } from '../../local/open-run.ts';
import { folderWith } from '../support/command.ts';
import { csvRows, friendsOfSeed, inferIn, inPages, inTable, PARIS, rowsOf, withRun } from './support.ts';

// The model is a set of people. A platform whose tag keeps changing, and another whose users are strangers with the
// same ids, are put through seeded sequences of all that can happen to a run. After each step nobody in the set shows
// anywhere, and everybody else does.

const IDS = Array.from({ length: 12 }, (_, at) => `u${at}`);
const TAGS = ['twitter', 'Twitter', 'x'];

class Study {
  erased = new Set();
  /** Those who must be gone from the files too. */
  removed = new Set();
  name = 'run';
  moves = 0;
  /** Runs that were opened under the folder's present name, however long ago. */
  handles = [];
  root = folderWith({
    'a.csv': friendsOfSeed(...IDS),
    'a-seeds.csv': PARIS,
    'b.csv': friendsOfSeed(...IDS.toReversed()),
    'b-seeds.csv': PARIS.replace('2.29', '4.35'),
  });

  get folder() {
    return join(this.root, this.name);
  }

  async run(tag, more = {}) {
    const before = [...this.erased];
    // The bytes differ every time, as a growing collection's do.
    appendFileSync(join(this.root, 'a.csv'), 'seed,u0\n');
    const inputs = { edges: [`${tag}=a.csv`, 'other=b.csv'], seeds: [`${tag}=a-seeds.csv`, 'other=b-seeds.csv'] };
    await inferIn(this.root, { ...inputs, format: ['jsonl'], out: this.name, ...more });
    this.tag = tag;
    for (const id of before) this.removed.add(id);
  }

  async restart() {
    await this.server?.close();
    this.server = await startServer(this.folder, 0, (error) => expect.unreachable(error.message));
    this.handles.push(await openRun(this.folder));
  }

  async delete(id, layer = this.tag) {
    const response = await fetch(`${this.server.url}/users/${id}?layer=${layer}`, { method: 'DELETE' });
    if (response.ok) this.erased.add(id);
    return { status: response.status, ...(await response.json()) };
  }

  /** A reader may refuse, but what it does answer has nobody erased in it. */
  async check({ mustAnswer = true } = {}) {
    const expectRight = (rows, isWhole) => {
      if (rows === undefined) return expect(isWhole).toBe(false);
      const on = (isOther) => rows.filter((row) => (row.layer === 'other') === isOther).map((row) => row.user_id);
      expect(on(false).filter((id) => this.erased.has(id))).toEqual([]);
      if (!isWhole) return;
      expect(IDS.filter((id) => !on(false).includes(id))).toEqual(IDS.filter((id) => this.erased.has(id)));
      expect(on(true)).toEqual(expect.arrayContaining(IDS));
    };
    const ask = async (path, read) => {
      const response = await fetch(this.server.url + path);
      const text = await response.text();
      return response.ok ? read(text) : response.status === 404 ? [] : undefined;
    };
    const paths = [this.tag, 'other'].flatMap((layer) => IDS.map((id) => `/users/${id}?layer=${layer}`));
    const singles = Promise.all(paths.map((path) => ask(path, (text) => [JSON.parse(text)])));
    const refusable = (rows) => rows.catch((error) => (error.name === 'UserError' ? undefined : Promise.reject(error)));
    await Promise.all([
      singles.then((all) => expectRight(mustAnswer ? all.flat() : all.flatMap((rows) => rows ?? []), mustAnswer)),
      ask('/files/locations.csv', csvRows).then((rows) => expectRight(rows, mustAnswer)),
      ...this.handles.map(async (run) => expectRight(await refusable(rowsOf(run)), false)),
    ]);
    if (!mustAnswer) return;
    expectRight(await withRun(this.folder, rowsOf), true);
    const stored = [
      ...inTable(this.folder),
      ...(await inPages(this.folder)).map((row) => `${row.layer}:${row.user_id}`),
    ];
    expect([...this.removed].filter((id) => stored.includes(`${this.tag}:${id}`))).toEqual([]);
  }

  async close() {
    await Promise.all([this.server, ...this.handles].map((open) => open?.close()));
  }
}

const STEPS = {
  async delete(study, id) {
    expect(await study.delete(id)).toEqual({ status: 200, erased: 1 });
  },
  async erase(study, id) {
    expect(await withRun(study.folder, (run) => run.erase(id, { layer: study.tag }))).toBe(1);
    study.erased.add(id);
    study.removed.add(id);
  },
  restart: (study) => study.restart(),
  run: (study, _, tag) => study.run(tag),
  async deleteWhileRunning(study, id, tag) {
    let deleting = null;
    const onProgress = ({ step }) => {
      if (step === 'tables') deleting ??= study.delete(id);
    };
    await study.run(tag, { onProgress });
    await deleting;
  },
  async rename(study) {
    const old = study.folder;
    study.name = `moved-${study.moves++}`;
    renameSync(old, study.folder);
    await study.check({ mustAnswer: false });
    await Promise.all(study.handles.splice(0).map((run) => run.close()));
    await study.restart();
    await study.run(study.tag);
  },
  async moveAsideAndRun(study, _, tag) {
    renameSync(study.folder, join(study.root, `aside-${study.moves++}`));
    expect(existsSync(study.folder)).toBe(false);
    await study.run(tag, { renamedLayers: TAGS.map((old) => `${old}=${tag}`) });
  },
};

const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.constantFrom(...IDS), fc.constantFrom(...TAGS));

test('no acknowledged erasure ever shows, whatever happens next', async () => {
  const walk = async (steps) => {
    const study = new Study();
    try {
      await study.run('twitter');
      await study.restart();
      for (const [name, id, tag] of [['delete', 'u1'], ...steps]) {
        await STEPS[name](study, id, tag);
        await study.check();
      }
    } finally {
      await study.close();
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 10 }), walk), { seed: 1, numRuns: 3 });
});
