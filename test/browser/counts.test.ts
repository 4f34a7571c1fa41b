import { expect, test } from 'vitest';
import { box, homesAt, runOf, seedTable } from '../counts/support.ts';
import {
  addressOf,
  areasOn,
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

// The pages of real runs, against what `aggregate` gives for them.

const open = await startBrowser();
const TOWNS = {
  desMoines: [40, 41.59, -93.62],
  cedarRapids: [10, 41.98, -91.66],
  ames: [4, 42.03, -93.62],
  anchorage: [10, 61.22, -149.9],
  honolulu: [10, 21.31, -157.86],
  seattle: [10, 47.61, -122.33],
  washington: [10, 38.9, -77.03],
  singapore: [10, 1.3, 103.85],
  naha: [10, 26.21, 127.68],
  sapporo: [10, 43.06, 141.35],
  jeju: [10, 33.5, 126.53],
  auckland: [10, -36.85, 174.76],
  suva: [10, -18.13, 178.44],
};
const homes = Object.entries(TOWNS).flatMap(([name, spot]) => homesAt(name, ...spot));
const wards = [box({ name: HOSTILE }, -94, 41.3, -93.3, 41.8), box({ name: 'Around it' }, -95, 41, -91, 43)];
const run = await runOf({
  seeds: seedTable(homes),
  areas: JSON.stringify({ type: 'FeatureCollection', features: wards }),
});
const openTable = async (request, options) => open(addressOf(await run.table({ ...request, format: 'html' })), options);
const mapOf = (page) => page.locator('figure', { has: page.locator('.areas') });

test.each([
  [{ within: 'US' }, ['Alaska', 'Hawaii']],
  [{ by: 'county' }, ['Alaska', 'Hawaii']],
  [{ by: 'metro' }, ['Alaska', 'Hawaii']],
  [{ within: 'JP' }, []],
  [{ within: 'KR' }, []],
  [{ within: 'FJ' }, ['Rotuma']],
  [{ by: 'country' }, []],
  [{ by: 'place' }, []],
])('every area of %o is whole in the opening view, on a desk and on a phone', async (request, insets) => {
  const [{ rows, by }, page] = [await run.table(request), await openTable(request)];
  for (const width of [1200, PHONE.width]) {
    await page.setViewportSize({ width, height: 900 });
    await settled(page);
    const areas = await areasOn(mapOf(page));
    const isSeen = (row) => areas.some(({ label, isSeen }) => label.startsWith(row[by]) && isSeen);
    expect(rows.filter((row) => row.authors > 0 && !isSeen(row))).toEqual([]);
    expect(areas.length).toBeGreaterThanOrEqual(rows.length);
    expect(await overflowOf(page)).toBe(0);
    const texts = await mapOf(page)
      .locator('.panel ~ .panel .shapes > g:not(.scale) > text:last-child')
      .allTextContents();
    expect(texts.sort()).toEqual(insets);
  }
});

test('areas are drawn in proportion to their land', async () => {
  const page = await openTable({ by: 'country' });
  const landOf = (name) =>
    page.locator(`[data-label^="${name}"]`).evaluate((shape) => {
      const rings = shape
        .getAttribute('d')
        .split('M')
        .slice(1)
        .map((ring) => ring.match(/-?[\d.]+,-?[\d.]+/g).map((pair) => pair.split(',').map(Number)));
      const twice = (ring) =>
        ring.reduce((sum, [x, y], at) => sum + x * ring.at(at - 1)[1] - y * ring.at(at - 1)[0], 0);
      return rings.reduce((sum, ring) => sum + Math.abs(twice(ring)), 0);
    });
  // 9.4 and 0.38 million km², which Mercator would make over 40 to 1.
  expect((await landOf('United States')) / (await landOf('Japan'))).toSatisfy((ratio) => ratio > 22 && ratio < 30);
});

test("the map and the table have aggregate's figures, and the saved map explains all that it shows", async () => {
  const [{ rows }, page] = [await run.table({ within: 'US-IA' }), await openTable({ within: 'US-IA' })];
  await page.getByLabel('Show').selectOption('Authors');
  await settled(page);
  const figureIn = ({ authors, suppressed }) => (suppressed ? 'fewer than 5' : authors);
  const labels = (await areasOn(mapOf(page))).map(({ label }) => label.replace(/ \(.*| authors/, ''));
  expect(labels.sort()).toEqual(rows.map((row) => `${row.county}: ${figureIn(row)}`).sort());
  const cells = await page
    .locator('tbody tr')
    .evaluateAll((all) =>
      all.map(({ cells }) => [
        cells[0].textContent,
        cells[1].textContent.replace(cells[1].querySelector('small')?.textContent, ''),
      ]),
    );
  expect(cells.slice(0, 3)).toEqual(rows.slice(0, 3).map((row) => [row.county, `${figureIn(row)}`]));
  expect(await savedText(page, mapOf(page))).toMatch(
    /^Authors, by county in Iowa.*Des Moines.*fewer than 5 authors.*outside Iowa/s,
  );
  expect((await pixelsOf(page, await drawnByCairo(page, mapOf(page)))).blue).toBeGreaterThan(500);
});

test("a district's name stays text, and it lies over a larger one around it", async () => {
  const page = await openTable({ by: 'area' }, PHONE);
  expect(await page.locator('td').first().textContent()).toBe(HOSTILE);
  await mapOf(page).getByRole('application').scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator('[data-label^="</script>"]').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  expect(await mapOf(page).getByRole('status').textContent()).toContain(`${HOSTILE}: 40`);
  expect(await overflowOf(page)).toBe(0);
});

test('a table of nobody says so', async () => {
  expect(await (await openTable({ minSize: 1000 })).locator('main').textContent()).toContain('No country has 1000');
});

test("a run's report has aggregate's map and rankings", async () => {
  const page = await open(addressOf(run.text('report.html')));
  const { rows } = await run.table({ within: 'US' });
  const labels = (await areasOn(figureOf(page, 'Authors, by region in United States'))).map(({ label }) => label);
  for (const { region, authors } of rows.filter((row) => row.authors > 0))
    expect(labels).toContainEqual(expect.stringMatching(`^${region}: ${authors}\\b`));
  const [first] = (await run.table({ by: 'place' })).rows;
  expect(await figureOf(page, 'Top places').locator('svg').textContent()).toMatch(
    new RegExp(`^${first.place}.*\\D${first.authors}`),
  );
});
