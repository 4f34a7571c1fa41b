import fc from 'fast-check';
import { expect, test } from 'vitest';
import { protect } from '../../shared/counts/table/suppress.ts';
import { describeTotals } from '../../shared/counts/table/totals.ts';
import { homesAt, runOf, seedTable } from './support.ts';

/** Iowa has 21 authors, of whom some live in Monona and the others in Polk. */
const homesWith = (few) => [
  ...homesAt('p', 21 - few, 41.59, -93.62),
  ...homesAt('m', few, 42.03, -96.09),
  ...homesAt('o', 9, 41.26, -96),
];

test.each(['fusion', 'median'])('under %s no table or total tells one hidden author from four', async (method) => {
  const [one, four] = await Promise.all([1, 4].map((few) => runOf({ seeds: seedTable(homesWith(few)) }, { method })));
  for (const request of [
    { by: 'region' },
    { by: 'county' },
    { by: 'place' },
    { within: 'US-IA' },
    { by: 'county', within: '19133' },
  ]) {
    const table = await one.table(request);
    expect(table).toEqual(await four.table(request));
    expect(describeTotals(table)).toContain('any in groups of under 5');
  }
  const [[everywhere], [within]] = [
    (await one.table({ by: 'county' })).rows,
    (await one.table({ within: 'Iowa' })).rows,
  ];
  expect(within).toMatchObject(everywhere);
});

test("a state's mean less its shown county's does not give the hidden author's value", async () => {
  const homes = homesWith(1);
  const run = await runOf({ seeds: seedTable(homes) });
  for (const one of ['m0', 'p0']) {
    const values = homes.map(({ userId }) => ({ user_id: userId, value: Number(userId === one) }));
    const [[iowa], [polk]] = await Promise.all(
      ['region', 'county'].map(async (by) => (await run.table({ by, values })).rows),
    );
    expect((21 * iowa.mean - 20 * polk.mean).toFixed(0)).toMatch(/^-?0$/);
  }
});

test('at every level, a whole less its shown parts is nobody, the fixed size or a large group', () => {
  const sizes = fc.array(fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
  });
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const cellOf = (area, authors) => ({
    area,
    authors,
    low: authors,
    high: authors,
    posts: 0,
    state: authors < 5 ? 'suppressed' : 'shown',
  });
  const property = fc.property(sizes, (countries) => {
    const cells = countries.flatMap((regions, at) => {
      const parent = { key: `${at}` };
      return [
        cellOf(parent, sum(regions)),
        ...regions.map((size, own) => cellOf({ key: `${at}.${own}`, parent }, size)),
      ];
    });
    const world = { authors: sum(countries.flat()), posts: 0, state: 'shown' };
    const safe = protect(cells, world, { minSize: 5, standIn: 2.5 });
    for (const whole of [world, ...cells]) {
      const published = safe.get(whole.area) ?? world;
      const parts = cells.filter(({ area }) => area.parent === whole.area && safe.get(area).state === 'shown');
      if (published.state !== 'shown') expect(parts).toEqual([]);
      if (parts.length === 0) continue;
      const rest = whole.authors - sum(parts.map(({ authors }) => authors));
      const seen = published.authors - sum(parts.map(({ area }) => safe.get(area).authors));
      if (rest < 5) expect(seen).toBe(rest === 0 ? 0 : 2.5);
      for (const { area, authors } of parts) {
        const { low, high } = safe.get(area);
        expect(low <= authors && authors <= high).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
