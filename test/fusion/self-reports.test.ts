import { expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { folderOf } from '../stored/support.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines } from '../support/prepared.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const postsOf = (texts) => jsonLines(Object.entries(texts).map(([user_id, text]) => ({ user_id, text })));
const placeOf = ({ place, region }) => `${place}, ${region}`;

test.each([
  ['I live in Little Rock, Arkansas', 'Arkansas'],
  ['Vivo en Guadalajara, Jalisco, desde niña', 'Jalisco'],
  ['Moro em Curitiba e adoro', 'Paraná'],
  ['저는 부산에 살아요', 'Busan'],
  ['札幌に住んでいます', 'Hokkaido'],
])('"%s" places its author with no seed', async (text, region) => {
  const { rows } = await inferInMemory({ posts: postsOf({ a: text }) });
  expect(rows.get('a')).toMatchObject({ source: 'words', region: expect.stringContaining(region) });
  expect(+rows.get('a').p_region).toBeLessThan(0.9);
});

test('a bio places its owner, and a team, a namesake or a verb does not', async () => {
  const bios = {
    nurse: 'Nurse in Tulsa, OK',
    pin: '📍 Boise',
    fan: 'Dallas Cowboys fan',
    stan: 'Paris Hilton stan',
    reader: 'I love reading',
  };
  const { rows } = await inferInMemory({
    profiles: csv(
      'user_id,description',
      Object.entries(bios).map(([id, bio]) => `${id},"${bio}"`),
    ),
  });
  expect(Object.keys(bios).map((id) => rows.get(id).region)).toEqual(['Oklahoma', 'Idaho', '', '', '']);
  expect(rows.get('nurse').source).toBe('own-profile');
});

test('a location that names only the state does not weaken a bio that names a town in it', async () => {
  const bio = 'Nurse living in Cedar Rapids';
  const { rows } = await inferInMemory({
    profiles: csv('user_id,location,description', [`a,Iowa,${bio}`, `b,,${bio}`]),
  });
  expect(placeOf(rows.get('a'))).toBe('Cedar Rapids, Iowa');
  expect(+rows.get('a').p_region).toBeGreaterThanOrEqual(+rows.get('b').p_region);
});

test.each([
  ['Chicago, IL', 'Peoria, IL', 'Illinois'],
  ['Boston, MA', 'Worcester, MA', 'Massachusetts'],
])('among users of %s and %s, a bare Springfield is in %s', async (first, second, region) => {
  const others = times(40, (i) => `u${i},"${i % 2 ? first : second}"`);
  const { rows } = await inferInMemory({ profiles: csv('user_id,location', [...others, 'a,Springfield']) });
  expect(rows.get('a').region).toBe(region);
});

test('an input with nothing to go on gets one message, and no map of the prior', async () => {
  const posts = jsonLines(times(50, (i) => ({ user_id: `u${i}`, text: 'good morning to you all', lang: 'en' })));
  await expect(inferInMemory({ posts })).rejects.toThrow(/^No seeds .* nothing else to go on/);
});

test("the papers' methods need seeds, and say what to use", async () => {
  const inputs = { profiles: csv('user_id,location', ['a,"Tulsa, OK"']), edges: 'source,target\na,b' };
  await expect(inferInMemory(inputs, { method: 'median' })).rejects.toThrow(/No seeds.*fusion/s);
});

const TOWNS = [
  ['Tulsa, OK', 'turnpike'],
  ['Boise, ID', 'greenbelt'],
  ['Savannah, GA', 'marsh'],
];
const speakers = {
  profiles: csv(
    'user_id,location',
    times(240, (i) => `u${i},"${TOWNS[i % 3][0]}"`),
  ),
  posts: postsOf(
    Object.fromEntries([
      ...times(240, (i) => [`u${i}`, `out by the ${TOWNS[i % 3][1]} today`]),
      ['quiet', 'by the marsh'],
    ]),
  ),
};

test('local words are learnt from profiles, and place a user who has none', async () => {
  const { rows, record, driver } = await inferInMemory(speakers);
  expect(placeOf(rows.get('quiet'))).toBe('Savannah, Georgia');
  expect(record.calibration).toMatchObject({ seeds: 0, byAgreement: 240 });
  const run = await openRun(folderOf(driver.store.results));
  onTestFinished(run.close);
  for (const person of [
    { text: 'I live in Little Rock, Arkansas' },
    { location: 'Little Rock' },
    { bio: 'Nurse in Little Rock, AR' },
  ]) {
    expect((await run.locate(person)).estimate.region).toBe('Arkansas');
  }
});

test('evaluate measures agreement where there are no seeds, and sees when there is none', async () => {
  const agreementOf = async (inputs) => {
    const driver = await createMemoryDriver(inputs);
    return (await evaluateJob(driver, { methods: ['fusion'], folds: 2 })).agreement;
  };
  const shuffled = csv(
    'user_id,location',
    times(240, (i) => `u${i},"${TOWNS[Math.floor(i / 80)][0]}"`),
  );
  const [real, none] = [await agreementOf(speakers), await agreementOf({ ...speakers, profiles: shuffled })];
  expect(real).toMatchObject([{ group: 'profile', users: 240, within_161_km: 1 }]);
  expect(none[0].within_161_km).toBeLessThan(0.5);
});
