import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { folderWith } from '../support/command.ts';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';

function launch() {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  if (executablePath === undefined)
    throw new Error('Found no chromium on PATH: install it, or give its path in CHROMIUM.');
  // Playwright turns off the cache that Back restores pages from, which users have.
  return chromium.launch({ executablePath, args: OFFLINE, ignoreDefaultArgs: ['--disable-back-forward-cache'] });
}

/**
 * Starts a browser for a test file, and gives the way to open a page in it. A test fails if its page reports any
 * error or a breach of its security policy, asks for anything outside its own address, or gains an element from its data.
 */
export async function startBrowser() {
  const browser = await launch();
  afterAll(() => browser.close());
  return async (url, { width = 1200, ...device } = {}) => {
    const page = await browser.newPage({ viewport: { width, height: 900 }, ...device });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /status of 4\d\d/.test(message.text()) || faults.push(message.text()));
    await page.route('**', (route) => {
      if (route.request().url().startsWith(url.split(/[?#]/)[0])) return route.continue();
      faults.push(route.request().url());
      return route.abort();
    });
    onTestFinished(async () => {
      const injected = await page.locator('img').count();
      await page.close();
      expect({ faults, injected }).toEqual({ faults: [], injected: 0 });
    });
    await page.goto(url);
    await page.locator('h1').waitFor();
    await settled(page);
    return page;
  };
}

export const PHONE = { width: 390, hasTouch: true, isMobile: true };

export const addressOf = (html) => pathToFileURL(join(folderWith({ 'report.html': html }), 'report.html')).href;

export const dataOf = (html) => JSON.parse(/id="data">(.*)<\/script>/.exec(html)[1]);

/** Figures are drawn in the frame after a change. */
export const settled = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export const figureOf = (page, title) => page.locator('figure', { has: page.getByRole('heading', { name: title }) });

export async function downloadBy(page, link) {
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

/** Saves a figure, and gives the text of the file once it has parsed as SVG. */
export async function savedText(page, figure) {
  const saved = await downloadBy(page, figure.getByText('Save SVG'));
  const parsed = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
    return { isSvg: root instanceof SVGSVGElement && !root.querySelector('parsererror'), text: root.textContent };
  }, saved.text);
  expect([saved.name.endsWith('.svg'), parsed.isSvg]).toEqual([true, true]);
  return parsed.text;
}

/** A saved figure as a PNG, drawn by a renderer that is no browser. */
export async function drawnByCairo(page, figure) {
  const { text } = await downloadBy(page, figure.getByText('Save SVG'));
  return execFileSync('cairosvg', ['-', '--format', 'png'], { input: text });
}

/** How many of a PNG's pixels are of each kind. */
export const pixelsOf = (page, png) =>
  page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, image.width, image.height);
    const counts = { clear: 0, blue: 0, dark: 0, light: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, , blue, alpha] = data.subarray(at, at + 4);
      counts[alpha < 255 ? 'clear' : blue > red + 50 ? 'blue' : red < 140 ? 'dark' : 'light']++;
    }
    return counts;
  }, png.toString('base64'));

/** How far the page, or any table in it, must be scrolled sideways. */
export const overflowOf = (page) =>
  page.evaluate(() =>
    Math.max(...[...document.querySelectorAll('html, .table')].map((box) => box.scrollWidth - box.clientWidth)),
  );

/** The labels of a map's areas, each with its fill and whether its shape can be seen whole within its panel. */
export const areasOn = (map) =>
  map.locator('.areas [data-label]').evaluateAll((shapes) =>
    shapes.map((shape) => {
      const [box, frame] = [shape, shape.closest('.panel').lastChild].map((one) => one.getBoundingClientRect());
      const isInside =
        box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
      const isHatched = shape.nextSibling?.getAttribute('fill') === 'url(#wide)';
      return {
        label: shape.dataset.label,
        fill: shape.getAttribute('fill'),
        isHatched,
        isSeen: isInside && Math.max(box.width, box.height) >= 3,
      };
    }),
  );
