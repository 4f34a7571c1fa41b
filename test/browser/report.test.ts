import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { renderRunReport } from '../../shared/report/html.ts';
import { folderWith, whereabouts } from '../support/command.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import {
  addressOf,
  dataOf,
  drawnByCairo,
  figureOf,
  HOSTILE,
  overflowOf,
  pixelsOf,
  savedText,
  startBrowser,
} from './support.ts';

const open = await startBrowser();
const { files } = generateWorld({ users: 2000, seedShare: 0.4, country: 'US' });
const world = { edges: files['edges.tsv'], seeds: files['seeds.tsv'], posts: files['posts.tsv'] };
const html = (await inferInMemory(world, { method: 'median' })).text('report.html');
const data = dataOf(html);

const openReport = (text, options) => open(addressOf(text), options);

test('searching for a word shows its map and its curve', async () => {
  const page = await openReport(html);
  const { word } = data.words.reduce((a, b) => (b.rings.length > a.rings.length ? b : a));
  await page.getByLabel('Search words').fill(word.toUpperCase());
  expect(await page.locator('.word').allTextContents()).toContain(word);
  expect(await page.locator('.word').count()).toBeLessThan(data.words.length);
  await figureOf(page, `Where “${word}” is used`).locator('.pin').waitFor();
  expect(await savedText(page, figureOf(page, `How “${word}” fades`))).toMatch(/observed.*fitted/);
});

test('every figure saves as SVG', async () => {
  const page = await openReport(html);
  for (const title of ['Located users', 'Top places', 'Coverage by round', 'What placed', 'How sure', 'is used']) {
    expect((await savedText(page, figureOf(page, title))).length).toBeGreaterThan(10);
  }
});

test('a saved chart and a saved map look in CairoSVG as they do on the page', async () => {
  const page = await openReport(html);
  for (const title of ['Located users', 'How sure']) {
    const figure = figureOf(page, title);
    const [onPage, saved] = [
      await pixelsOf(page, await figure.screenshot()),
      await pixelsOf(page, await drawnByCairo(page, figure)),
    ];
    expect(saved.clear).toBe(0);
    for (const kind of ['blue', 'dark']) expect(Math.abs(Math.log2(saved[kind] / onPage[kind])), kind).toBeLessThan(1);
  }
  expect(await savedText(page, figureOf(page, 'How sure'))).toMatch(/^How sure.*their ties.*median, [\d.]+ km/s);
});

test("a browser's dark theme leaves the figures as they are", async () => {
  const page = await openReport(html, { colorScheme: 'dark' });
  const pixels = async () => pixelsOf(page, await figureOf(page, 'How sure').screenshot());
  const plain = await pixels();
  await (await page.context().newCDPSession(page)).send('Emulation.setAutoDarkModeOverride', { enabled: true });
  expect(await pixels()).toEqual(plain);
  expect(plain.light).toBeGreaterThan(10 * plain.dark);
});

test('hostile words, names and messages stay text, and fit a phone', async () => {
  const text = `${HOSTILE}\u0001${'w'.repeat(80)}`;
  const report = {
    ...data,
    warnings: [text],
    skipped: { [text]: 1 },
    inputs: [{ ...data.inputs[0], name: text, readAs: text, badLines: [{ line: 1, reason: text }] }],
    labels: [[`${HOSTILE}\u0001`, ...data.labels[0].slice(1)]],
    rankings: [
      {
        level: 'places',
        entries: [
          [`\u0001${text}`, 9],
          [text, 5],
        ],
      },
    ],
    words: [{ ...data.words[0], word: text, near: text }],
  };
  const page = await openReport(Buffer.concat(await renderRunReport(report)), { width: 360 });
  expect(await page.locator('.word').textContent()).toBe(text);
  expect(await page.locator('.warnings').textContent()).toBe(text);
  expect(await savedText(page, figureOf(page, 'Top places'))).toContain('</script><img');
  expect(await overflowOf(page)).toBe(0);
});

test('a run too small for a map says so', async () => {
  const tiny = { seeds: 'user_id,lat,lon\na,1,2\n', edges: 'source,target\na,b\n' };
  const page = await openReport((await inferInMemory(tiny, { method: 'median' })).text('report.html'));
  expect(await page.locator('main').innerText()).toMatch(/There is no map.*too few seeds to know/s);
});

test("an evaluation draws each method's curve, the breakdowns and the calibration", async () => {
  const folder = folderWith(files);
  const inputs = ['--edges', 'edges.tsv', '--seeds', 'seeds.tsv', '--posts', 'posts.tsv', '--folds', '2'];
  const { stdout } = whereabouts(folder, 'evaluate', ...inputs, '--methods', 'median,words', '--out', 'out', '--json');
  const [median] = JSON.parse(stdout).methods;
  const page = await open(pathToFileURL(join(folder, 'out/report.html')).href, { width: 360 });
  const curves = figureOf(page, 'Error by method');
  expect(await curves.locator('[aria-label="line"] path').count()).toBe(2);
  expect(await savedText(page, curves)).toMatch(/1,000.*median.*words/);
  expect(await page.locator('tbody tr').first().innerText()).toContain(`${(median.within_km[161] * 100).toFixed(1)}%`);
  expect(await savedText(page, figureOf(page, 'How often the radius holds'))).toContain('Stated radius');
  await page.getByLabel('Measure', { exact: true }).selectOption('Median error (km)');
  await figureOf(page, 'By number of neighbours').getByText('Median error (km)').waitFor();
  expect(await overflowOf(page)).toBe(0);
});
