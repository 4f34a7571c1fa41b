import { expect, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { aggregate } from '../../shared/output/aggregate.ts';
import { folderWith, whereabouts } from '../support/command.ts';

const author = (fields) => ({ lat: 1, radius_km: 10, posts: 2, author: 1, feed: 0, area: 'a', ...fields });
async function* batchOf(...rows) {
  yield rows;
}

test('only people who wrote are counted, each once, and all others are accounted for', async () => {
  const others = [{ feed: 1 }, { author: 0 }, { alias: 1 }, { lat: null }, { area: null }, { area: 'tiny' }];
  const unsure = [{ radius_km: 51 }, { radius_km: null }];
  const rows = [{}, { source: 'prior' }, ...others, ...unsure].map(author);
  expect(await aggregate(batchOf(...rows), { by: 'area', minSize: 2, maxRadius: 50 })).toEqual({
    groups: [{ names: ['a'], authors: 2, posts: 4 }],
    leftOut: { unlocated: 1, unsure: 2, outside: 1, inSmallGroups: 1 },
    byPrior: 1,
  });
});

test('the command keeps namesakes apart, hides small groups and honours an erasure', async () => {
  const homes = (name, count, point) => Array.from({ length: count }, (_, at) => `${name}${at},${point}`);
  const seeds = [...homes('il', 6, '39.8,-89.64'), ...homes('mo', 5, '37.21,-93.29'), ...homes('fr', 4, '48.85,2.35')];
  const folder = folderWith({ 'seeds.csv': ['user_id,lat,lon', ...seeds].join('\n') });
  whereabouts(folder, 'infer', '--seeds', 'seeds.csv', '--method', 'median', '--out', 'run');
  const byPlace = () => whereabouts(folder, 'aggregate', 'run', '--by', 'place');
  const [header, illinois, missouri] = [
    'place,region,country,authors,posts\n',
    'Springfield,Illinois,United States,6,0\n',
    'Springfield,Missouri,United States,5,0\n',
  ];
  expect(byPlace()).toMatchObject({
    stdout: header + illinois + missouri,
    stderr: expect.stringContaining('4 in groups of under 5'),
  });

  const run = await openRun(`${folder}/run`);
  await run.erase('mo0');
  await run.close();
  expect(byPlace().stdout).toBe(header + illinois);
  const byArea = whereabouts(folder, 'aggregate', 'run', '--by', 'area');
  expect([byArea.status, byArea.stderr]).toEqual([1, expect.stringContaining('--areas')]);
});
