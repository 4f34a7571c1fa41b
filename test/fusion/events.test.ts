import { describe, expect, test } from 'vitest';
import { NameOdds, NO_NAMES } from '../../shared/fusion/evidence/name-odds.ts';
import { NameReader } from '../../shared/fusion/evidence/place-names.ts';
import { errorModelOf } from '../../shared/fusion/evidence/report-kinds.ts';
import { NameSettler } from '../../shared/fusion/evidence/settle-names.ts';
import { learnNames } from '../../shared/fusion/fit/names.ts';
import { fitAreaPrior, toAreaCounts } from '../../shared/fusion/prior/area-prior.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { countNamedAreas, findTopic } from '../../shared/places/topic.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { draw } from '../counts/support.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines } from '../support/prepared.ts';

// Talking about a place is not living there. bench/studies makes the same checks on real collections.

const world = generateWorld({
  users: 2500,
  country: 'AU',
  seedShare: 0,
  profileShare: 0.15,
  posts: 1.5,
  eventShare: 0.7,
});
const posts = jsonLines(world.posts.map(({ userId, text }) => ({ user_id: userId, text })));
const isLocal = ({ lat, lon }) => localityAt(lat, lon).region === 'New South Wales';
const namedThere = (rows) => world.truth.filter(({ userId }) => rows.get(userId)?.region === 'New South Wales');

describe('in a world where everyone talks about Sydney', () => {
  test('those who are named there live there about as often as the run says, and it says what it is about', async () => {
    const { rows, record, text } = await inferInMemory({ posts, profiles: world.files['profiles.tsv'] });
    const named = namedThere(rows);
    expect(named.length).toBeGreaterThan(100);
    expect(named.length).toBeLessThan(world.truth.filter(isLocal).length);
    const said = mean(named.map(({ userId }) => +rows.get(userId).p_region));
    expect(said - mean(named.map((home) => Number(isLocal(home))))).toBeLessThan(0.1);
    expect(record.topic.place).toBe('Sydney, New South Wales, Australia');
    for (const page of [record.warnings.join(), text('methods.md'), text('report.html')])
      expect(page).toContain('about one place');
  });

  test('with text alone, nobody is named there', async () => {
    expect(namedThere((await inferInMemory({ posts })).rows)).toEqual([]);
  });
});

test('posts that name many places alike have no topic', () => {
  const towns = ['Chicago', 'Houston', 'Seattle', 'Denver', 'Boston', 'Atlanta', 'Miami', 'Detroit'];
  const textsOf = (nameAt) =>
    Array.from({ length: 800 }, (_, at) => (at % 10 ? 'good morning' : `back in ${nameAt(at / 10)}`));
  expect(findTopic([countNamedAreas(textsOf((at) => towns[at % 8]))], 0, 1)).toBeUndefined();
  expect(findTopic([countNamedAreas(textsOf((at) => towns[at % 2 ? 1 : at % 8]))], 0, 1).place).toMatch(/^Houston/);
});

test("each name's odds are learnt from those who use it", () => {
  const [reader, prior] = [new NameReader(), fitAreaPrior(toAreaCounts(new Map()))];
  const planted = { Houston: 0.05, Omaha: 3 };
  const names = reader
    .read(
      [],
      Object.keys(planted).map((town) => `back in ${town}`),
      true,
    )
    .map(({ name }) => reader.names[name]);
  // A twentieth of users live at each place, so a label is 20 times as likely there and impossible elsewhere.
  const trials = Object.values(planted).flatMap((odds, at) =>
    Array.from({ length: 2000 }, (_, user) => ({
      name: names[at],
      wordingOdds: 1,
      ratio: draw(`${at} ${user}`) < (odds + 0.05) / (1 + odds) ? 20 : 0,
    })),
  );
  const learnt = new NameOdds(
    learnNames({ ...NO_NAMES, names: names.map(({ key }) => [key, 2000, 0]) }, prior, trials),
    prior,
  );
  for (const [at, odds] of Object.values(planted).entries())
    expect(Math.abs(Math.log(learnt.factorOf(names[at]) / odds))).toBeLessThan(0.3);
});

describe('one afternoon at a shelter', () => {
  const [houston, dallas] = ['29.76,-95.37', '32.78,-96.8'];
  const at = (id, place, day, hour) => `${id},${place},2024-03-${day}T${hour}:00:00Z,hello`;
  const shelter = (id) => [16, 17, 18, 19, 20, 21].map((hour) => at(id, dallas, 15, hour));
  const inputs = {
    posts: csv('user_id,lat,lon,created_at,text', [
      ...['tagged', 'profiled', 'silent'].flatMap(shelter),
      ...[10, 11, 20, 21].map((day) => at('tagged', houston, day, 18)),
      ...[10, 10, 12, 14, 16].map((day, post) => at('resident', dallas, day, 15 + post)),
    ]),
    profiles: csv('user_id,location,description', ['profiled,"Houston, TX",Living in Houston']),
  };

  test('makes no home under fusion, and is outweighed by other days', async () => {
    const { rows } = await inferInMemory(inputs);
    expect(rows.get('tagged')).toMatchObject({ county: 'Harris', source: 'own-places' });
    expect(rows.get('profiled').county).not.toBe('Dallas');
    expect(rows.get('silent')).toMatchObject({ county: 'Dallas', source: 'own-places' });
    expect(+rows.get('silent').p_county).toBeLessThan(0.9);
    expect(rows.get('resident')).toMatchObject({ county: 'Dallas', source: 'gps' });
  });

  test("still makes one by Jurgens' rule", async () => {
    const { rows } = await inferInMemory(inputs, { method: 'median' });
    expect(rows.get('tagged')).toMatchObject({ county: 'Dallas', source: 'gps' });
  });
});

test('a place that few posts name is a topic only without seeds or timelines', () => {
  const named = [countNamedAreas(Array.from({ length: 2000 }, (_, at) => (at % 100 ? 'hello' : 'back in Houston')))];
  expect(findTopic(named, 0, 1).place).toMatch(/^Houston/);
  expect(findTopic(named, 100, 1)).toBeUndefined();
  expect(findTopic(named, 0, 40)).toBeUndefined();
});

test("the topic's places count once, and for no more than their share of the posts allows", () => {
  const { area: topic } = findTopic([countNamedAreas(Array(20).fill('floods in Houston'))], 0, 1);
  const [reader, prior] = [new NameReader(), fitAreaPrior(toAreaCounts(new Map([[topic, 10]])))];
  const uses = reader.read([], ['Floods in Houston, TX and in Galveston, TX', 'and in Boston, MA'], true);
  const names = { ...NO_NAMES, weights: [5, 0, 0, 0, 0], topic, topicPostShare: 0.999 };
  const settler = new NameSettler(prior, { errorModel: errorModelOf(), names, destinations: [] });
  const odds = settler.settle([], uses, reader.names).map(({ strength }) => strength);
  expect([uses.length, odds.length]).toEqual([3, 2]);
  // The likelihood 1 + odds / m inside, against its mean 1 + odds, is then 1 / q.
  const least = Math.min(...odds);
  expect((1 + least / prior.shares[topic]) / (1 + least)).toBeCloseTo(1 / 0.999, 5);
});
