import { expect, test } from 'vitest';
import { inferInMemory } from '../support/memory-driver.ts';
import { addressOf, figureOf, PHONE, settled, startBrowser } from './support.ts';

const open = await startBrowser();

/** A report on users whose homes are given, so many at each spot. */
async function reportOf(spots) {
  const rows = spots.flatMap(([lat, lon, users], spot) =>
    Array.from({ length: users }, (_, user) => `${spot}-${user},${lat},${lon}\n`),
  );
  const inputs = { seeds: `user_id,lat,lon\n${rows.join('')}`, edges: 'source,target\na,b\n' };
  return (await inferInMemory(inputs, { method: 'median' })).text('report.html');
}

const CITIES = {
  'New York City': [40.71, -74.01, 90],
  'Los Angeles': [34.05, -118.24, 80],
  Wichita: [37.69, -97.34, 70],
  Philadelphia: [39.95, -75.16, 60],
  Denver: [39.74, -104.98, 50],
  Houston: [29.76, -95.36, 40],
};
const cities = await reportOf(Object.values(CITIES));

async function openMap(html, device) {
  const page = await open(addressOf(html), device);
  const map = figureOf(page, 'Located authors');
  const surface = map.getByRole('application');
  await surface.scrollIntoViewIfNeeded();
  const circles = async () => {
    await settled(page);
    return map.locator('.users circle').evaluateAll((all) =>
      all.map((circle) => {
        const [x, y] = [circle.cx.baseVal.value, circle.cy.baseVal.value];
        const isOnLand = circle.ownerSVGElement.querySelector('.land').isPointInFill(new DOMPoint(x, y));
        return { x, y, isOnLand, users: Number.parseInt(circle.dataset.label, 10) };
      }),
    );
  };
  /** Where Denver is, and how far to its right Wichita is. */
  const view = async () => {
    const all = await circles();
    const [denver, wichita] = [50, 70].map((size) => all.find(({ users }) => users === size));
    return { x: denver.x, y: denver.y, span: wichita.x - denver.x };
  };
  return { page, map, surface, circles, view, label: map.getByRole('status') };
}

const near = ({ x, y, span }) => ({ x: expect.closeTo(x, 0), y: expect.closeTo(y, 0), span: expect.closeTo(span, 0) });

test("a map names its users' cities and no other, and says who is under the pointer", async () => {
  const { page, map, surface, view, label } = await openMap(cities);
  expect(new Set(await map.locator('.places text, .landmarks text').allTextContents())).toEqual(
    new Set(Object.keys(CITIES)),
  );
  const { x, y } = await view();
  await surface.hover({ position: { x, y } });
  expect(await label.textContent()).toBe('50 authors near Denver');
  await page.mouse.move(0, 0);
  expect(await label.textContent()).toBe('');
  const [frame, key] = [await surface.boundingBox(), await map.locator('.key').boundingBox()];
  expect(key.y).toBeGreaterThanOrEqual(frame.y + frame.height);
});

test('a finger drags the map all the way, two zoom it and not the page, and a tap names a circle', async () => {
  const { page, surface, view, label } = await openMap(cities, PHONE);
  const [session, box, before] = [await page.context().newCDPSession(page), await surface.boundingBox(), await view()];
  /** Moves fingers along a line of the map, each from one x to another. */
  async function swipe(...fingers) {
    const touchPointsAt = (part) =>
      fingers.map(([from, to], id) => ({ id, x: box.x + from + (to - from) * part, y: box.y + before.y }));
    for (let step = 0; step <= 6; step++) {
      const type = step === 0 ? 'touchStart' : 'touchMove';
      await session.send('Input.dispatchTouchEvent', { type, touchPoints: touchPointsAt(step / 6) });
      await settled(page);
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  await swipe([40, 160]);
  expect(await view()).toEqual(near({ ...before, x: before.x + 120 }));
  await swipe([200, 140], [260, 260]);
  const zoomed = await view();
  expect(zoomed.span).toBeCloseTo(2 * before.span, 0);
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);
  await page.touchscreen.tap(box.x + zoomed.x, box.y + zoomed.y);
  await settled(page);
  expect(await label.textContent()).toBe('50 authors near Denver');
});

test('the keyboard moves and zooms the map, and reads its circles from the largest down', async () => {
  const { page, map, view, label } = await openMap(cities);
  const before = await view();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await map.getByText('Save SVG').focus();
  await press('Tab', 'ArrowRight', 'ArrowUp');
  expect(await view()).toEqual(near({ ...before, x: before.x - 80, y: before.y + 80 }));
  await press('-');
  expect((await view()).span).toBeCloseTo(before.span / 2, 0);
  await press('0');
  expect(await view()).toEqual(before);
  await press('Enter', 'Enter', 'Enter', 'Shift+Enter');
  expect(await label.textContent()).toBe('80 authors near Los Angeles');
});

test('a map that was zoomed keeps its scale and its middle when the window changes', async () => {
  const { page, map, surface, view } = await openMap(cities);
  const fromMiddle = async () => {
    const [{ x, y, span }, { width, height }] = [await view(), await surface.boundingBox()];
    return { x: x - width / 2, y: y - height / 2, span };
  };
  const fitted = await fromMiddle();
  await map.getByLabel('Zoom out').click();
  const zoomed = await fromMiddle();
  expect(zoomed.span).toBeCloseTo(fitted.span / 2, 0);
  await page.setViewportSize({ width: 1000, height: 900 });
  expect(await fromMiddle()).toEqual(near(zoomed));
  await map.getByLabel('Fit to the data').click();
  expect((await view()).span / fitted.span).toBeCloseTo(0.9, 1);
});

test('a map across the date line keeps west to the left, and inland users on land', async () => {
  const [yakutsk, pacific, fairbanks] = [
    [62.03, 129.73, 5],
    [50, -175, 10],
    [64.84, -147.72, 15],
  ];
  const { circles } = await openMap(await reportOf([fairbanks, pacific, yakutsk]));
  expect((await circles()).sort((a, b) => a.x - b.x).map(({ users, isOnLand }) => [users, isOnLand])).toEqual([
    [5, true],
    [10, false],
    [15, true],
  ]);
});

test('a close-up is said to hold most users only if it does', async () => {
  const aroundOmaha = Array.from({ length: 12 }, (_, at) => [41 + (at % 4) / 5, -96 + at / 20, 5]);
  const closeUpWith = async (others) => {
    const far = [
      [34.05, -118.24, 25],
      [47.6, -70, 25],
    ];
    const alone = Array.from({ length: others }, (_, at) => [-30, -170 + 22 * at, 1]);
    const page = await open(addressOf(await reportOf([...aroundOmaha, ...far, ...alone])));
    return figureOf(page, 'Where most of them live').locator('figcaption').allTextContents();
  };
  expect(await closeUpWith(0)).toEqual(['This map opens on about 55% of the located authors.']);
  expect(await closeUpWith(12)).toEqual([]);
});
