import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { startServer } from '../../cli/lookup/server.ts';
import { openRun } from '../../local/open-run.ts';
import { folderWith } from '../support/command.ts';
import { csvRows, friendsOfSeed, inferIn, inPages, PARIS, rowsOf, withRun } from './support.ts';

// The model is a set of people. A platform whose tags keep changing, another whose users are strangers with the same
// ids, and a third where the same people have linked accounts, are put through seeded sequences of all that can happen
// to a run. After each step nobody in the set shows anywhere, and everybody else does.

const IDS = Array.from({ length: 12 }, (_, at) => `u${at}`);
const TAGS = ['twitter', 'Twitter', 'x'];
const aliasOf = (id) => `${id}-alias`;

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
    'b.csv': friendsOfSeed(...IDS.toReversed(), 'one-more'),
    'b-seeds.csv': PARIS.replace('2.29', '4.35'),
    'c.csv': friendsOfSeed(...IDS.map(aliasOf)),
  });

  get folder() {
    return join(this.root, this.name);
  }

  /** In a run that is not told of the links, an alias stays out only by a tombstone of its own. */
  async run(tag, { seedsTag = tag, isLinked = false, ...more } = {}) {
    const before = [...this.erased];
    // The bytes differ every time, as a growing collection's do.
    appendFileSync(join(this.root, 'a.csv'), 'seed,u0\n');
    writeFileSync(join(this.root, 'links.csv'), `${tag},linked\n${IDS.map((id) => `${id},${aliasOf(id)}\n`).join('')}`);
    const request = {
      edges: [`${tag}=a.csv`, 'other=b.csv', 'linked=c.csv'],
      seeds: [`${seedsTag}=a-seeds.csv`, 'other=b-seeds.csv'],
      identities: isLinked ? 'links.csv' : [],
    };
    // The user answers each question truly, and only when it is asked.
    for (const renamedLayers = []; ; ) {
      const run = inferIn(this.root, { ...request, format: ['jsonl'], out: this.name, renamedLayers, ...more });
      const asked = await run.then(
        () => undefined,
        (error) => /--renamed-layers (\w+)=/.exec(error.message)?.[1] ?? Promise.reject(error),
      );
      if (asked === undefined) break;
      expect(renamedLayers.join()).not.toContain(`${asked}=`);
      renamedLayers.push(...(TAGS.includes(asked) ? [`${asked}=${tag}`, `${asked}=${seedsTag}`] : [`${asked}=`]));
    }
    Object.assign(this, { tag, isLinked });
    for (const id of before) this.removed.add(id);
  }

  /** Records an erasure, which reaches an alias only while the run links it. */
  note(id) {
    this.erased.add(id);
    if (this.isLinked) this.erased.add(aliasOf(id));
  }

  async restart() {
    await this.server?.close();
    const onNotice = (notice) => expect(notice).toContain('whereabouts-work');
    this.server = await startServer(this.folder, { port: 0, onNotice });
    this.handles.push(await openRun(this.folder));
  }

  fetch(path, method) {
    return fetch(this.server.origin + path, { method, headers: { authorization: `Bearer ${this.server.token}` } });
  }

  async delete(id) {
    const response = await this.fetch(`/users/${id}?layer=${this.tag}`, 'DELETE');
    expect([response.status, (await response.json()).warning]).toEqual([200, undefined]);
  }

  async stored() {
    const rows = [
      ...csvRows(readFileSync(join(this.folder, 'locations.csv'), 'utf8')),
      ...(await inPages(this.folder)),
    ];
    return rows.filter(({ layer }) => layer !== 'other').map((row) => row.user_id);
  }

  /** A reader may refuse, but what it does answer has nobody erased in it. */
  async check({ mustAnswer = true } = {}) {
    const accounts = [...IDS, ...IDS.map(aliasOf)];
    const expectRight = (rows, isWhole) => {
      if (rows === undefined) return expect(isWhole).toBe(false);
      const on = (isOther) => rows.filter((row) => (row.layer === 'other') === isOther).map((row) => row.user_id);
      expect(on(false).filter((id) => this.erased.has(id))).toEqual([]);
      if (!isWhole) return;
      expect(accounts.filter((id) => !on(false).includes(id))).toEqual(accounts.filter((id) => this.erased.has(id)));
      expect(on(true)).toEqual(expect.arrayContaining(IDS));
    };
    const ask = async (path, read) => {
      const response = await this.fetch(path);
      const text = await response.text();
      return response.ok ? read(text) : response.status === 404 ? [] : undefined;
    };
    const paths = IDS.flatMap((id) => [`${id}?layer=${this.tag}`, `${id}?layer=other`, `${aliasOf(id)}?layer=linked`]);
    const singles = Promise.all(paths.map((path) => ask(`/users/${path}`, (text) => [JSON.parse(text)])));
    const refusable = (rows) => rows.catch((error) => (error.name === 'UserError' ? undefined : Promise.reject(error)));
    await Promise.all([
      singles.then((all) => expectRight(mustAnswer ? all.flat() : all.flatMap((rows) => rows ?? []), mustAnswer)),
      ask('/files/locations.csv', csvRows).then((rows) => expectRight(rows, mustAnswer)),
      ...this.handles.map(async (run) => expectRight(await refusable(rowsOf(run)), false)),
    ]);
    if (!mustAnswer) return;
    expectRight(await withRun(this.folder, rowsOf), true);
    expect((await this.stored()).filter((id) => this.removed.has(id))).toEqual([]);
  }

  async close() {
    await Promise.all([this.server, ...this.handles].map((open) => open?.close()));
  }
}

const STEPS = {
  async delete(study, id) {
    await study.delete(id);
    study.note(id);
    await study.check();
    await vi.waitFor(async () => expect(await study.stored()).not.toContain(id), 60_000);
  },
  async erase(study, id) {
    expect(await withRun(study.folder, (run) => run.erase(id, { layer: study.tag }))).toBeGreaterThan(0);
    study.note(id);
    study.removed = new Set(study.erased);
  },
  /** A typed line names one account. Its alias is found by the link, which goes when the files are rewritten. */
  async typeLineAndUnlink(study, id, tag) {
    await study.run(study.tag, { isLinked: true });
    appendFileSync(join(study.folder, 'erased.jsonl'), `{"user_id":"${id}","layer":"${study.tag}"}\n`);
    study.note(id);
    await withRun(study.folder, (run) => run.erase([]));
    await study.run(tag);
  },
  restart: (study) => study.restart(),
  run: (study, _, tag) => study.run(tag),
  retagOneFile: (study) => study.run(study.tag === 'x' ? 'twitter' : 'x', { seedsTag: study.tag }),
  async deleteWhileRunning(study, id) {
    let deleting = null;
    const onProgress = ({ step }) => {
      if (step === 'tables') deleting ??= study.delete(id);
    };
    await study.run(study.tag, { onProgress, isLinked: study.isLinked });
    await deleting;
    study.note(id);
  },
  async interruptAndErase(study, id) {
    const [stop, work] = [new AbortController(), join(study.root, `.${study.name}.whereabouts-work`)];
    const onProgress = ({ step }) => step === 'link' && stop.abort();
    await expect(study.run(study.tag, { onProgress, signal: stop.signal })).rejects.toThrow('aborted');
    await STEPS.erase(study, id);
    expect(existsSync(work)).toBe(false);
  },
  async loseList(study) {
    await study.restart();
    const [list, aside] = [join(study.folder, 'erased.jsonl'), join(study.root, 'lost')];
    renameSync(list, aside);
    await expect(study.run(study.tag)).rejects.toThrow('erased.jsonl is missing');
    await study.check({ mustAnswer: false });
    renameSync(aside, list);
  },
  async rename(study) {
    await study.restart();
    const old = study.folder;
    study.name = `moved-${study.moves++}`;
    renameSync(old, study.folder);
    await study.check({ mustAnswer: false });
    await Promise.all(study.handles.splice(0).map((run) => run.close()));
    await study.restart();
    await study.run(study.tag);
  },
  async moveAsideAndRun(study, _, tag) {
    await study.restart();
    renameSync(study.folder, join(study.root, `aside-${study.moves++}`));
    await study.run(tag);
  },
};

const names = Object.keys(STEPS);
const everyStep = fc.tuple(
  fc.shuffledSubarray(names, { minLength: names.length }),
  fc.shuffledSubarray(IDS.slice(1), { minLength: names.length }),
  fc.array(fc.constantFrom(...TAGS), { minLength: names.length }),
);

test('no acknowledged erasure ever shows, whatever happens next', async () => {
  const walk = async ([order, ids, tags]) => {
    const study = new Study();
    try {
      await study.run('twitter', { isLinked: true });
      await study.restart();
      await STEPS.delete(study, IDS[0]);
      for (const [at, name] of order.entries()) {
        await STEPS[name](study, ids[at], tags[at]);
        await study.check();
      }
    } finally {
      await study.close();
    }
  };
  await fc.assert(fc.asyncProperty(everyStep, walk), { seed: 1, numRuns: 2, endOnFailure: true });
});
