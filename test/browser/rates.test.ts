import { expect, test } from 'vitest';
import { renderChoropleth } from '../../shared/report/choropleth.ts';
import { addressOf, areasOn, figureOf, overflowOf, PHONE, savedText, settled, startBrowser } from './support.ts';

// The pages of rates and trends, on invented tables whose every figure is chosen.

const open = await startBrowser();
const NAMES = ['Ash', 'Birch', 'Cedar', 'Élm'];

const around = (column, value, reach) => ({
  [column]: value,
  [`${column}_low`]: value - reach,
  [`${column}_high`]: value + reach,
});

const SQUARES = NAMES.map((_, west) => ({
  type: 'MultiPolygon',
  coordinates: [[[0, 1, 1, 0, 0].map((east, corner) => [west + east, 45 + ((corner >> 1) & 1)])]],
}));

async function openTable(rows, { match, matched, overall }, device) {
  const totals = { shown: 400, matched };
  const table = { by: 'area', within: 'Arden', min_size: 5, basis: 'estimate', rows, totals, overall, notes: [] };
  const page = await open(
    addressOf(
      await renderChoropleth(
        { table, shapes: async () => rows.map(({ area }) => SQUARES[NAMES.indexOf(area)]) },
        match,
      ),
    ),
    device,
  );
  const map = page.locator('figure', { has: page.locator('.areas') });
  const byName = async () => Object.fromEntries((await areasOn(map)).map((area) => [area.label.split(':')[0], area]));
  return { page, map, byName };
}

test('means of some thousands keep their decimals, and the least certain is hatched though it passes the key', async () => {
  const rows = [
    { area: 'Ash', authors: 200, ...around('mean', 1984.62, 0.1), ...around('excess', -0.6, 0.3) },
    { area: 'Birch', authors: 100, ...around('mean', 1985.1, 0.1), ...around('excess', 0.1, 0.3) },
    { area: 'Cedar', authors: 95, ...around('mean', 1985.44, 0.1), ...around('excess', 0.6, 0.3) },
    { area: 'Élm', authors: 5, mean: 1985.5, mean_low: 1985.4, mean_high: 1991, ...around('excess', 0.6, 3) },
  ];
  const { map, byName } = await openTable(rows, {});
  const areas = await byName();
  expect(NAMES.map((name) => areas[name].isHatched)).toEqual([false, false, false, true]);
  expect(areas.Ash.label).toBe('Ash: 1984.62 (1984.52 to 1984.72), surely below the rest');
  expect(areas.Birch.label).toBe('Birch: 1985.10 (1985.00 to 1985.20)');
  expect(await Promise.all(['up', 'down'].map((sign) => map.locator(`.areas .${sign}`).count()))).toEqual([1, 1]);
  expect(await map.locator('.key').textContent()).toMatch(/^1984.6 to under 1984.8.*surely above.*surely below/);
});

test('too few authors and an unknown population are patterns, and shades darken in grey', async () => {
  const rows = [
    { area: 'Ash', authors: 500, per_100k: 900 },
    { area: 'Birch', authors: 5, per_100k: 2 },
    { area: 'Cedar', authors: 50, per_100k: null },
    { area: 'Élm', authors: null, per_100k: null, suppressed: 1 },
  ];
  const { map, byName } = await openTable(rows, {});
  const { Ash, Birch, Cedar, Élm } = await byName();
  expect([Cedar, Élm].map(({ label, fill }) => [label, fill])).toEqual([
    ['Cedar: population not known', 'url(#unknown)'],
    ['Élm: fewer than 5 authors', 'url(#few)'],
  ]);
  const fills = await map
    .locator('.key rect[fill^=rgb]')
    .evaluateAll((all) => all.map((box) => box.getAttribute('fill')));
  const greys = fills.map((fill) =>
    fill.match(/\d+/g).reduce((sum, part, at) => sum + part * [0.21, 0.72, 0.07][at], 0),
  );
  expect([fills[0], fills.at(-1)]).toEqual([Birch.fill, Ash.fill]);
  expect(Math.min(...greys.slice(1).map((grey, at) => greys[at] - grey))).toBeGreaterThan(15);
});

test('a topic that hardly anyone wrote of is no result', async () => {
  const rows = NAMES.map((area) => ({ area, authors: 100, mean: 0.001, mean_low: 0, mean_high: 0.02 }));
  const { page, byName } = await openTable(rows, { match: 'flu', matched: 0 });
  expect(await page.locator('.warnings').textContent()).toMatch(
    /^Fewer than 5 authors wrote a post that matches “flu”/,
  );
  expect((await byName()).Ash.label).toBe('Ash: 100');
});

const WEEKS = ['2024-01-01', '2024-01-08', '2024-01-15', '2024-01-22'];
const weekly = WEEKS.flatMap((period, week) =>
  NAMES.map((area, at) => {
    const isOutbreak = area === 'Élm' && week === 2;
    const change = week > 0 && around('change', isOutbreak ? 0.25 : 0, 0.1);
    return {
      area,
      period,
      ...around('authors', 200 - 40 * at, 20),
      ...around('mean', isOutbreak ? 0.3 : 0.05 + at / 100, 0.04),
      ...change,
    };
  }).filter(({ area }) => area !== 'Birch' || week !== 1),
);
const overall = WEEKS.map((period) => ({ period, authors: 560, ...around('mean', 0.07, 0.01) }));
const TREND = { match: 'flu|fever', matched: 150, overall };

test.each([{}, PHONE])('a trend leads with the whole and the area that surely rose, at %o', async (device) => {
  const { page, map } = await openTable(weekly, TREND, device);
  const chart = page.locator('figure').first();
  expect(await savedText(page, chart)).toMatch(
    /“flu\|fever”.*Arden.*2024-01-01.*2024-01-22.*all authorsÉlm.*a sure rise/s,
  );
  expect(await chart.locator('[aria-label="a sure rise"]').count()).toBe(1);
  // Each band has two corners for each of its periods, and Birch lacks one.
  const bands = await chart
    .locator('[aria-label="area"] path')
    .evaluateAll((all) => all.map((band) => band.getAttribute('d')));
  expect(bands.map((band) => band.match(/[ML]/g).length)).toEqual([8, 8, 8, 6]);
  expect(await savedText(page, map)).toMatch(/“flu\|fever”.*Arden.*2024-01-15.*150/s);
  for (const label of ['Élm ✓', 'Cedar']) await page.getByLabel('Areas in the chart').selectOption({ label });
  await settled(page);
  expect(await chart.locator('.key').textContent()).toBe('all authorsAshBirchCedar');
  expect(await overflowOf(page)).toBe(0);
});

test('another period keeps the zoom, the order and the search', async () => {
  const { page, map, byName } = await openTable(weekly, TREND);
  const names = () => page.locator('tbody td:first-child').allTextContents();
  const outline = () => map.locator('[data-label^=Cedar]').getAttribute('d');
  const fitted = await outline();
  await map.getByLabel('Zoom out').click();
  await page.getByRole('button', { name: 'Share matching' }).click();
  await settled(page);
  const zoomed = await outline();
  expect(await names()).toEqual(NAMES.toReversed());
  await page.getByLabel('Period').selectOption(WEEKS[1]);
  await figureOf(page, `Arden, ${WEEKS[1]}`).waitFor();
  await settled(page);
  expect([await outline(), zoomed === fitted]).toEqual([zoomed, false]);
  expect((await byName()).Birch.label).toBe('Birch: fewer than 5 authors');
  expect(await names()).toEqual(['Élm', 'Cedar', 'Ash']);
  await page.getByLabel('Search the areas').fill('elm');
  expect(await page.locator('tbody tr').allTextContents()).toEqual([expect.stringMatching(`^Élm.*8.0%.*${WEEKS[2]}$`)]);
});
