import { expect, test } from 'vitest';
import { Author } from '../../shared/counts/tally/author.ts';
import { Tally } from '../../shared/counts/tally/tally.ts';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { misplacedShare } from '../../shared/evaluate/metrics/misplaced.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { SOURCE, USER } from '../../shared/run/shards.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';
import { countBy, everyone, runOf } from './support.ts';

const dataOf = (page) => JSON.parse(/id="data">(.*)<\/script>/.exec(page)[1]);
const rankingOf = (run, level) => dataOf(run.text('report.html')).rankings.find((list) => list.level === level).entries;

const world = generateWorld({ users: 1500, country: 'US', posts: 0, seedShare: 0.2 });
const inputs = { edges: world.files['edges.tsv'], seeds: world.files['seeds.tsv'] };
const run = await runOf(inputs);

test('only people who wrote are counted, each once, and all others are accounted for', () => {
  const tally = new Tally(50);
  const usual = { flags: USER.author, source: SOURCE.ties, radiusKm: 10, posts: 2, district: 0 };
  const others = [{ flags: USER.author | USER.feed }, { flags: 0 }, { flags: USER.author | USER.alias }];
  const unsure = [{ radiusKm: 51 }, { radiusKm: Number.NaN }];
  for (const fields of [{}, { source: SOURCE.prior }, ...others, { source: -1 }, ...unsure])
    tally.add(Object.assign(new Author(), usual, fields));
  expect(tally.homes()).toMatchObject([{ district: 0, authors: 2, posts: 4 }]);
  expect(tally.others).toMatchObject({ unlocated: 1, unsure: 2, byPrior: 1 });
});

test("the report's rankings and its map are the tables of aggregate", async () => {
  const { rows } = await run.table({ by: 'region' });
  expect(rankingOf(run, 'regions').map(([name, authors]) => [name.split(',')[0], authors])).toEqual(
    rows.slice(0, 10).map(({ region, authors }) => [region, Math.round(authors)]),
  );
  const places = (await run.table({ by: 'place' })).rows.slice(0, 10);
  expect(rankingOf(run, 'places').map(([name, ...figures]) => [name.split(',')[0], ...figures])).toEqual(
    places.map((row) => [row.place, row.authors, row.authors_low, row.authors_high]),
  );
  const { table, shapes } = dataOf(run.text('report.html')).choropleth;
  expect(table.rows).toEqual((await run.table({ within: 'US' })).rows);
  expect(shapes).toHaveLength(table.rows.length);
});

test('methods.md has the flow of users and what was validated, or says that only agreement was', async () => {
  const text = run.text('methods.md');
  expect(text).toContain(`${world.seeds.length} given by the researchers`);
  expect(text).toContain('| Accounts in the input | 1,500 |');
  expect(text).toMatch(/A region was named for \d+% of \d+ held-out seeds; it was right for \d+%/);
  const { files } = generateWorld({ users: 600, country: 'US', posts: 0, seedShare: 0, profileShare: 0.5 });
  const unseeded = (await runOf({ edges: files['edges.tsv'], profiles: files['profiles.tsv'] })).text('methods.md');
  expect(unseeded).toMatch(/No home was known.*by agreement.*no figure for its accuracy/s);
});

test('methods.md describes the model of counts only where a sample was used, and lists just what it cites', async () => {
  const cited = (text) => [
    ...text.split('## References')[0].matchAll(/([A-Z]\w+)(?: and \w+| et al\.)? \(?(\d{4})\)/g),
  ];
  const listed = (text) => [...text.matchAll(/^- (\w+) .*?\((\d{4})\)\./gm)];
  const works = (matches) => [...new Set(matches.map(([, name, year]) => `${name} ${year}`))].sort();
  const fewSeeds = world.files['seeds.tsv'].toString().split('\n').slice(0, 11).join('\n');
  const always = ['Carroll 2006', 'Jurgens 2013', 'Ryoo 2014'];
  for (const [own, expected] of [
    [run, [...always, 'Angelopoulos 2023', 'Fay 1979', 'Good 1953', 'Lipton 2018'].sort()],
    [await runOf({ ...inputs, seeds: fewSeeds }), always],
    [await runOf(inputs, { method: 'median' }), ['Jurgens 2013']],
  ]) {
    const text = own.text('methods.md');
    expect([works(cited(text)), works(listed(text))]).toEqual([expected, expected]);
    expect(text).toContain('rounded to the nearest multiple of 5');
  }
});

test('a run that rests on the prior says so, and its methods.md adds up', async () => {
  const rows = Array.from({ length: 30 }, (_, at) => `u${at},good morning,en,${at < 3 ? '"Omaha, NE"' : ''}\n`);
  const thin = await runOf({ posts: `user_id,text,lang,location\n${rows.join('')}quiet,hm,,\n` });
  const { warnings, locatedBySource } = JSON.parse(thin.text('run.json'));
  expect(locatedBySource.prior).toBeGreaterThanOrEqual(27);
  expect(warnings.join()).toContain(`${locatedBySource.prior} gave no telling evidence`);
  const text = thin.text('methods.md');
  expect(text).toContain(`${locatedBySource.prior} of the accounts rest on no telling evidence`);
  expect(text).toContain(
    `| Less those with no telling evidence | ${locatedBySource.prior} |\n| Authors in the counts | 3 |`,
  );
  const values = rows.map((_, at) => ({ user_id: `u${at}`, value: Number(at >= 3) }));
  for (const request of [{}, { values }]) {
    const { rows: countries, totals } = await thin.table({ minSize: 1, ...request });
    expect(countries).toMatchObject([{ country_code: 'US', ...('values' in request && { mean: 0 }) }]);
    expect(totals).toMatchObject({ shown: 3, by_prior: 0, unplaced: expect.toSatisfy((authors) => authors >= 27) });
  }
  expect(rankingOf(thin, 'countries')).toEqual([]);
  expect(JSON.parse(run.text('run.json')).warnings.join()).not.toContain('telling');
});

test('evaluate finds the misplacement that aggregate shows against the truth', async () => {
  const driver = await createMemoryDriver({ ...inputs, truth: world.files['truth.tsv'] });
  const { misplacement } = await evaluateJob(driver, { methods: ['fusion'] });
  const located = everyone(world).filter(({ userId }) => run.rows.get(userId).lat);
  const seeds = new Set(world.seeds.map(({ userId }) => userId));
  const [truth, alone] = [located, located.filter(({ userId }) => seeds.has(userId))].map((homes) =>
    countBy(homes, ({ region }) => region),
  );
  const { rows } = await run.table({ by: 'region', minSize: 1 });
  const found = misplacement.find(({ by }) => by === 'region');
  expect(found.seeds_alone).toBeCloseTo(misplacedShare(alone, truth), 2);
  expect(found.misplaced).toBeCloseTo(
    misplacedShare(new Map(rows.map((row) => [row.region, row.authors])), truth),
    1.7,
  );
});
