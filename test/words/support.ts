import { hashFraction, mixHashes } from '../../shared/bytes/hash.ts';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { wordFitter } from '../../shared/words/fit.ts';
import { PostCells } from '../../shared/words/post-cells.ts';
import { buildPostTree } from '../../shared/words/post-tree.ts';
import { tokeniseTexts } from '../../shared/words/tokens.ts';
import { trainingPosts } from '../../shared/words/training.ts';
import { joinUses, partitionUses } from '../../shared/words/uses.ts';

export interface TestPost {
  user: number;
  lat: number;
  lon: number;
  text: string;
}

export function draws(seed: number) {
  let count = 0;
  return () => hashFraction(mixHashes(seed, count++));
}

export const binKm = (km: number) => (Math.floor(km / 0.5) + 0.5) * 0.5;

/** A point in a random direction from a town, at a distance that is uniform on a log scale. */
export function scatter(draw: () => number, lat: number, lon: number, nearKm: number, farKm: number) {
  const degrees = (nearKm * (farKm / nearKm) ** draw()) / 111.2;
  const angle = draw() * 2 * Math.PI;
  const east = lon + (degrees * Math.sin(angle)) / Math.cos((lat * Math.PI) / 180);
  return { lat: lat + degrees * Math.cos(angle), lon: ((east + 540) % 360) - 180 };
}

/** Fits every word of some GPS posts, which come in the order of their users, numbered from 0. */
export function fitPosts(posts: TestPost[]) {
  const users = (posts.at(-1)?.user ?? -1) + 1;
  const firstPost = new Uint32Array(users + 1);
  posts.forEach(({ user }, post) => {
    firstPost[user + 1] = post + 1;
  });
  const tokens = { ...tokeniseTexts(toStringTable(posts.map(({ text }) => text))), firstPost };
  const points = {
    lat: Float64Array.from(posts, ({ lat }) => lat),
    lon: Float64Array.from(posts, ({ lon }) => lon),
    isPoint: new Uint8Array(posts.length).fill(1),
  };
  const seeds = Array.from({ length: users }, (_, row) => ({ row, lat: 0, lon: 0, group: -1 }));
  const training = trainingPosts(tokens, points, seeds);
  const cells = new PostCells();
  cells.add(training.sites);
  const tree = buildPostTree(cells.sites());
  const uses = new Map(joinUses(partitionUses(tokens, training, 1)));
  const fit = wordFitter(tree);
  return { tree, uses, fits: new Map([...uses].map(([word, ofWord]) => [word, fit(ofWord)])) };
}

/** The greatest value of a concave function on an interval, by golden-section search. */
function summit(low: number, high: number, f: (x: number) => number) {
  const golden = (Math.sqrt(5) - 1) / 2;
  let [a, b] = [high - golden * (high - low), low + golden * (high - low)];
  let [atA, atB] = [f(a), f(b)];
  while (high - low > 2e-4) {
    if (atA < atB) {
      [low, a, atA] = [a, b, atB];
      b = low + golden * (high - low);
      atB = f(b);
    } else {
      [high, b, atB] = [b, a, atA];
      a = high - golden * (high - low);
      atA = f(a);
    }
  }
  return { at: a, value: atA };
}

/** The paper's likelihood, post by post in 500 m bins, and its maximum found with no derivative and no tree. */
export function bruteForce(posts: TestPost[], word: string, centre: { lat: number; lon: number }) {
  const bins = new Map<number, [holding: number, others: number]>();
  for (const { lat, lon, text } of posts) {
    const km = binKm(sphereKm(lat, lon, centre.lat, centre.lon));
    const counts = bins.get(km) ?? [0, 0];
    counts[text.split(' ').includes(word) ? 0 : 1]++;
    bins.set(km, counts);
  }
  const rows = [...bins].map(([km, [holding, others]]) => ({ logKm: Math.log(km), holding, others }));
  const nearestKm = Math.min(...bins.keys());
  const likelihood = (logC: number, alpha: number) => {
    let sum = 0;
    for (const { logKm, holding, others } of rows) {
      const logP = logC - alpha * logKm;
      sum += holding * logP + others * Math.log1p(-Math.exp(logP));
    }
    return sum;
  };
  const bestC = (alpha: number) => summit(-20, alpha * Math.log(nearestKm) - 1e-9, (logC) => likelihood(logC, alpha));
  const { at: alpha, value } = summit(0, 3, (alpha) => bestC(alpha).value);
  return { alpha, c: Math.exp(bestC(alpha).at), value, flat: bestC(0).value, likelihood, nearestKm };
}
