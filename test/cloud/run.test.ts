import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { priceUsd } from '../../functions/cost/prices.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { tokenise } from '../../shared/words/tokenise.ts';
import { command, datasetOn, folderOf, localLocations, useRig } from './support.ts';

const rig = useRig();
const study = datasetOn(rig, 'study');
const post = (path, body) =>
  study.api(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

const world = generateWorld({ users: 1500, seedShare: 0.3, country: 'KR', language: 'korean', posts: 4 });
/** Text in every script that is cut into words in a way of its own. */
const SCRIPTS = '부산에서 渋谷でラーメン 我在北京 ฉันรักกรุงเทพ ວຽງຈັນ ភ្នំពេញ ရန်ကုန် Москва القاهرة मुंबई İstanbul 🇰🇷';
const posts = world.files['posts.tsv'].replace(/(?<=^\d*7\t.*)$/gm, ` ${SCRIPTS}`);
const INPUTS = ['--edges', 'edges.tsv.gz', '--seeds', 'seeds.tsv', '--posts', 'posts.tsv'];

describe('a generated world with posts, submitted with the default method', () => {
  let [folder, submitted, status, local, rows, calls] = [];
  beforeAll(async () => {
    folder = folderOf(rig, { ...world.files, 'posts.tsv': posts, 'edges.tsv.gz': gzipSync(world.files['edges.tsv']) });
    local = await localLocations(folder, ...INPUTS, '--format', 'jsonl', '--shards', '1');
    rows = readFileSync(join(folder, 'local/locations.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    submitted = await command(
      folder,
      'cloud',
      'submit',
      'study',
      ...INPUTS,
      '--shards',
      '3',
      '--format',
      'parquet',
      '--json',
    );
    await rig.settled();
    status = await study.status();
    calls = rig.invocations.filter(({ name }) => name !== 'Clean');
  });

  test('is published, and the command follows it there', () => {
    expect(submitted.status, submitted.stderr).toBe(0);
    expect(JSON.parse(submitted.stdout)).toMatchObject({ run: status.run, state: 'published' });
    expect(submitted.stderr).toMatch(/About \$.*Uploading/s);
  });

  test("downloads to the local command's bytes, as a folder that `lookup` reads", async () => {
    expect((await command(folder, 'cloud', 'download', 'study', '--out', 'copy')).status).toBe(0);
    expect(rows.filter((row) => row.lat !== null).length).toBeGreaterThan(1400);
    expect(readFileSync(join(folder, 'copy/locations.csv'), 'utf8')).toBe(local);
    expect(readFileSync(join(folder, 'copy/words.csv'))).toEqual(readFileSync(join(folder, 'local/words.csv')));
    for (const word of tokenise(SCRIPTS))
      expect(readFileSync(join(folder, 'copy/words.csv'), 'utf8')).toContain(`\n${word},`);
    expect(readFileSync(join(folder, 'copy/locations.parquet'), 'latin1')).toMatch(/^PAR1/);
    expect(JSON.parse((await command(folder, 'lookup', 'copy', rows[7].user_id, '--json')).stdout)).toEqual(rows[7]);
    expect((await command(folder, 'cloud', 'download', 'study', '--out', 'copy')).stderr).toMatch(/copy is in use/);
  });

  test('answers for one user, a thousand users and a word, by API and by command', async () => {
    expect(await study.user(rows[0].user_id)).toEqual(rows[0]);
    const asked = rows.slice(400, 1399);
    const answer = await post('/users', { ids: [...asked.map((row) => row.user_id), 'nobody'] });
    expect(await answer.json()).toEqual({ users: asked, missing: ['nobody'] });
    const [word, lat] = readFileSync(join(folder, 'local/words.csv'), 'utf8').split('\n')[1].split(',');
    expect(await (await study.api(`/words/${word}`)).json()).toMatchObject({ word, lat: Number(lat) });
    const { stdout } = await command(folder, 'cloud', 'lookup', 'study', rows[9].user_id, '--json');
    expect(JSON.parse(stdout)).toEqual(rows[9]);
  });

  test('counts by area as the local command does, by API and by command', async () => {
    const { stdout } = await command(folder, 'aggregate', 'local', '--by', 'region');
    expect(stdout).toMatch(/authors_low.*\n.+/);
    expect(await (await study.api('/areas?by=region&format=csv')).text()).toBe(stdout);
    expect((await command(folder, 'cloud', 'aggregate', 'study', '--by', 'region')).stdout).toBe(stdout);
  });

  test('locates an unseen user from Korean text and friends', async () => {
    const friend = rows.find((row) => row.source === 'given');
    const { estimate } = await (
      await post('/locate', { text: `오늘 날씨가 좋다 ${SCRIPTS}`, friends: [friend.user_id] })
    ).json();
    expect(Math.hypot(estimate.lat - friend.lat, estimate.lon - friend.lon)).toBeLessThan(0.5);
  });

  test('has in run.json the calls, requests and transitions that the rig saw', async () => {
    const { metered, prices, meteredUsd, estimatedUsd } = JSON.parse(await study.result(status.run, 'run.json')).cloud;
    const requests = (pattern) =>
      calls.flatMap((call) => call.calls).filter(({ action }) => pattern.test(action)).length;
    const seconds = calls.reduce((sum, call) => sum + call.measured.seconds, 0);
    expect(metered.invocations).toBe(calls.length);
    expect(metered.transitions / (await rig.executions[0].outcome).transitions).toBeCloseTo(1, 1);
    expect(metered.s3Reads / requests(/^s3:Get/)).toBeCloseTo(1, 1);
    expect(metered.s3Writes / requests(/^s3:Put/)).toBeCloseTo(1, 1);
    expect(metered.writeUnits).toBeGreaterThan(requests(/Update|BatchWrite/));
    expect(metered.gbSeconds).toBeGreaterThan(seconds);
    expect(metered.gbSeconds).toBeLessThan(3 * seconds);
    expect(meteredUsd).toBe(priceUsd(metered, prices));
    // Apart from time, which depends on the machine, the estimate is within 30%.
    const estimate = JSON.parse(
      (await command(folder, 'cloud', 'estimate', ...INPUTS, '--shards=3', '--format=parquet', '--json')).stdout,
    );
    const untimed = (usage) => priceUsd({ ...usage, gbSeconds: 0 }, prices);
    expect(Math.abs(untimed(estimate.usage) / untimed(metered) - 1)).toBeLessThan(0.3);
    expect(estimate.usd).toBe(estimatedUsd);
  });

  test('loses an erased user at once from every route and download', async () => {
    const { user_id: id } = rows[20];
    const without = local.replace(new RegExp(`^${id},.*\n`, 'm'), '');
    expect((await study.api(`/users/${id}`, { method: 'DELETE' })).ok).toBe(true);
    expect((await study.api(`/users/${id}`)).status).toBe(404);
    expect((await (await post('/users', { ids: [id] })).json()).missing).toEqual([id]);
    expect(await (await study.api('/files/locations.csv')).text()).toBe(without);
    expect((await command(folder, 'cloud', 'lookup', 'study', id)).status).toBe(1);
    await command(folder, 'cloud', 'download', 'study', '--out', 'erased');
    expect(readFileSync(join(folder, 'erased/locations.csv'), 'utf8')).toBe(without);
    expect(readdirSync(join(folder, 'erased')).sort()).toEqual(readdirSync(join(folder, 'copy')).sort());
    expect((await command(folder, 'lookup', 'erased', id, rows[7].user_id, '--json')).stdout).toBe(
      `${JSON.stringify(rows[7])}\n`,
    );
    for (const name of ['.', ...readdirSync(join(folder, 'erased'), { recursive: true })]) {
      expect(statSync(join(folder, 'erased', name)).mode & 0o077, name).toBe(0);
    }
  });

  test('gives clear answers about what is not there', async () => {
    expect((await study.api('/runs/0123456789abcdef')).status).toBe(404);
    expect((await datasetOn(rig, 'empty').api('/users/ann')).status).toBe(409);
    expect((await datasetOn(rig, 'no%20such').api('/status')).status).toBe(404);
    expect(await (await study.api(`/runs/${status.run}`)).json()).toMatchObject({ state: 'published' });
    expect((await command(folder, 'cloud', 'status', 'empty')).stderr).toBe(
      'whereabouts: The dataset empty has no run yet.\n',
    );
    expect((await command(folder, 'cloud', 'status', 'a/b')).stderr).toMatch(/^whereabouts: A dataset's name is/);
    expect((await command(folder, 'cloud', 'status', 'x', '--stack', 'none.json')).stderr).toMatch(
      /none.json does not exist/,
    );
    expect((await command(folder, 'cloud', 'download', 'empty', '--out', 'none')).status).toBe(1);
    expect(existsSync(join(folder, 'none'))).toBe(false);
  });
});

test('`cloud check` passes, and leaves nothing behind', async () => {
  const { status, stdout, stderr } = await command(rig.folder, 'cloud', 'check');
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^(ok .*\n){7}The stack works/);
  await rig.settled();
  expect(await datasetOn(rig, /check-\w+/.exec(stderr)[0]).traces()).toEqual([]);
});

test('`cloud check` names the step that failed, and still leaves nothing behind', async () => {
  rig.setFaults({ onRequest: (_, { name }) => (name === 'Parse' ? 'kill-after' : undefined) });
  const { status, stderr } = await command(rig.folder, 'cloud', 'check');
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /The check failed at "run it on the stack". The run failed at step "split": a function was killed/,
  );
  await rig.settled();
  expect(await datasetOn(rig, /check-\w+/.exec(stderr)[0]).traces()).toEqual([]);
});
