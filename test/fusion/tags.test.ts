import { expect, test } from 'vitest';
import { reportsOfPosts } from '../../shared/fusion/evidence/find-reports.ts';
import { siteOfKey } from '../../shared/fusion/prior/sites.ts';

test("a district's tag is as wide as a city, and a venue's is not", () => {
  const radiiOf = (reachKm, posts) => {
    const post = { lat: 51.514, lon: -0.093, reachKm, area: -1, isPoint: true, day: Number.NaN };
    return reportsOfPosts(Array(posts).fill(post), 0).map(({ key }) => siteOfKey(key).radiusKm);
  };
  for (const posts of [1, 3]) {
    expect(radiiOf(1.6, posts)[0]).toBeGreaterThan(3.5);
    expect(radiiOf(0.5, posts)[0]).toBeLessThan(0.5);
  }
});
