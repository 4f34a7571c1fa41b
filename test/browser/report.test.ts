import { expect, test } from 'vitest';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { evaluationSchema } from '../../shared/evaluate/settings.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { renderEvaluationReport, renderRunReport } from '../../shared/report/html.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';
import {
  addressOf,
  dataOf,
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
const { files } = generateWorld({ users: 2000, seedShare: 0.4, country: 'US' });
const world = { edges: files['edges.tsv'], seeds: files['seeds.tsv'], posts: files['posts.tsv'] };
const html = (await inferInMemory(world, { method: 'median' })).text('report.html');
const data = dataOf(html);

const openReport = (text, options) => open(addressOf(text), options);

test('the report leads with what a study can use, and says how its radii were checked', async () => {
  const page = await openReport(html);
  const [authors, calibration] = await page.locator('header + * p').allTextContents();
  expect(authors).toContain(`2,000 authors: 2,000 located, and 0 not located.`);
  expect(calibration).toContain('seeds whose homes were held out');
});

test('searching for a word shows its map and every ring of its curve, and a miss shows neither', async () => {
  const page = await openReport(html);
  const { word, rings } = data.words.reduce((a, b) => (b.rings.length > a.rings.length ? b : a));
  await page.getByLabel('Search words').fill(`#${word.toUpperCase()}`);
  expect(await page.locator('.word').first().textContent()).toBe(word);
  expect(await page.locator('.word').count()).toBeLessThan(data.words.length);
  await figureOf(page, `Where “${word}” is used`).locator('.pin').waitFor();
  const curve = figureOf(page, `How “${word}” fades`);
  expect(await curve.locator('[aria-label="dot"] circle').count()).toBe(rings.length);
  expect(await savedText(page, curve)).toMatch(/observed.*fitted/);
  await page.getByLabel('Search words').fill('no such word');
  expect(await page.locator('section', { hasText: 'No local word matches' }).locator('figure').count()).toBe(0);
});

test('the list of words is one stop for Tab, and the arrows move in it', async () => {
  const page = await openReport(html);
  await page.getByLabel('Search words').focus();
  for (const key of ['Tab', 'End', 'Home', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'Tab']) await page.keyboard.press(key);
  expect(await figureOf(page, `Where “${data.words[1].word}” is used`).locator(':focus').textContent()).toBe(
    'Save SVG',
  );
});

test('every figure saves as SVG', async () => {
  const page = await openReport(html);
  for (const title of ['Located authors', 'Top places', 'Coverage by round', 'What placed', 'How sure', 'is used']) {
    expect((await savedText(page, figureOf(page, title))).length).toBeGreaterThan(10);
  }
});

test('a saved chart and a saved map look in CairoSVG as they do on the page', async () => {
  const page = await openReport(html);
  for (const title of ['Located authors', 'How sure']) {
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
  for (const summary of await page.locator('summary').all()) await summary.click();
  await settled(page);
  expect(await overflowOf(page)).toBe(0);
});

test('a run too small for a section says why it is not drawn', async () => {
  const tiny = { seeds: 'user_id,lat,lon\na,1,2\n', edges: 'source,target\na,b\n' };
  const page = await openReport((await inferInMemory(tiny, { method: 'median' })).text('report.html'));
  expect(await page.locator('main').innerText()).toMatch(
    /There is no map.*too few seeds to know.*Local words.*has no posts/s,
  );
});

const evaluation = await evaluateJob(
  await createMemoryDriver(world),
  evaluationSchema.parse({ methods: ['median', 'words'], folds: 2 }),
);

test("an evaluation draws each method's curve, the breakdowns and the calibration, and fits a phone", async () => {
  const [median, words] = evaluation.methods;
  const page = await openReport(await renderEvaluationReport(evaluation), PHONE);
  const curves = figureOf(page, 'Error by method');
  expect(await curves.locator('[aria-label="line"] path').count()).toBe(2);
  expect(await savedText(page, curves)).toMatch(/1,000.*median.*words/);
  expect(await page.locator('tbody tr').first().innerText()).toContain(`${(median.within_km[161] * 100).toFixed(1)}%`);
  const bandOf = async ({ method }) =>
    (await figureOf(page, `holds the true home: ${method}`).locator('[aria-label="rect"] rect').boundingBox()).height;
  expect(words.located).toBeLessThan(median.located);
  expect(await bandOf(words)).toBeGreaterThan(await bandOf(median));
  await page.getByLabel('Measure', { exact: true }).selectOption('Median error (km)');
  await figureOf(page, 'By number of neighbours').getByText('Median error (km)').waitFor();
  expect(await overflowOf(page)).toBe(0);
});

test("a method's headline error comes with the share that it located, and a missing radius with its reason", async () => {
  const words = { ...evaluation.methods[1], radius: null };
  const page = await openReport(await renderEvaluationReport({ ...evaluation, methods: [words] }));
  expect(await page.locator('.headlines').textContent()).toContain(
    `located by words${(words.coverage * 100).toFixed(1)}%`,
  );
  expect(await page.locator('section', { hasText: 'Calibration' }).innerText()).toContain(
    'Too few of the scored users',
  );
});

test('an evaluation with no known homes shows agreement, and does not call it accuracy', async () => {
  const group = { users: 40, median_km: 12, within_161_km: 0.75, one_town_within_161_km: 0.4, in_radius: null };
  const agreement = [{ ...group, group: 'profile', by_source: [{ ...group, group: 'ties' }], by_level: [] }];
  const design = { ...evaluation.design, kind: 'agreement' };
  const page = await openReport(
    await renderEvaluationReport({ ...evaluation, design, methods: [], agreement, analyses: {} }),
  );
  expect(await page.locator('main').innerText()).toMatch(
    /evidence agrees.*against 40.0% with one town.*not accuracy.*profile and bio hidden.*Placed by their ties\s+40\s+12\s+75.0%\s+40.0%.*Accuracy.*too few/s,
  );
});
