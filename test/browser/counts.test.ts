import { expect, test } from 'vitest';
import { homesAt, runOf, seedTable } from '../counts/support.ts';
import {
  addressOf,
  drawnByCairo,
  figureOf,
  HOSTILE,
  overflowOf,
  PHONE,
  pixelsOf,
  savedText,
  settled,
  startBrowser,
} from './support.ts';

const open = await startBrowser();
const homes = [
  ...homesAt('p', 40, 41.59, -93.62),
  ...homesAt('l', 10, 41.98, -91.66),
  ...homesAt('s', 4, 42.03, -93.62),
  ...homesAt('j', 3, 41.66, -91.53),
];
const square = [
  [-94, 41],
  [-93, 41],
  [-93, 42],
  [-94, 42],
  [-94, 41],
];
const ward = { type: 'Feature', properties: { name: HOSTILE }, geometry: { type: 'Polygon', coordinates: [square] } };
const run = await runOf({
  seeds: seedTable(homes),
  areas: JSON.stringify({ type: 'FeatureCollection', features: [ward] }),
});
const openTable = async (request, options) => open(addressOf(await run.table({ ...request, format: 'html' })), options);

test('the map has every county, tells zero from suppressed, and saves as SVG', async () => {
  const page = await openTable({ within: 'US-IA' });
  await page.getByLabel('Show').selectOption('Authors');
  await settled(page);
  const map = figureOf(page, 'Authors, by county in Iowa').first();
  const counties = await map
    .locator('.areas [data-label]')
    .evaluateAll((shapes) => shapes.map((shape) => [shape.dataset.label, shape.getAttribute('fill')]));
  const fills = new Map(counties);
  expect(fills.size).toBe(99);
  expect(
    new Set(['Polk: 40', 'Linn: 10', 'Story: suppressed', 'Adair: 0'].map((label) => fills.get(label).toString())).size,
  ).toBe(4);
  expect(await savedText(page, map)).toMatch(/Des Moines.*suppressed: under 5 authors.*no authors/s);
  expect((await pixelsOf(page, await drawnByCairo(page, map))).blue).toBeGreaterThan(500);
});

test('a rate shows its interval, and an unsure one is hatched', async () => {
  const values = homes.map(({ userId }, at) => ({ user_id: userId, value: at % (userId[0] === 'p' ? 2 : 3) === 0 }));
  const page = await openTable({ by: 'county', values });
  const map = figureOf(page, 'Mean value, by county');
  expect(await map.locator('[data-label^=Polk]').getAttribute('data-label')).toMatch(/: 0\.\d+ \(0\.\d+ to 0\.\d+\)$/);
  expect(await map.locator('.areas > [fill^=url]').count()).toBeGreaterThan(0);
});

test("a district's name stays text, on a phone too, and a table of nobody says so", async () => {
  const page = await openTable({ by: 'area' }, PHONE);
  expect(await page.locator('td').first().textContent()).toBe(HOSTILE);
  expect(await overflowOf(page)).toBe(0);
  expect(await (await openTable({ minSize: 1000 })).locator('main').textContent()).toContain('No country has 1000');
});

test("a run's report shades the state where most of its authors live", async () => {
  const page = await open(addressOf(run.text('report.html')));
  expect(await figureOf(page, 'Authors, by county in Iowa').locator('.areas [data-label]').count()).toBe(99);
});
