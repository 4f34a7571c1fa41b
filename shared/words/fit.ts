import { type Decay, DecayFitter } from './likelihood.ts';
import type { PostTree } from './post-tree.ts';
import { Rings, type Vector } from './rings.ts';
import { SITE } from './training.ts';
import { cappedSites, postsByUser } from './user-cap.ts';
import type { Uses } from './uses.ts';

export interface WordFit extends Decay {
  readonly centre: Vector;
  readonly users: number;
  readonly posts: number;
}

/** The centre of mass of some sites, raised to the surface. Sites that balance exactly get the North Pole. */
export function centreOf(sites: Float32Array): Vector {
  let [x, y, z] = [0, 0, 0];
  for (let at = 0; at < sites.length; at += SITE) {
    x += sites[at] * sites[at + 3];
    y += sites[at + 1] * sites[at + 3];
    z += sites[at + 2] * sites[at + 3];
  }
  const length = Math.sqrt(x * x + y * y + z * z);
  return length > 0 ? [x / length, y / length, z / length] : [0, 0, 1];
}

/**
 * Makes the function that fits a word against all training posts. Its `gain` is counted by distinct users. Users with
 * n posts each are worth (Σn)² / Σn² independent witnesses (Kish's effective sample size), and one witness is spent on
 * placing the centre. So a word that one account repeats a thousand times has next to no evidence.
 */
export function wordFitter(tree: PostTree): (uses: Uses) => WordFit {
  const [rings, fitter] = [new Rings(), new DecayFitter()];
  return (uses) => {
    const byUser = postsByUser(uses);
    const centre = centreOf(cappedSites(uses, byUser));
    const { alpha, c, gain } = fitter.fit(rings.countWord(uses.sites, centre).countAll(tree, centre));
    const squares = byUser.reduce((sum, own) => sum + own * own, 0);
    const posts = rings.wordPosts;
    return { centre, alpha, c, gain: (gain / posts) * (posts ** 2 / squares - 1), users: byUser.length, posts };
  };
}
