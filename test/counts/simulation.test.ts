import { describe, expect, test } from 'vitest';
import { hashFraction, mixHashes } from '../../shared/bytes/hash.ts';
import { Design } from '../../shared/counts/model/design.ts';
import { Terms } from '../../shared/counts/model/terms.ts';
import { TableAreas } from '../../shared/counts/table/areas.ts';
import { tabulate } from '../../shared/counts/table/table.ts';
import { Author } from '../../shared/counts/tally/author.ts';
import { GAZETTEER } from '../../shared/counts/tally/geography.ts';
import { Tally } from '../../shared/counts/tally/tally.ts';
import { misplacedShare } from '../../shared/evaluate/metrics/misplaced.ts';
import { loadAreaTree } from '../../shared/places/area-tree.ts';
import { placeName } from '../../shared/places/towns.ts';
import { zoneCoded } from '../../shared/places/zone-codes.ts';
import { zoneOf } from '../../shared/places/zones.ts';
import { SOURCE, USER } from '../../shared/run/shards.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { sumOf } from '../../shared/stats/sums.ts';
import { countBy } from './support.ts';

// Many small studies are drawn from the model's own story, with no pipeline, and the tables are held against the truth.

const tree = loadAreaTree();
const US = tree.zoneNodes[zoneCoded('US')];
const STATES = GAZETTEER.childrenOf(US)
  .sort((a, b) => tree.people[b] - tree.people[a])
  .slice(0, 20);
const nameOf = (state) => zoneOf(tree.zones[STATES[state]]).region;
const DRAWS = 25;

function randomFrom(seed) {
  let calls = 0;
  return () => hashFraction(mixHashes(seed, calls++));
}

/**
 * A state's share is its people times an exponential error. A guess of 70% is right `rightShare` of the time, and else
 * is for the next state where `isSkewed`, or for any. `rateOf` gives each state's chance of a 1.
 */
function simulate(seed, { users = 3000, seedShareOf = () => 0.06, rightShare = 0.7, isSkewed = false, rateOf }) {
  const random = randomFrom(seed);
  const sizes = STATES.map((state) => tree.people[state] * (0.2 - Math.log(random())));
  const pick = () => {
    let [left, state] = [random() * sumOf(sizes, (size) => size), 0];
    for (; left >= sizes[state]; state++) left -= sizes[state];
    return state;
  };
  const areas = new TableAreas({ by: 'region' }, { areaNames: [], placeName, zoneOf });
  const cohort = { tally: new Tally(), heldOut: [], ...(rateOf && { design: new Design(new Terms(areas, false)) }) };
  const people = Array.from({ length: users }, (_, at) => {
    const state = pick();
    const guess = random() < rightShare ? state : isSkewed ? (state + 1) % STATES.length : pick();
    const [isSeed, value] = [random() < seedShareOf(state), Number(random() < (rateOf?.(state) ?? 0))];
    const posterior = { areas: [US, STATES[guess]], percents: [100, 70], unseeded: 0, source: SOURCE.ties };
    const author = Object.assign(new Author(), { flags: USER.author, source: isSeed ? SOURCE.given : SOURCE.ties });
    if (isSeed) {
      author.zone = tree.zones[STATES[state]];
      cohort.heldOut.push({ ...posterior, key: `${at}`, home: STATES[state], radiusKm: 100, value });
    } else {
      author.hasPosterior = true;
      for (const [entry, area] of posterior.areas.entries()) author.list(area, posterior.percents[entry]);
    }
    cohort.tally.add(author);
    cohort.design?.add(author, value, 1);
    return { region: nameOf(state), isSeed };
  });
  const { rows } = tabulate({ areas, minSize: 1, isEstimate: true, hasText: false }, cohort).table;
  const [truth, seeds] = [people, people.filter(({ isSeed }) => isSeed)].map((some) =>
    countBy(some, ({ region }) => region),
  );
  const large = STATES.flatMap((_, state) =>
    rows.filter(({ region, authors }) => region === nameOf(state) && authors >= 50).map((row) => ({ ...row, state })),
  );
  return { rows, large, truth, seeds };
}

const drawAll = (design) => Array.from({ length: DRAWS }, (_, draw) => simulate(draw + 1, design));

describe.each([
  ['honest posteriors', {}, 0.85],
  ['posteriors that say nothing', { rightShare: 0 }, 1.05],
  ['posteriors that lean one way', { rightShare: 0.6, isSkewed: true }, 1],
  ['lopsided seeds', { seedShareOf: (state) => (state === 1 ? 0.25 : 0.06) }, 0.55],
])('counts with %s', (_, design, mostRatio) => {
  const studies = drawAll(design);

  test(`misplace under ${mostRatio} times as many as the seeds alone`, () => {
    const ours = studies.map(({ rows, truth }) =>
      misplacedShare(new Map(rows.map((row) => [row.region, row.authors])), truth),
    );
    expect(mean(ours) / mean(studies.map(({ seeds, truth }) => misplacedShare(seeds, truth)))).toBeLessThan(mostRatio);
  });

  test('have intervals that hold about 95% of the time, and never pass the number of authors', () => {
    const held = studies.flatMap(({ large, truth }) =>
      large.map((row) => Number(row.authors_low <= truth.get(row.region) && truth.get(row.region) <= row.authors_high)),
    );
    expect(mean(held)).toSatisfy((share) => share > 0.9 && share < 0.99);
    for (const { rows } of studies) for (const row of rows) expect(row.authors_high).toBeLessThanOrEqual(3000);
  });
});

describe('rates', () => {
  const rateOf = (state) => (state % 2 === 0 ? 0.15 : 0.55);
  const errorsOf = (design) =>
    drawAll({ ...design, rateOf }).flatMap(({ large }) =>
      large.map((row) => ({
        blur: ((row.mean - rateOf(row.state)) * Math.sign(0.35 - rateOf(row.state))) / 0.2,
        plainBlur: ((row.direct - rateOf(row.state)) * Math.sign(0.35 - rateOf(row.state))) / 0.2,
        holds: Number(row.mean_low <= rateOf(row.state) && rateOf(row.state) <= row.mean_high),
      })),
    );
  const meanOf = (errors, figure) => mean(errors.map((error) => error[figure]));

  test('undo the blur of misplaced authors, and their intervals hold', () => {
    const errors = errorsOf({});
    expect(meanOf(errors, 'plainBlur')).toBeGreaterThan(0.22);
    expect(Math.abs(meanOf(errors, 'blur'))).toBeLessThan(0.1);
    expect(meanOf(errors, 'holds')).toSatisfy((share) => share > 0.92 && share < 0.995);
  });

  test('are corrected by the seeds where the posteriors share an error, and say that they are less sure', () => {
    const errors = errorsOf({ users: 8000, seedShareOf: () => 0.3, isSkewed: true });
    expect(meanOf(errors, 'blur')).toBeLessThan(0.3);
    expect(meanOf(errors, 'holds')).toBeGreaterThan(0.75);
  });

  test('seldom differ where none does', () => {
    const rows = drawAll({ rateOf: () => 0.1 }).flatMap(({ large }) => large);
    expect(mean(rows.map((row) => Number(row.excess_low > 0 || row.excess_high < 0)))).toBeLessThan(0.03);
  });
});
