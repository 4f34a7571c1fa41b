import fc from 'fast-check';
import { expect, test } from 'vitest';
import { roundBounds, roundCount } from '../../shared/counts/table/rounding.ts';
import { homesAt, runOf, seedTable } from './support.ts';

const REQUESTS = [{ by: 'region' }, { by: 'county' }, { by: 'place' }, { by: 'metro' }, { within: 'US-IA' }];
const OMAHA = homesAt('o', 9, 41.26, -96);
const desMoines = (authors) => homesAt('p', authors, 41.59, -93.62);

async function allThatIsShown(homes, method) {
  const run = await runOf({ seeds: seedTable(homes) }, { method });
  const { rankings, choropleth } = JSON.parse(/id="data">(.*)<\/script>/.exec(run.text('report.html'))[1]);
  return { rankings, map: choropleth?.table, tables: await Promise.all(REQUESTS.map((request) => run.table(request))) };
}

test.each(['fusion', 'median'])('under %s nothing shows whether one author lives apart, or where', async (method) => {
  const together = await allThatIsShown([...desMoines(21), ...OMAHA], method);
  // In another county, and in another town of the same county.
  for (const spot of [
    [42.03, -96.09],
    [41.73, -93.6],
  ])
    expect(await allThatIsShown([...desMoines(20), ...homesAt('m', 1, ...spot), ...OMAHA], method)).toEqual(together);
});

test('the plain mean does not spell out how many authors it is of', async () => {
  const directOf = async (authors, minSize) => {
    const homes = desMoines(authors);
    const values = homes.map(({ userId }, at) => ({ user_id: userId, value: at === 0 }));
    return (await (await runOf({ seeds: seedTable(homes) })).table({ by: 'county', values, minSize })).rows[0].direct;
  };
  expect([await directOf(20, 5), await directOf(21, 5), await directOf(21, 1)]).toEqual([0.05, 0.05, 0.04762]);
});

test('a count is the nearest multiple, and its bounds hold it and are the same for all exact counts that round alike', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 12 }), fc.nat(200), fc.nat(200), (size, first, second) => {
      const shown = [size + first, size + second].map((count) => {
        const [rounded, [low, high]] = [roundCount(count, size), roundBounds(count, [count, count], 1e6, size)];
        expect([rounded % size, low % size, high % size]).toEqual([0, 0, 0]);
        expect(Math.abs(rounded - count) <= size / 2 && low <= count && count <= high).toBe(true);
        return [rounded, low, high];
      });
      if (shown[0][0] === shown[1][0]) expect(shown[0]).toEqual(shown[1]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
