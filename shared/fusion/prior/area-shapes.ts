import { type AreaTree, loadAreaTree, SHAPE, SPREAD_OF, WORLD } from '../../places/area-tree.ts';
import { createScratch, type Scratch } from '../evidence/scratch.ts';
import type { AreaCounts, AreaPrior } from './area-prior.ts';
import { fitAreaPrior } from './area-prior.ts';

const [AREA_PIECES, WORLD_PIECES] = [8, 24];
/** For the tables of kernels/fusion/area-tables.ts. Only what they fill is ever touched. */
const POOL_WORDS = 2 ** 24;
const TREE_ARRAYS = ['ends', 'parents', 'levels', 'shapes', 'places', 'townNodes', 'nextOfPlace'] as const;

/** The area of a component, in pieces that are each roughly round. */
export interface Piece {
  readonly node: number;
  readonly share: number;
  /** Its likeliest leaf. */
  readonly peak: number;
}

/** The prior over the area tree, and how it lies within an area or under a kernel. */
export class AreaShapes {
  readonly tree: AreaTree = loadAreaTree();
  readonly counts: AreaCounts;
  readonly prior: AreaPrior;
  readonly scratch: Scratch;
  /** The kernels' memory, up to the end of the pool. */
  floats: Float32Array = new Float32Array(0);
  private readonly pieces = new Map<number, Piece[]>();

  constructor(counts: AreaCounts, scratch: Scratch = createScratch(), prior: AreaPrior = fitAreaPrior(counts)) {
    this.counts = counts;
    this.prior = prior;
    this.scratch = scratch;
  }

  /** Gives the kernels' loops, once they have this prior. */
  enter(): Scratch['loops'] {
    if (this.scratch.areas !== this) this.layOut();
    return this.scratch.loops;
  }

  private layOut(): void {
    const { loops, room, addressOf } = this.scratch;
    const { shares, background } = this.prior;
    const tree = TREE_ARRAYS.map((name) => addressOf(`tree ${name}`, this.tree[name]));
    loops.useAreaTree(...tree, addressOf('area shares', shares), addressOf('area background', background));
    const [directory, pool] = [room('area directory', shares.length), room('area tables', POOL_WORDS)];
    loops.useAreaTables(directory.byteOffset, pool.byteOffset, pool.byteLength);
    this.floats = new Float32Array(pool.buffer, 0, pool.byteOffset / 4 + POOL_WORDS);
    this.scratch.areas = this;
  }

  /** The prior's mass in an area. */
  massIn(area: number): number {
    return this.enter().massIn(area);
  }

  /** Where in `floats` each scale has Z, the prior's mass under its kernel around some point of an area. */
  massesAround(area: number): number {
    return this.enter().massesAround(area) >>> 2;
  }

  /** Whether one area lies in another. A town's own leaf stands for the whole town, in whatever counties. */
  holds(outer: number, inner: number): boolean {
    return this.enter().holds(outer, inner) === 1;
  }

  /** The share of a node among those who are known only to be in an area around it. */
  private shareWithin(node: number, area: number): number {
    return this.enter().shareWithin(node, area);
  }

  /** The heaviest first. */
  piecesOf(area: number): readonly Piece[] {
    let pieces = this.pieces.get(area);
    if (pieces) return pieces;
    pieces = this.tree.ends[area] === area + 1 ? this.leavesOf(area) : this.cutUp(area);
    this.pieces.set(area, pieces);
    return pieces;
  }

  /** The leaves of a town that spans counties; else the leaf itself. */
  private leavesOf(leaf: number): Piece[] {
    const first = (this.enter().tableOver(leaf) >>> 2) + 1;
    const [ints, leaves] = [new Int32Array(this.floats.buffer), [] as Piece[]];
    for (let at = first; ints[at] !== WORLD; at += 2)
      if (this.holds(leaf, ints[at])) leaves.push({ node: ints[at], share: this.floats[at + 1], peak: ints[at] });
    return leaves;
  }

  private cutUp(area: number): Piece[] {
    const { ends, shapes } = this.tree;
    const roughness = (node: number): number =>
      ends[node] === node + 1 ? -1 : this.shareWithin(node, area) * Math.sqrt(shapes[node * SHAPE + SPREAD_OF]);
    let nodes = [area];
    while (nodes.length < (area === WORLD ? WORLD_PIECES : AREA_PIECES)) {
      const roughest = nodes.reduce((best, node) => (roughness(node) > roughness(best) ? node : best));
      if (roughness(roughest) < 0) break;
      const children = this.childrenOf(roughest).filter((child) => this.shareWithin(child, area) > 0.001);
      nodes = [...nodes.filter((node) => node !== roughest), ...children];
    }
    return nodes
      .map((node) => ({ node, share: this.shareWithin(node, area), peak: this.peakOf(node, area) }))
      .sort((a, b) => b.share - a.share);
  }

  /** The leaf at a fraction of the way through an area's users. */
  leafAt(area: number, fraction: number): number {
    const { ends } = this.tree;
    let [node, left] = [area, fraction];
    while (ends[node] > node + 1) {
      const end = ends[node++];
      for (; ends[node] < end && left >= this.shareWithin(node, area); node = ends[node])
        left -= this.shareWithin(node, area);
    }
    return node;
  }

  private childrenOf(node: number): number[] {
    const { ends } = this.tree;
    const children: number[] = [];
    for (let child = node + 1; child < ends[node]; child = ends[child]) children.push(child);
    return children;
  }

  private peakOf(node: number, area: number): number {
    const children = this.childrenOf(node);
    if (children.length === 0) return node;
    const isLikelier = (a: number, b: number): boolean => this.shareWithin(a, area) > this.shareWithin(b, area);
    return this.peakOf(
      children.reduce((best, child) => (isLikelier(child, best) ? child : best)),
      area,
    );
  }
}
