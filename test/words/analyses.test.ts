import { describe, expect, it } from 'vitest';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { LOCATE, PREPARE } from '../../shared/pipeline/stages.ts';
import { cityChooser } from '../../shared/words/cheng.ts';
import { compareDistributions, meanCorrelation } from '../../shared/words/language.ts';
import { alphaByRank, languageAndProximity, placeWordDistancesKm } from '../../shared/words/steps/analyses.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

async function trial(users: [id: string, lat: number, lon: number, text: string][], edges = ['a,b']) {
  const driver = await createMemoryDriver(
    {
      seeds: ['user_id,lat,lon', ...users.map((user) => user.slice(0, 3).join(','))].join('\n'),
      posts: ['user_id,text', ...users.map(([id, , , text]) => `${id},${text}`)].join('\n'),
      edges: ['source,target', ...edges].join('\n'),
    },
    { method: 'words', shards: 2 },
  );
  await driver.walk([...PREPARE, ...LOCATE]);
  return driver.view();
}

describe('the analyses of words', () => {
  it('rank α, and measure a word against the town of its name that has seeds', async () => {
    const inTown = (name: string, lat: number, lon: number, text: string) =>
      Array.from({ length: 15 }, (_, at) => [`${name}${at}`, lat, lon, text]);
    const run = await trial([
      ...inTown('t', 33.76, -95.56, 'hello paris'),
      ...inTown('m', 42.36, -71.06, 'hello london'),
    ]);
    const alpha = await alphaByRank(run);
    expect(alpha).toMatchObject({ words: 3, local_words: 2 });
    expect(alpha.by_rank.map(({ rank, alpha }) => [rank, alpha > 1])).toEqual([
      [1, true],
      [2, true],
      [3, false],
    ]);
    // Paris, Texas, is at 33.66° north, and no London has a seed.
    expect([...(await placeWordDistancesKm(run))]).toEqual([expect.closeTo(11, 0)]);
  });

  it('compare distributions as the definitions do', () => {
    const a = { words: Int32Array.of(1, 2), shares: Float64Array.of(0.5, 0.5) };
    const b = { words: Int32Array.of(2, 3), shares: Float64Array.of(0.25, 0.75) };
    const entropy = (...shares: number[]) => -shares.reduce((sum, p) => sum + p * Math.log2(p), 0);
    expect(compareDistributions(a, b)).toEqual({
      cosine: expect.closeTo(0.125 / Math.sqrt(0.5 * 0.625), 12),
      jensenShannon: expect.closeTo(entropy(0.25, 0.375, 0.375) - (entropy(0.5, 0.5) + entropy(0.25, 0.75)) / 2, 12),
    });
    expect(meanCorrelation([Math.tanh(1), Math.tanh(0.2)])).toBeCloseTo(Math.tanh(0.6), 12);
  });

  it('correlate likeness with distance, with numbers and links replaced and terse friends left out', async () => {
    const words = (own: string, shared: number) =>
      Array.from({ length: 8 }, (_, at) => `${at < shared ? 'w' : own}${at}`);
    const friends = [
      [7, 1],
      [6, 2],
      [2, 3],
      [3, 5],
    ];
    const text = (own: string, shared: number) =>
      `${words(own, shared).join(' ')} ${100 + shared} https://a.example/${own}`;
    const run = await trial(
      [
        ['ego', 10, 0, text('ego', 8)],
        ['terse', 10, 9, 'w0 w1 w2'],
        ...friends.map(([shared, lon], at) => [`f${at}`, 10, lon, text(`f${at}x`, shared)]),
      ],
      ['terse', 'f0', 'f1', 'f2', 'f3'].map((friend) => `ego,${friend}`),
    );
    // With ten equally frequent tokens each, the cosine is the share in common, and the divergence the rest.
    const centred = (values: number[]) => values.map((value) => value - values.reduce((a, b) => a + b) / values.length);
    const [x, y] = [
      centred(friends.map(([shared]) => shared)),
      centred(friends.map(([, lon]) => geodesicKm(10, 0, 10, lon))),
    ];
    const r = x.reduce((sum, value, at) => sum + value * y[at], 0) / Math.hypot(...x) / Math.hypot(...y);
    expect(await languageAndProximity(run)).toEqual({
      ego_networks: 1,
      cosine_r: expect.closeTo(r, 9),
      jensen_shannon_r: expect.closeTo(-r, 9),
    });
  });
});

describe("Cheng's smoothing", () => {
  it('lets neighbours in one square lift a city over a slightly likelier lone one', () => {
    const cities = { lat: [40.2, 40.7, 10.5], lon: [-74.5, -74.2, 10.5] };
    const choose = (...shares: number[]) => {
      const clue = Float32Array.from(shares.flatMap((share, city) => [city, share]));
      return cityChooser((_row, _group, visit) => visit(clue, 0, clue.length, 1), cities)(0, -1, 0).lat;
    };
    // The first city scores 0.9 × its share + 0.09 × its square's, and the lone one 0.99 × its share.
    expect(choose(0.35, 0.28, 0.37)).toBe(40.2);
    expect(choose(0.34, 0.28, 0.38)).toBe(10.5);
  });
});
