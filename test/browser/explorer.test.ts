import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../cli/lookup/server.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { inTable } from '../erasure/support.ts';
import { folderOf, resultsOf } from '../stored/support.ts';
import { folderWith } from '../support/command.ts';
import { downloadBy, figureOf, HOSTILE, overflowOf, PHONE, settled, startBrowser } from './support.ts';

const open = await startBrowser();
const tiesOf = (...pairs) => pairs.map(([source, target]) => `${JSON.stringify({ source, target })}\n`).join('');

const { files, seeds } = generateWorld({ users: 800, seedShare: 0.5, country: 'US' });
const ID = `${HOSTILE}/100%?&#`;
const fused = await resultsOf(
  { edges: [files['edges.tsv'], tiesOf([ID, seeds[0].userId])], seeds: files['seeds.tsv'], posts: files['posts.tsv'] },
  { method: 'fusion' },
);

const layered = await resultsOf({
  seeds: {
    twitter: 'user_id,lat,lon\nbob,41.26,-95.93\ntwin,41.26,-95.93\n',
    flickr: 'user_id,lat,lon\nann,45.76,4.84\ntwin,45.76,4.84\n',
  },
  edges: { twitter: tiesOf(['bob', 'Jo Lee'], ['bob', 'cy'], ['lost', 'stray']) },
});

async function explore(folder, device) {
  const { origin, token, close } = await startServer(folder, { port: 0, onNotice: expect.unreachable });
  onTestFinished(close);
  const page = await open(`${origin}/?token=${token}`, device);
  const said = async () => {
    await settled(page);
    await page.locator('.answer[aria-busy=false]').waitFor();
    await settled(page);
    return page.locator('.answer').innerText();
  };
  const ask = async (tab, fields) => {
    await page.getByRole('button', { name: tab, exact: true }).click();
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    await page.getByRole('button', { name: 'Look up' }).click();
    return said();
  };
  const api = async (path, method) =>
    (await fetch(`${origin}/${path}`, { method, headers: { authorization: `Bearer ${token}` } })).json();
  return { page, ask, said, api };
}

const percent = (share) => `${Math.round(share * 100)}%`;

test('a user with a hostile id is shown with every likely area and its probability, on a phone', async () => {
  const { page, ask, api } = await explore(folderOf(fused), PHONE);
  const text = await ask('User', { 'User id': ID });
  const row = await api(`users?${new URLSearchParams({ id: ID, explain: true })}`);
  for (const part of [ID, `${row.lat}, ${row.lon}`]) expect(text).toContain(part);
  expect(text).toMatch(/Ties\s+100%/);
  const listed = await page.locator('table', { hasText: 'May live in' }).locator('tbody tr').allTextContents();
  expect(row.explanation.areas.length).toBeGreaterThan(2);
  const isWhole = ({ place }) =>
    place === null || row.explanation.areas.filter((area) => area.place === place).length === 1;
  for (const area of row.explanation.areas.filter(isWhole)) {
    expect(listed).toContain(
      `${area[area.level]}${area.level === 'county' ? ' (county)' : ''}${percent(area.probability)}`,
    );
  }
  expect(await page.locator('.terms dt').allTextContents()).toEqual(
    expect.arrayContaining(['Radius', 'Support', 'Round']),
  );
  expect(await page.locator('.answer .key').textContent()).toMatch(/best guess.*a possible.*within the radius/);
  expect(await overflowOf(page)).toBe(0);
  expect(JSON.parse((await downloadBy(page, page.getByText('Save this answer'))).text)).toEqual(row);
});

test('a radius that passes a pole covers just the ground within it', async () => {
  const { page, ask, api } = await explore(folderOf(fused));
  const row = await api(`users/${seeds[0].userId}`);
  const wide = { ...row, lat: 37.77, lon: -122.42, radius_km: 13_000 };
  await page.route('**/users?*', (route) => route.fulfill({ json: { users: [wide] } }));
  await ask('User', { 'User id': 'anyone' });
  const spots = [-50, -20, 10, 40, 65].flatMap((lat) => [-150, -90, -30, 30, 90, 150].map((lon) => [lat, lon]));
  const covered = await page.locator('.answer .map svg').evaluate(
    (map, [{ lat, lon }, points]) => {
      // The whole world is in view, so the pin and Mercator's formula place every point.
      const [pin, { width }] = [map.querySelector('.pin'), map.querySelector('.land').previousSibling.getBBox()];
      const north = (degrees) => (Math.asinh(Math.tan((degrees * Math.PI) / 180)) * width) / (2 * Math.PI);
      return points.map(([y, x]) => {
        const point = new DOMPoint(
          pin.cx.baseVal.value + ((x - lon) * width) / 360,
          pin.cy.baseVal.value + north(lat) - north(y),
        );
        return map.querySelector('.radius').isPointInFill(point);
      });
    },
    [wide, spots],
  );
  expect(covered).toEqual(spots.map(([lat, lon]) => sphereKm(wide.lat, wide.lon, lat, lon) <= 13_000));
});

test('the address holds the question, through Back, Forward and a reload', async () => {
  const { page, ask, said } = await explore(folderOf(layered));
  const bob = await ask('User', { 'User id': 'bob' });
  await page.getByLabel('User id').fill('twin');
  await page.getByRole('combobox').selectOption('flickr');
  await page.getByLabel('User id').press('Enter');
  const twin = await said();
  expect(twin).toMatch(/^Lyon(?!.*Omaha)/s);
  const profile = await ask('Someone new', { 'profile’s location': 'Little Rock, AR' });
  expect(profile).toMatch(/^Little Rock, Arkansas/);
  await page.reload();
  expect([await said(), await page.getByLabel('profile’s location').inputValue()]).toEqual([
    profile,
    'Little Rock, AR',
  ]);
  await page.goBack();
  await page.goBack();
  expect([await said(), await page.getByRole('combobox').inputValue()]).toEqual([twin, 'flickr']);
  await page.goBack();
  expect([await said(), await page.getByLabel('User id').inputValue()]).toEqual([bob, 'bob']);
  await page.goForward();
  expect(await said()).toBe(twin);
});

test('an id is sought as typed on every layer, and each miss says why', async () => {
  const { page, ask, said } = await explore(folderOf(layered));
  expect(await ask('User', { 'User id': 'ann' })).toMatch(/^Lyon.*“ann” on flickr/s);
  expect(await ask('User', { 'User id': 'twin' })).toMatch(/Lyon.*on flickr.*Omaha.*on twitter/s);
  expect(await ask('User', { 'User id': 'lost' })).toMatch(/^Not located.*needs a chain of ties/s);
  expect(await ask('User', { 'User id': 'x'.repeat(20_000) })).toBe('Got an id of 20000 bytes, expected 1 to 512.');
  expect(await ask('User', { 'User id': ' bob' })).toMatch(/^The run has no such user: “ bob”(?!.*Omaha)/s);
  await page.getByRole('link', { name: '“bob” on twitter' }).click();
  expect(await said()).toMatch(/^Omaha/);
});

test('friends may be parted in any way, and whatever did not count is named', async () => {
  const { ask } = await explore(folderOf(layered));
  const text = await ask('Someone new', {
    'friends’ ids': 'Jo Lee\nbob,cy lost; nobody',
    'someone wrote': 'hella cold',
  });
  for (const part of [
    'Located friends: 3.',
    'Not in the run on twitter: “nobody”.',
    'not located: “lost”.',
    'no model of words',
    'were not checked on this run',
  ]) {
    expect(text).toContain(part);
  }
  expect(await ask('Someone new', { 'friends’ ids': '' })).toMatch(/^Nothing here points.*no model of words/s);
  expect(await ask('Someone new', { 'someone wrote': 'I live in Little Rock, Arkansas' })).toMatch(
    /Arkansas, United States.*Placed by their words/s,
  );
});

test('someone new is placed by a bio alone', async () => {
  const { ask } = await explore(folderOf(fused));
  expect(await ask('Someone new', { 'Their bio': 'Nurse, living in Little Rock, Arkansas' })).toMatch(
    /Arkansas, United States.*Placed by their profile.*Little Rock\s+\d+%/s,
  );
});

test('a word is headlined where it is used, which need not be its centre', async () => {
  const towns = [
    [41.85, -87.65, 9, 'pop'],
    [39.74, -104.98, 3, 'pop'],
    [39.1, -94.58, 30, 'soda'],
    [34.05, -118.24, 300, 'soda'],
    [47.6, -122.3, 300, 'soda'],
  ];
  const users = towns.flatMap(([lat, lon, count, word], town) =>
    Array.from({ length: count }, (_, at) => [`${town}-${at}`, lat, lon, word]),
  );
  const posts = `user_id,text\n${users.map(([id, , , word]) => `${id},${word}\n`).join('')}`;
  const homes = `user_id,lat,lon\n${users.map(([id, lat, lon]) => `${id},${lat},${lon}\n`).join('')}`;
  const { page, ask, api } = await explore(folderOf(await resultsOf({ posts, seeds: homes }, { method: 'words' })));
  expect((await api('words/pop')).region).toBe('Iowa');
  const text = await ask('Word', { 'A word': '#Pop' });
  expect(text).toMatch(/^“pop” is used most near Chicago, Illinois, United States: by 9 of its 12 users/);
  expect(text).toContain('hold about 10 of its 12 users');
  expect(await page.locator('.users circle').getAttribute('data-label')).toBe('9 users near Chicago');
  await figureOf(page, 'fades with distance').locator('svg').waitFor();
  expect(await ask('Word', { 'A word': 'Söda' })).toMatch(/no such word.*Did you mean:\s+soda$/s);
  for (const word of ['..', HOSTILE]) expect(await ask('Word', { 'A word': word })).toContain('no such word');
  for (const length of [300, 20_000])
    expect(await ask('Word', { 'A word': 'x'.repeat(length) })).toMatch(/at most 200|too long/);
});

test('the example can be looked up and erased, and is then gone from the address and the download', async () => {
  const folder = folderOf(fused);
  const { page, said, api } = await explore(folder);
  const example = page.locator('.example a').first();
  const id = await example.textContent();
  const isInTable = async () => (await downloadBy(page, page.getByText('locations.csv'))).text.includes(`\n${id},`);
  await example.click();
  expect(await said()).toContain(`“${id}” was placed by`);
  expect(await isInTable()).toBe(true);
  await page.getByText('Erase this user').click();
  await page.getByRole('button', { name: `Erase “${id}”` }).click();
  await page.locator('.answer').getByText(`Erased “${id}”`).waitFor();
  expect([new URL(page.url()).hash, await isInTable()]).toEqual(['#tab=user', false]);
  expect(await api(`users/${id}`)).toEqual({ error: 'The run has no such user.' });
  await vi.waitFor(() => expect(inTable(folder)).not.toContain(id), 60_000);
  await page.getByRole('link', { name: 'Report' }).click();
  await figureOf(page, 'Located authors').locator('.users circle').first().waitFor();
});

test('an answer says what really placed someone, and lists a city once', async () => {
  const { page, ask } = await explore(folderOf(fused));
  expect(await ask('Someone new', { 'someone wrote': 'asdf qwer' })).toMatch(/Placed by the prior(?!.*Words\s+\d)/s);
  const text = await ask('Someone new', { 'someone wrote': 'I live in New York City' });
  expect(text).toMatch(/Words\s+100%\s+they place themselves in New York City\s+\d\d+%/);
  const names = await page.locator('table', { hasText: 'May live in' }).locator('td:first-child').allTextContents();
  expect(names).toEqual(expect.arrayContaining(['Kings (county)', 'New York (county)']));
  expect(names.filter((name) => name === 'New York City')).toHaveLength(1);
  expect(text).toMatch(
    new RegExp(
      `\\nNew York City\\s+${/(\d+%)\s+probability of New|probability of New York City\s+(\d+%)/.exec(text).slice(1).join('')}`,
    ),
  );
});

test('a heading agrees with the table under it, and a county is called one', async () => {
  const { page, ask, api } = await explore(folderOf(fused));
  const row = await api(`users?${new URLSearchParams({ id: ID, explain: true })}`);
  const answerTo = async (changes) => {
    await page.route('**/users?*', (route) =>
      route.fulfill({ json: { users: [{ ...row, place: null, p_place: null, ...changes }] } }),
    );
    return ask('User', { 'User id': 'anyone' });
  };
  expect(await answerTo({ county: 'Racine', p_county: 0.57 })).toContain('probability of Racine (county)');
  const unnamed = Object.fromEntries(
    ['county', 'region', 'country'].flatMap((level) => [
      [level, null],
      [`p_${level}`, null],
    ]),
  );
  expect(await answerTo(unnamed)).toMatch(/^Probably United States.*the best guess.*lies outside it/s);
});

test('a draft outlasts a change of tabs, and a limit names its field', async () => {
  const { page, ask } = await explore(folderOf(layered));
  await page.getByLabel('User id').fill('half an id');
  expect(await ask('Someone new', { 'Their bio': 'x'.repeat(5001) })).toBe(
    '“Their bio” is too long: expected at most 5000 characters.',
  );
  await page.getByRole('button', { name: 'User', exact: true }).click();
  expect(await page.getByLabel('User id').inputValue()).toBe('half an id');
});

test('a page left open turns wholly to a new run in its folder', async () => {
  const [folder, newer] = [folderOf(layered), folderOf(fused)];
  const { page, said } = await explore(folder);
  await page.getByLabel('User id').fill(seeds[0].userId);
  renameSync(folder, join(folderWith(), 'old'));
  renameSync(newer, folder);
  await page.getByLabel('User id').press('Enter');
  await page.getByText('A run of the fusion method').waitFor();
  await page.locator('.answer h2').waitFor();
  expect(await said()).toContain('was placed by a given home');
});

test('each account has its own Erase, and Back cannot show one that was erased, here or elsewhere', async () => {
  const { page, ask, said, api } = await explore(folderOf(layered));
  const back = async () => {
    await page.evaluate(() => history.back());
    await page.locator('.answer .warnings').waitFor();
    return said();
  };
  expect(await ask('User', { 'User id': 'twin' })).toMatch(/Lyon.*Omaha/s);
  await ask('User', { 'User id': 'bob' });
  await ask('User', { 'User id': 'twin' });
  for (const layer of ['flickr', 'twitter']) {
    if (layer === 'twitter') await ask('User', { 'User id': 'twin' });
    await page.getByText(`Erase this user, “twin” on ${layer}`).click();
    await page.getByRole('button', { name: `Erase “twin” on ${layer}` }).click();
    await page.locator('.answer').getByText(`Erased “twin” on ${layer}`).waitFor();
  }
  await page.evaluate(() => history.go(-2));
  await page.locator('.answer').getByText('“bob”').first().waitFor();
  expect(await back()).toMatch(/^The run has no such user: “twin”/);

  expect(await ask('User', { 'User id': 'ann' })).toMatch(/^Lyon/);
  await page.getByRole('link', { name: 'Report' }).click();
  await page.getByText('Where the authors live').waitFor();
  expect(await api('users/ann?layer=flickr', 'DELETE')).toEqual({ erased: 1 });
  expect(await back()).toMatch(/^The run has no such user: “ann”/);
});

test('a run of format 1 shows its runners-up, and its words without their places', async () => {
  const folder = join(folderWith(), 'run');
  cpSync(join(import.meta.dirname, '../stored/format-1/run'), folder, { recursive: true });
  const { page, ask, said, api } = await explore(folder);
  const [runner] = (await api('users/1?explain=true')).explanation.runners_up;
  expect(await ask('User', { 'User id': '1' })).toMatch(
    new RegExp(`${runner.place}, .*\\s+${percent(runner.probability)}`),
  );
  await page.getByRole('button', { name: 'Word', exact: true }).click();
  await page.locator('.example a:visible').click();
  expect(await said()).toMatch(/is a local word.*did not keep where.*: Philadelphia(?!.*circles)/s);
});
