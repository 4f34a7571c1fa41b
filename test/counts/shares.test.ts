import { expect, test } from 'vitest';
import { hashFraction, mixHashes } from '../../shared/bytes/hash.ts';
import { Family } from '../../shared/counts/model/family.ts';
import { BASES, fitShares } from '../../shared/counts/model/shares.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** 400 towns by Zipf's law, with labelled users who lean to the large ones and are absent from most. */
function plantedFamily(seed) {
  const people = Array.from({ length: 400 }, (_, rank) => 1 / (rank + 1));
  const family = new Family(Float64Array.from(people, (own) => own / sum(people)));
  for (const [at, own] of people.entries()) {
    const [luck, rounding] = [0, 1].map((draw) => hashFraction(mixHashes(seed, 2 * at + draw)));
    family.labelled[at] = Math.floor(-60 * own ** 1.5 * Math.log(luck) + rounding);
  }
  return family;
}

/** Twenty steps of EM on every part, with the negative binomial written as its product. */
function plainWeights(families, { shapes, imagined }, power) {
  const rates = families.map(({ labelled }) => sum(labelled));
  let weights = imagined.map((count) => count / sum(imagined));
  for (let step = 0; step < 20; step++) {
    const counts = [...imagined];
    for (const [own, { bases, labelled }] of families.entries()) {
      const raised = bases.map((base) => base ** power);
      const total = sum(raised);
      let [found, foreseen] = [1, rates[own] / sum(labelled)];
      for (const [at, n] of labelled.entries()) {
        const x = (rates[own] * raised[at]) / total;
        const masses = shapes.map((k, kind) => {
          let mass = weights[kind] * (k / (k + x)) ** k;
          for (let seen = 0; seen < n; seen++) mass *= ((k + seen) / (seen + 1)) * (x / (k + x));
          return mass;
        });
        for (const [kind, k] of shapes.entries()) {
          const chance = masses[kind] / sum(masses);
          counts[kind] += Math.min(1, x) * chance;
          found += (chance * k * n) / (k + x);
          foreseen += (chance * k * x) / (k + x);
        }
      }
      rates[own] *= found / foreseen;
    }
    weights = counts.map((count) => count / sum(counts));
  }
  return weights;
}

test('the fit on grouped parts finds the planted power, and the weights that plain EM on every part does', () => {
  const families = [1, 2, 3, 4].map(plantedFamily);
  const { power, mixture } = fitShares(families, BASES.population);
  expect(power).toBe(1.5);
  for (const [kind, weight] of plainWeights(families, BASES.population, power).entries())
    expect(Math.abs(mixture.weights[kind] / weight - 1)).toBeLessThan(0.02);
});
