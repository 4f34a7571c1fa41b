import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAreaTree, seatOf } from '../../shared/places/area-tree.ts';
import { zoneCoded } from '../../shared/places/zone-codes.ts';
import { folderWith } from '../support/command.ts';
import { homesAt, runOf, seedTable } from './support.ts';

/** 25 counties of Iowa, with 60 authors each whose homes are known. Polk is the first. */
const CODES = ['19153', ...Array.from({ length: 24 }, (_, at) => `${19001 + 2 * at}`)];
const homes = CODES.flatMap((code) => {
  const { lat, lon } = seatOf(loadAreaTree().zoneNodes[zoneCoded(code)]);
  return homesAt(`${code}-`, 60, lat, lon).map((home, at) => ({ ...home, code, at }));
});
const run = await runOf({ seeds: seedTable(homes) });
const fileOf = (header, lines) => join(folderWith({ file: [header, ...lines].join('\n') }), 'file');

const WEEKS = ['2024-01-08', '2024-01-15'];
const isIll = ({ code, at }, week) => at < (code === CODES[3] && week === WEEKS[1] ? 18 : 3);
const weekly = WEEKS.flatMap((week) =>
  homes.map((home) => ({ user_id: home.userId, value: isIll(home, week), created_at: week })),
);

test('an outbreak stands out from the other counties and from the week before, and nothing else does', async () => {
  const { rows, overall, totals, notes, columns } = await run.table({ by: 'county', values: weekly, per: 'week' });
  const [outbreak, ...others] = rows.toSorted((a, b) => b.mean - a.mean);
  expect(outbreak).toMatchObject({ county_code: CODES[3], period: WEEKS[1], direct: 0.3 });
  expect(outbreak.mean).toBeGreaterThan(0.26);
  expect(Math.min(outbreak.change_low, outbreak.excess_low)).toBeGreaterThan(0.1);
  expect(outbreak.excess).toBeCloseTo(outbreak.mean - 0.05, 2);
  for (const row of others) {
    expect(row.mean).toBeCloseTo(0.05, 2);
    expect([row.excess_low < 0 && row.excess_high > 0, row.change === null]).toEqual([true, row.period === WEEKS[0]]);
  }
  expect(overall).toMatchObject([{ authors: 1500, mean: 0.05 }, { mean: expect.closeTo(90 / 1500, 2) }]);
  expect([totals.matched, notes.join()]).toEqual([90, expect.not.stringContaining('too few')]);
  expect(columns).not.toContain('per_100k');
  expect((await run.table({ by: 'county', values: weekly, perCapita: true })).columns).toContain('per_100k');
});

test('a map that rests on a few matches says so', async () => {
  const values = homes.map(({ userId }, at) => ({ user_id: userId, value: at % 90 === 0 }));
  expect((await run.table({ by: 'county', values })).notes.join()).toMatch(
    /about 15 authors matched.*too few for a map/,
  );
});

test('survey weights weigh the mean and widen its interval, and a column that is not read is named', async () => {
  const lines = (weightOf) => homes.map(({ userId, at }) => `${userId},2024-01-09,${at % 2},${weightOf(at % 2)},x`);
  const [even, skewed] = await Promise.all(
    [() => 7, (value) => (value ? 9 : 1)].map((weightOf) =>
      run.table({ by: 'region', values: fileOf('user_id,date,value,weight,wave', lines(weightOf)) }),
    ),
  );
  expect(skewed.rows).toMatchObject([{ authors: 1500, mean: 0.9, direct: 0.9 }]);
  expect(skewed.notes.join()).toContain('not read: "date", "wave"');
  // Kish: these weights leave 1500 · 25 / 41 authors.
  const widths = [even, skewed].map(({ rows: [row] }) => (row.mean_high - row.mean_low) / (2 * 1.96));
  expect(widths).toEqual(
    [Math.sqrt(0.25 / 1500), Math.sqrt((0.09 * 41) / 25 / 1500)].map((error) => expect.closeTo(error, 3)),
  );
  await expect(run.table({ values: fileOf('user_id,value,weight', ['a,1,-2']) })).rejects.toThrow(
    'line 2: expected a weight',
  );
});

test("weighting by residents gives a state the mean of its counties' people", async () => {
  const values = homes.map(({ userId, code }) => ({ user_id: userId, value: code === CODES[0] ? 10 : 0 }));
  const population = Object.fromEntries(CODES.map((code, at) => [code, at === 0 ? 2400 : 100]));
  const meanBy = async (request) => (await run.table({ by: 'region', values, ...request })).rows[0].mean;
  expect(await meanBy({})).toBeCloseTo(10 / 25, 2);
  expect(await meanBy({ weightBy: 'residents', population })).toBeCloseTo(5, 1);
  // Polk has 15.5% of Iowa, and the counties with no author take a mean of up to 0.4.
  expect(await meanBy({ weightBy: 'residents' })).toSatisfy((mean) => mean > 1.5 && mean < 1.9);
  await expect(meanBy({ by: 'place', weightBy: 'residents' })).rejects.toThrow('needs areas with parts');
});

test('days are those of the time zone, a date without a clock stays as it is, and both bounds are inside', async () => {
  const times = ['2024-03-10T05:30:00Z', '2024-03-11T05:30:00Z', '2024-03-13', '15/03/2024'];
  const values = fileOf(
    'user_id,value,created_at',
    times.flatMap((time) => homes.slice(0, 10).map(({ userId }) => `${userId},1,${time}`)),
  );
  const daysOf = async (request) =>
    (await run.table({ values, per: 'day', ...request })).rows.map(({ period }) => +period.slice(8));
  expect(await daysOf({})).toEqual([10, 11, 13, 15]);
  // Chicago's clocks went forward between the first two.
  expect(await daysOf({ timeZone: 'America/Chicago' })).toEqual([9, 11, 13, 15]);
  expect(await daysOf({ since: '2024-03-11', until: '2024-03-13' })).toEqual([11, 13]);
  for (const [request, message] of [
    [{ timeZone: 'Chicago' }, 'such as America/Chicago'],
    [{ since: '3/11/2024' }, 'such as 2024-01-15'],
    [{ since: '2025-01-01' }, 'No value lies between'],
    [{ values: fileOf('user_id,value', ['a,1']) }, 'no column created_at'],
    [{ values: undefined }, 'are for a rate'],
  ])
    await expect(daysOf(request)).rejects.toThrow(message);
});

test('a table with too many rows for its format is refused before it is made', async () => {
  const values = Array.from({ length: 100 }, (_, day) => ({
    user_id: homes[0].userId,
    value: 1,
    created_at: new Date(day * 864e5),
  }));
  await expect(run.table({ by: 'county', within: 'US', values, per: 'day', format: 'geojson' })).rejects.toThrow(
    'past the limit of 200,000',
  );
});
