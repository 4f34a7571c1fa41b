import { positionOf } from '../../bytes/columns.ts';
import { lowerBound } from '../../bytes/search.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { type AreaTree, loadAreaTree, WORLD, widenTo } from '../../places/area-tree.ts';

// The prior is a hierarchical Dirichlet over the area tree. Of the users in an area, the share in its child c is
//
//   (n_c + α · people_c / people) / (Σ n + α)
//
// where n counts the seeds and self-reports known to lie in each child. So it follows the collection where that says
// much, and the population where it says little. The concentration α is fitted for each level of area.

/** How many users are known to be in some areas, and in nothing finer. */
export interface AreaCounts {
  /** Ascending. */
  readonly nodes: Int32Array;
  readonly counts: Float32Array;
  /** Of each count, how many were really known more finely, in parts too small to publish. */
  readonly pooled?: Float32Array;
}

/** The share of users in each node of the tree. */
export interface AreaPrior {
  readonly shares: Float32Array;
  /** The same down to regions, and by population within them. */
  readonly background: Float32Array;
}

/** Which α holds within an area: the world's, a country's, a region's or a county's. */
const concentrationOf = ({ levels }: AreaTree, parent: number): number => (parent === WORLD ? 0 : levels[parent] + 1);

/** However alike a few seeds are, this many imagined users follow the population. */
const LEAST_CONCENTRATION = [1, 3, 3, 3];
const TRIED_FACTORS = [1, 3, 10, 30, 100, 300, 1000];

export function toAreaCounts(counted: ReadonlyMap<number, number>): AreaCounts {
  const nodes = Int32Array.from(counted.keys()).sort();
  return { nodes, counts: Float32Array.from(nodes, (node) => counted.get(node) as number) };
}

/** For each named area with any, the users known to be anywhere in it, and those of them known to be in a child. */
export function totalCounts({ nodes, counts }: AreaCounts): Record<'inside' | 'inChildren', Map<number, number>> {
  const { parents } = loadAreaTree();
  const [inside, inChildren] = [new Map<number, number>(), new Map<number, number>()];
  nodes.forEach((first, at) => {
    for (let node = first; node !== WORLD; node = parents[node]) {
      inside.set(node, (inside.get(node) ?? 0) + counts[at]);
      inChildren.set(parents[node], (inChildren.get(parents[node]) ?? 0) + counts[at]);
    }
  });
  return { inside, inChildren };
}

/** For each level, the α under which each counted user is best predicted from all the others. */
function fitConcentrations(tree: AreaTree, { inside, inChildren }: ReturnType<typeof totalCounts>): number[] {
  const scores = LEAST_CONCENTRATION.map(() => new Float64Array(TRIED_FACTORS.length));
  for (const [node, count] of inside) {
    const parent = tree.parents[node];
    const [level, own, all] = [concentrationOf(tree, parent), Math.min(1, count), inChildren.get(parent) as number];
    const expected = tree.people[node] / tree.people[parent];
    for (let tried = 0; tried < TRIED_FACTORS.length; tried++) {
      const alpha = LEAST_CONCENTRATION[level] * TRIED_FACTORS[tried];
      scores[level][tried] += count * Math.log((count - own + alpha * expected) / (all - own + alpha));
    }
  }
  return scores.map((tried, level) => LEAST_CONCENTRATION[level] * TRIED_FACTORS[tried.indexOf(Math.max(...tried))]);
}

/** Fills in the shares inside a node, given each counted area's own, and returns the node's. */
function fillShares(tree: AreaTree, shares: Float32Array, node: number, perPerson: number, known: Known): number {
  const { ends, people } = tree;
  const { nodes, ownShares, restPerPerson } = known;
  const isKnown = nodes[known.next] === node;
  const at = isKnown ? known.next++ : -1;
  const inner = isKnown ? restPerPerson[at] : perPerson;
  if (nodes[known.next] >= ends[node]) {
    const factor = isKnown ? ownShares[at] / people[node] : perPerson;
    for (let other = node; other < ends[node]; other++) shares[other] = people[other] * factor;
    return shares[node];
  }
  let total = 0;
  for (let child = node + 1; child < ends[node]; child = ends[child])
    total += fillShares(tree, shares, child, inner, known);
  shares[node] = total;
  return total;
}

/** The counted areas, ascending and then one past the tree: each one's share, and what its children with no count get for each of their people. */
interface Known {
  readonly nodes: Int32Array;
  readonly ownShares: Float64Array;
  readonly restPerPerson: Float64Array;
  next: number;
}

/** Each node's share of the users, by the counts down to one level and by population below that. */
function fitShares(counted: AreaCounts, finest: number): Float32Array {
  const tree = loadAreaTree();
  const totals = totalCounts({ ...counted, nodes: counted.nodes.map((node) => widenTo(tree, node, finest)) });
  const concentrations = fitConcentrations(tree, totals);
  const nodes = Int32Array.from([WORLD, ...totals.inside.keys(), tree.ends.length]).sort();
  const [ownShares, restPerPerson] = [new Float64Array(nodes.length), new Float64Array(nodes.length)];
  const perUser = new Float64Array(nodes.length);
  nodes.subarray(0, -1).forEach((node, at) => {
    const parent = lowerBound(nodes, tree.parents[node]);
    const count = totals.inside.get(node) ?? 0;
    ownShares[at] = node === WORLD ? 1 : count * perUser[parent] + tree.people[node] * restPerPerson[parent];
    const alpha =
      (concentrations[concentrationOf(tree, node)] ?? 1) + (counted.pooled?.[positionOf(counted.nodes, node)] ?? 0);
    perUser[at] = ownShares[at] / ((totals.inChildren.get(node) ?? 0) + alpha);
    restPerPerson[at] = (alpha * perUser[at]) / tree.people[node];
  });
  const shares = new Float32Array(tree.ends.length);
  fillShares(tree, shares, WORLD, 0, { nodes, ownShares, restPerPerson, next: 0 });
  return shares;
}

export const fitBackground = (counted: AreaCounts): Float32Array => fitShares(counted, LEVEL.region);

export const fitAreaPrior = (counted: AreaCounts): AreaPrior => ({
  shares: fitShares(counted, LEVEL.place),
  background: fitBackground(counted),
});

/** The counts with every area of under `fewest` users merged into the one around it. */
export function poolCounts(counted: AreaCounts, fewest: number): Required<AreaCounts> {
  const { parents } = loadAreaTree();
  const { inside } = totalCounts(counted);
  const [all, pooled] = [new Map<number, number>(), new Map<number, number>()];
  counted.nodes.forEach((own, at) => {
    let node = own;
    while (node !== WORLD && (inside.get(node) as number) < fewest) node = parents[node];
    all.set(node, (all.get(node) ?? 0) + counted.counts[at]);
    if (node !== own) pooled.set(node, (pooled.get(node) ?? 0) + counted.counts[at]);
  });
  const { nodes, counts } = toAreaCounts(all);
  return { nodes, counts, pooled: Float32Array.from(nodes, (node) => pooled.get(node) ?? 0) };
}
