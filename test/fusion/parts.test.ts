import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashFraction, mixHashes } from '../../shared/bytes/hash.ts';
import { Estimator } from '../../shared/fusion/apply/estimator.ts';
import { countCommonFriends, sketchFriends } from '../../shared/fusion/evidence/common-friends.ts';
import { NO_EVIDENCE } from '../../shared/fusion/evidence/evidence.ts';
import { reportsOfPosts } from '../../shared/fusion/evidence/find-reports.ts';
import {
  levelOf,
  MESSAGE,
  MODES,
  MOST_SITES,
  packLabelShare,
  packMode,
  packTraits,
  plantSeed,
  probabilityAt,
  siteOf,
  TRAIT,
} from '../../shared/fusion/evidence/messages.ts';
import { createScratch, SCALE_STRIDE } from '../../shared/fusion/evidence/scratch.ts';
import { defaultWeights } from '../../shared/fusion/features.ts';
import { gradientAdder } from '../../shared/fusion/fit/gradient.ts';
import { defaultParameters } from '../../shared/fusion/model.ts';
import { AreaShapes } from '../../shared/fusion/prior/area-shapes.ts';
import { cutIntoCells } from '../../shared/fusion/prior/cells.ts';
import { findRegions, nearestRegion } from '../../shared/fusion/prior/regions.ts';
import { KERNELS, kernelsAt, roughLog, SCALES, SCALES_KM } from '../../shared/fusion/prior/scales.ts';
import { measureDensity } from '../../shared/fusion/prior/seed-density.ts';
import { cellOf, keyOfPlace, siteOfKey, squaredKm, toSites } from '../../shared/fusion/prior/sites.ts';
import { shareRegions } from '../../shared/fusion/prior/spatial-prior.ts';
import { foldsInRound, scheduleFor } from '../../shared/fusion/schedule.ts';
import { scorePlainly } from './reference.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const random = (...keys) => hashFraction(keys.reduce(mixHashes, 7));
const between = (min, max) => fc.double({ min, max, noNaN: true });

const AREAS = new AreaShapes({ nodes: new Int32Array(0), counts: new Float32Array(0) });

/** Homes in five towns, scattered over distances of very different sizes. */
function smallPrior(count) {
  const homes = Int32Array.from({ length: count }, (_, site) => site);
  const around = (origin, axis) =>
    Array.from(homes, (site) => origin + (site % 5) ** 2 * 0.4 + (random(site, axis) - 0.5) * random(site, 2) ** 3);
  const lon = around(10, 1);
  const table = toSites(around(45, 0).map((lat, site) => siteOfKey(keyOfPlace(lat, lon[site], 0))));
  const { sites } = table;
  const tree = cutIntoCells(sites);
  const regions = findRegions(table, homes, 5);
  const cellRegions = Uint8Array.from(tree.cellSites, (site) => nearestRegion(regions.centres, sites, site));
  const places = { ...regions, ...table, cellRegions, regionSites: homes.subarray(0, 5) };
  return {
    ...places,
    ...measureDensity(sites, tree, homes),
    regionShares: shareRegions(places, homes),
    tree,
    areas: AREAS,
  };
}

test('the quick logarithm and kernels are as close as they say', () => {
  fc.assert(
    fc.property(between(-20, 20), between(0, 12_742), (nats, km) => {
      expect(Math.abs(roughLog(Math.exp(nats)) - nats)).toBeLessThan(0.0005);
      SCALES_KM.forEach((scaleKm, scale) => {
        expect(Math.abs(KERNELS[kernelsAt(km, 0, 0) + scale] - (1 + (km / scaleKm) ** 2) ** -2)).toBeLessThan(0.04);
      });
    }),
    SEEDED,
  );
});

test('a mode keeps any site, and its probability to two points', () => {
  fc.assert(
    fc.property(fc.nat(MOST_SITES - 1), between(0, 1), (site, probability) => {
      const [mode] = Int32Array.of(packMode(site, probability));
      expect([mode === 0, siteOf(mode)]).toEqual([false, site]);
      expect(Math.abs(probabilityAt(levelOf(mode)) - probability)).toBeLessThan(0.02);
    }),
    SEEDED,
  );
});

test('a place key keeps any place to ten metres', () => {
  fc.assert(
    fc.property(between(-90, 90), between(-180, 180), (lat, lon) => {
      const site = siteOfKey(keyOfPlace(lat, lon, 0));
      expect(Math.abs(site.lat - lat) + Math.abs(site.lon - lon)).toBeLessThan(1.1e-4);
    }),
    SEEDED,
  );
});

test('points in one town merge into one report, at the middle one', () => {
  const post = (lat) => ({ lat, lon: 5, reachKm: 0, area: -1, isPoint: true, day: Number.NaN });
  const reports = reportsOfPosts([50, 50.02, 50.04, 53].map(post), 1);
  expect(reports.map(({ key, strength }) => [siteOfKey(key).lat, strength])).toEqual([
    [expect.closeTo(50.02, 6), 3],
    [53, 1],
  ]);
});

test('common friends are counted exactly when the sample holds every friend', () => {
  const users = [...Array(40).keys()];
  const friends = users.map((a) => users.filter((b) => a !== b && random(Math.min(a, b), Math.max(a, b)) < 0.3));
  const graph = {
    offsets: Uint32Array.from([...users, 40], (user) => friends.slice(0, user).flat().length),
    neighbours: Int32Array.from(friends.flat()),
  };
  const exact = friends.flatMap((own) =>
    own.map((other) => friends[other].filter((third) => own.includes(third)).length),
  );
  const scratch = createScratch();
  const { buffer, byteOffset } = scratch.room('sketches', 40 * 32);
  const sketches = new Uint16Array(buffer, byteOffset, 40 * 64);
  sketches.set(sketchFriends(graph, 64));
  expect([...countCommonFriends(scratch, graph, sketches, 64)]).toEqual(exact);
});

test("the seeds' density around a cell is within a quarter of a sum over every seed", () => {
  const { sites, masses, tree } = smallPrior(600);
  for (const site of tree.cellSites) {
    SCALES_KM.forEach((scaleKm, scale) => {
      // The site itself counts as 0.3 of a seed.
      let exact = 0.3 - 1;
      for (let other = 0; other < 600; other++)
        exact += (1 + squaredKm(sites, site, sites, other) / scaleKm ** 2) ** -2;
      expect(Math.abs(masses[cellOf(sites, site) * SCALES + scale] / exact - 1)).toBeLessThan(0.25);
    });
  }
});

test('the gradient agrees with finite differences of the likelihood', () => {
  const prior = smallPrior(200);
  const messages = new Int32Array(6 * MESSAGE);
  for (let friend = 0; friend < 6; friend++) {
    messages[friend * MESSAGE] = packMode(friend * 5, 0.6);
    messages[friend * MESSAGE + MODES] = packTraits(3 + 4 * friend, 2, 1.5);
    if (friend % 2) plantSeed(messages, friend, 50 + friend);
    if (friend < 3) messages[friend * MESSAGE + 1] = packMode(100 + friend, 0.2);
  }
  const evidence = {
    ...NO_EVIDENCE,
    offsets: Uint32Array.of(0, 6),
    neighbours: Int32Array.of(0, 1, 2, 3, 4, 5),
    kinds: Uint8Array.of(1, 2, 6, 8, 32, 64),
    counts: Uint8Array.of(1, 2, 3, 9, 1, 1),
    common: Uint8Array.of(0, 1, 2, 0, 3, 0),
    hashes: Int32Array.of(5),
    firstLogRatio: Uint32Array.of(0, 5),
    logRatios: Int8Array.of(5, -8, 0, 3, -2),
    firstLandmark: Uint32Array.of(0, 1),
    landmarkSites: Int32Array.of(40),
    landmarks: Float32Array.of(1, 0, -0.5, 0.4, 0.3, 0),
  };
  const estimator = new Estimator(prior);
  const { ties, words, posterior } = estimator;
  const measure = (weights, gradient = new Float64Array(weights.length)) => {
    ties.use(weights);
    const subject = estimator.open({ evidence, messages, fold: 0 }, 0).focus();
    words.update(posterior, subject);
    const { add, finish } = gradientAdder(ties, gradient);
    const logLikelihood = add(posterior, subject, 35, 0.9);
    finish();
    return logLikelihood;
  };
  const weights = defaultWeights().map((weight, at) => weight + 0.1 * (random(at) - 0.5));
  const gradient = new Float64Array(weights.length);
  measure(weights, gradient);
  const nudged = (at, by) => measure(weights.with(at, weights[at] + by));
  const misses = gradient.map((slope, at) => Math.abs((nudged(at, 0.03) - nudged(at, -0.03)) / 0.06 - slope));
  expect(gradient.filter((slope) => Math.abs(slope) > 0.1).length).toBeGreaterThan(25);
  expect(Math.max(...misses)).toBeLessThan(0.04);
});

test('whatever the run, the open fold runs last, and each fold has every round that it builds on', () => {
  const shape = fc.record({
    users: fc.integer({ min: 1, max: 5e7 }),
    ties: fc.nat(5e8),
    labels: fc.integer({ min: 1, max: 3e6 }),
    heldOut: fc.nat(4000),
    folds: fc.integer({ min: 1, max: 5 }),
    rounds: fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined }),
  });
  fc.assert(
    fc.property(shape, (run) => {
      const schedule = scheduleFor(run);
      for (let round = 2; round <= schedule.rounds; round++) {
        const sources = foldsInRound(schedule, round).map((fold) => (round - 1 === schedule.forkRound ? 0 : fold));
        expect(foldsInRound(schedule, round - 1)).toEqual(expect.arrayContaining(sources));
      }
      if (schedule.rounds > 0) expect(foldsInRound(schedule, schedule.rounds)).toContain(schedule.folds);
    }),
    SEEDED,
  );
});

test('the kernels score a user as the plain reference does', () => {
  const prior = smallPrior(200);
  const weights = defaultWeights().map((weight, at) => weight + 0.3 * (random(at, 9) - 0.5));
  const estimator = new Estimator(prior).use({ prior, parameters: { ...defaultParameters(), weights } });
  const { posterior } = estimator;
  const { ints, floats } = posterior.scratch;
  const friend = fc.record({
    modes: fc.array(fc.tuple(fc.nat(11), between(0.01, 1)), { minLength: 1, maxLength: MODES }),
    isSeed: fc.boolean(),
    isReporter: fc.boolean(),
    traits: fc.tuple(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 6 }), between(0.1, 9)),
    tie: fc.tuple(fc.integer({ min: 1, max: 127 }), fc.integer({ min: 1, max: 255 }), fc.nat(3)),
  });
  fc.assert(
    fc.property(fc.array(friend, { minLength: 1, maxLength: 128 }), (friends) => {
      const messages = new Int32Array(friends.length * MESSAGE);
      friends.forEach(({ modes, isSeed, isReporter, traits }, user) => {
        messages[user * MESSAGE + MODES] =
          packTraits(...traits) | packLabelShare(false, 0.3) | (isReporter << TRAIT.isReporter);
        if (isSeed) plantSeed(messages, user, 0);
        messages.set(
          modes.map(([site, probability]) => packMode(site * 7, probability)),
          user * MESSAGE,
        );
      });
      const [kinds, counts, common] = [0, 1, 2].map((at) => Uint8Array.from(friends, ({ tie }) => tie[at]));
      const ties = { offsets: Uint32Array.of(0, friends.length), neighbours: Int32Array.from(friends.keys()) };
      const evidence = { ...NO_EVIDENCE, ...ties, kinds, counts, common };
      estimator.open({ evidence, messages, fold: 0 }, 0).focus();
      const shortlist = [...ints.candidateSites.subarray(0, ints.candidateCounts[0])];
      const plain = scorePlainly(weights, prior, evidence, messages, shortlist);
      expect(shortlist).toEqual(expect.arrayContaining(plain.wellSupported));
      expect(floats.remainders[0]).toBeCloseTo(plain.elsewhere, 3);
      for (const [at, { weight, bandwidths }] of plain.candidates.entries()) {
        expect(floats.candidateWeights[at]).toBeCloseTo(weight, 3);
        const odds = floats.bandwidthOdds.subarray(at * SCALE_STRIDE, at * SCALE_STRIDE + SCALES);
        for (const [scale, share] of bandwidths.entries())
          expect(odds[scale] / odds.reduce((sum, own) => sum + own)).toBeCloseTo(share, 3);
      }
      // Pooling keeps all the weight, and every heavy candidate.
      estimator.ties.update(posterior);
      const pooled = new Map(
        Array.from({ length: posterior.size }, (_, at) => [posterior.sites[at], posterior.weights[at]]),
      );
      expect([...pooled.values()].reduce((sum, weight) => sum + weight, plain.elsewhere)).toBeCloseTo(1, 3);
      for (const { site, weight } of plain.candidates.filter((candidate) => candidate.weight > 0.11))
        expect(pooled.get(site)).toBeGreaterThan(weight - 0.001);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a user is answered alike alone and in any batch, with hubs and users who hear nothing among them', () => {
  const prior = smallPrior(200);
  const messages = new Int32Array(300 * MESSAGE);
  for (let user = 0; user < 300; user++) {
    messages[user * MESSAGE + MODES] = packTraits(1 + (user % 40), 2, 1.5) | packLabelShare(false, random(user));
    if (user % 7 === 0) plantSeed(messages, user, user % 200);
    else
      for (let mode = 0; mode < user % 4; mode++)
        messages[user * MESSAGE + mode] = packMode((user * 3 + mode) % 200, 0.3);
  }
  const estimator = new Estimator(prior);
  const nextAnswer = () => {
    const { ties, decision, areas, errors, subject } = estimator;
    if (!estimator.answer()) return [subject.labelShare];
    const percents = areas.percents.subarray(0, areas.size);
    return [
      subject.labelShare,
      ties.informants(),
      ties.hops(),
      ...decision.point.subarray(0, 3),
      errors.quantileKm(0.68),
      ...percents,
    ];
  };
  const degree = fc.oneof(
    { arbitrary: fc.nat(12), weight: 8 },
    { arbitrary: fc.integer({ min: 120, max: 300 }), weight: 1 },
  );
  fc.assert(
    fc.property(fc.array(degree, { minLength: 1, maxLength: 80, size: 'max' }), (degrees) => {
      const neighbours = Int32Array.from(
        degrees.flatMap((count, row) => Array.from({ length: count }, (_, tie) => (row * 11 + tie * 7) % 300)),
      );
      let ties = 0;
      const evidence = {
        ...NO_EVIDENCE,
        offsets: Uint32Array.from([0, ...degrees], (count) => (ties += count)),
        neighbours,
        common: Uint8Array.from(neighbours, (friend) => friend % 3),
        hashes: Int32Array.from(degrees, (_, row) => mixHashes(row, 1)),
      };
      const [view, rows] = [{ evidence, messages, fold: 0 }, [...degrees.keys()].reverse()];
      const alone = rows.map((row) => estimator.open(view, row) && nextAnswer());
      estimator.open(view, Int32Array.from(rows));
      expect(rows.map(nextAnswer)).toEqual(alone);
    }),
    { seed: 1, numRuns: 30 },
  );
});
