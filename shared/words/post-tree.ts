import { countingNumbers } from '../bytes/order.ts';
import { growKdTree } from '../geo/kd-tree.ts';
import { SITE } from './training.ts';

/** A node takes five numbers: its posts' centre of mass, their count, and the reach from there to the farthest. */
export const NODE = 5;

/** All training posts in a binary tree of ever smaller groups, laid out depth first so that a walk needs no stack. */
export interface PostTree {
  readonly nodes: Float32Array;
  /** The node that follows each node's descendants. Its first child, if it has any, comes right after it. */
  readonly after: Int32Array;
}

/** Builds the tree over distinct sites. */
export function buildPostTree(sites: Float32Array): PostTree {
  const members = countingNumbers(sites.length / SITE);
  const nodes = new Float32Array(2 * members.length * NODE);
  const after = growKdTree({ values: sites, stride: SITE }, members, (node, first, end) => {
    let [x, y, z, posts, farthest] = [0, 0, 0, 0, 0];
    for (let at = first; at < end; at++) {
      const site = members[at] * SITE;
      x += sites[site] * sites[site + 3];
      y += sites[site + 1] * sites[site + 3];
      z += sites[site + 2] * sites[site + 3];
      posts += sites[site + 3];
    }
    nodes[node * NODE] = x /= posts;
    nodes[node * NODE + 1] = y /= posts;
    nodes[node * NODE + 2] = z /= posts;
    nodes[node * NODE + 3] = posts;
    if (end - first === 1) return false;
    for (let at = first; at < end; at++) {
      const site = members[at] * SITE;
      farthest = Math.max(farthest, (sites[site] - x) ** 2 + (sites[site + 1] - y) ** 2 + (sites[site + 2] - z) ** 2);
    }
    nodes[node * NODE + 4] = Math.sqrt(farthest);
    return true;
  });
  return { nodes: nodes.subarray(0, after.length * NODE), after };
}
