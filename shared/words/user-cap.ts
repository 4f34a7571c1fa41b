import { SITE } from './training.ts';
import { SAME_USER, type Uses } from './uses.ts';
import { MIN_WORD_USERS } from './word-table.ts';

// A centre of mass of posts lies at the home of whoever wrote most of them. So where a word's users have
// n₁ ≥ n₂ ≥ … posts, none counts for more than
//
//   cap = max(n₅, (n₅ + n₆ + …) / 4).
//
// One user then has at most a fifth of the weight. Any four have at most half, unless a fifth weighs as much as each
// of them. A word that no few users dominate keeps the paper's centre exactly.

const FEW = MIN_WORD_USERS - 1;

/** Each user's posts that hold the word, in the order of the uses. */
export function postsByUser({ sites, marks }: Uses): number[] {
  const posts: number[] = [];
  for (let use = 0; use < marks.length; use++) {
    if (marks[use] === SAME_USER) posts[posts.length - 1] += sites[use * SITE + 3];
    else posts.push(sites[use * SITE + 3]);
  }
  return posts;
}

/** A word's sites, weighted for taking its centre. The word must have `MIN_WORD_USERS` users. */
export function cappedSites(uses: Uses, posts: readonly number[] = postsByUser(uses)): Float32Array {
  const most = new Array<number>(FEW + 1).fill(0);
  let total = 0;
  for (const own of posts) {
    total += own;
    if (own <= most[FEW]) continue;
    most[FEW] = own;
    most.sort((a, b) => b - a);
  }
  const ofFew = most.slice(0, FEW).reduce((sum, own) => sum + own);
  const cap = Math.max(most[FEW], (total - ofFew) / FEW);
  if (most[0] <= cap) return uses.sites;
  const sites = uses.sites.slice();
  for (let use = 0, user = -1; use < uses.marks.length; use++) {
    if (uses.marks[use] !== SAME_USER) user++;
    sites[use * SITE + 3] *= Math.min(1, cap / posts[user]);
  }
  return sites;
}
