import { LEVEL } from '../../places/area-levels.ts';
import { type AreaTree, liesWithin, loadAreaTree, REACH_OF, SHAPE, SPREAD_OF, WORLD } from '../../places/area-tree.ts';
import type { AreaCounts, AreaPrior } from './area-prior.ts';
import { fitAreaPrior } from './area-prior.ts';
import { SCALES, SCALES_KM } from './scales.ts';

// What a component of a posterior means in terms of named areas. Around a site, at a scale h, it is
//
//   P(area) = Σ_{x in area} prior(x) · K_h(x − site) / Z,      K_h(d) = (1 + d²/h²)^-2
//
// and over a whole area it is the prior within that area. Both are sums over the area tree, made when first needed.

/** A table lists the areas with at least this probability. */
const LEAST_ENTRY = 0.015;
/** A node is opened while it might hold this share of the sum. */
const LEAST_OPENED = 0.01;
/** Keeps Z above zero at sea, for each km² of a kernel. */
const EMPTY_MASS = 1e-11;
/** Those who name only a region live where its people do, more than where the collection's finer reports are. */
const OWN_PRIOR_SHARE = 0.2;
/** An area whose spread is under this share of a kernel's scale is as good as a point. */
const MOST_BLUR = 0.6;
/** In place of a scale: the whole area. */
const WHOLE = SCALES;
const slotOf = (area: number, scale: number): number => area * (WHOLE + 1) + scale;
const MOST_DEPTH = 256;
const [AREA_PIECES, WORLD_PIECES] = [8, 24];

/** Named areas and their probabilities, the likeliest first; and Z, the prior's mass under the kernel or in the whole area. */
export interface AreaTable {
  readonly nodes: readonly number[];
  readonly shares: readonly number[];
  readonly mass: number;
}

interface AreaMass {
  readonly node: number;
  mass: number;
}

function toTable(found: readonly AreaMass[], total: number, mass: number): AreaTable {
  const kept = found.filter((entry) => entry.mass >= LEAST_ENTRY * total);
  kept.sort((a, b) => b.mass - a.mass || a.node - b.node);
  return { nodes: kept.map(({ node }) => node), shares: kept.map((entry) => entry.mass / total), mass };
}

/** The area of a component, in pieces that are each roughly round. */
export interface Piece {
  readonly node: number;
  readonly share: number;
  /** Its likeliest leaf. */
  readonly peak: number;
}

export class AreaShapes {
  readonly tree: AreaTree = loadAreaTree();
  /** By node: for each scale, and then for the whole area. */
  private readonly tables = new Map<number, AreaTable>();
  private readonly masses = new Float32Array(this.tree.ends.length * (WHOLE + 1));
  private readonly pieces = new Map<number, Piece[]>();
  /** For the nodes that a walk has opened and not yet left: each node, and the sum before it. */
  private readonly opened = new Int32Array(MOST_DEPTH);
  private readonly before = new Float64Array(MOST_DEPTH);

  readonly counts: AreaCounts;
  private fitted: AreaPrior | undefined;

  constructor(counts: AreaCounts) {
    this.counts = counts;
  }

  /** Rounds with no self-report never ask for it. */
  get prior(): AreaPrior {
    this.fitted ??= fitAreaPrior(this.counts);
    return this.fitted;
  }

  /** The table for a kernel around some point of an area. */
  around(area: number, scale: number): AreaTable {
    let table = this.tables.get(slotOf(area, scale));
    if (table) return table;
    // A kernel much wider than the area around this one is the same from anywhere in that.
    const parent = this.tree.parents[area];
    const isWide =
      parent !== WORLD && this.tree.shapes[parent * SHAPE + SPREAD_OF] < (MOST_BLUR * SCALES_KM[scale]) ** 2;
    table = isWide ? this.around(parent, scale) : this.sumKernel(area, scale);
    this.tables.set(slotOf(area, scale), table);
    return table;
  }

  /** Z of the table for a kernel; or, for `WHOLE`, the prior's mass in the area. Meeting reports asks for it far more often than for the table. */
  massOf(area: number, scale: number = WHOLE): number {
    const at = slotOf(area, scale);
    this.masses[at] ||= (scale === WHOLE ? this.over(area) : this.around(area, scale)).mass;
    return this.masses[at];
  }

  /** The table for a whole area. */
  over(area: number): AreaTable {
    let table = this.tables.get(slotOf(area, WHOLE));
    if (table) return table;
    const { ends, levels, parents } = this.tree;
    const masses = new Map<number, number>();
    for (let node = area + 1; node < ends[area]; ) {
      const mass = this.shareWithin(node, area);
      if (mass >= LEAST_ENTRY && levels[node] !== LEVEL.unnamed) masses.set(node, mass);
      node = mass >= LEAST_ENTRY ? node + 1 : ends[node];
    }
    for (const { node: part, share } of this.partsOf(area)) {
      for (let node = part; node !== WORLD; node = parents[node]) masses.set(node, (masses.get(node) ?? 0) + share);
    }
    const whole = this.partsOf(area).reduce((sum, { node }) => sum + this.prior.shares[node], 0);
    table = toTable(
      Array.from(masses, ([node, mass]) => ({ node, mass })),
      1,
      whole,
    );
    this.tables.set(slotOf(area, WHOLE), table);
    return table;
  }

  /** Whether one area lies in another. A town's own leaf stands for the whole town, in whatever counties. */
  holds(outer: number, inner: number): boolean {
    const { places, townNodes } = this.tree;
    if (liesWithin(this.tree, inner, outer)) return true;
    return places[outer] >= 0 && places[inner] === places[outer] && townNodes[places[outer]] === outer;
  }

  /** The share of a node among those who are known only to be in an area around it. */
  shareWithin(node: number, area: number): number {
    const { shares, background } = this.prior;
    const own = area === WORLD ? 1 : OWN_PRIOR_SHARE;
    return (own * shares[node]) / shares[area] + ((1 - own) * background[node]) / background[area];
  }

  /** The heaviest first. */
  piecesOf(area: number): readonly Piece[] {
    let pieces = this.pieces.get(area);
    if (pieces) return pieces;
    const { ends, shapes } = this.tree;
    const roughness = (node: number): number =>
      ends[node] === node + 1 ? -1 : this.shareWithin(node, area) * Math.sqrt(shapes[node * SHAPE + SPREAD_OF]);
    pieces = this.partsOf(area);
    let nodes = [area];
    while (nodes.length < (area === WORLD ? WORLD_PIECES : AREA_PIECES)) {
      const roughest = nodes.reduce((best, node) => (roughness(node) > roughness(best) ? node : best));
      if (roughness(roughest) < 0) break;
      const children = this.childrenOf(roughest).filter((child) => this.shareWithin(child, area) > 0.001);
      nodes = [...nodes.filter((node) => node !== roughest), ...children];
    }
    if (pieces.length === 1)
      pieces = nodes.map((node) => ({ node, share: this.shareWithin(node, area), peak: this.peakOf(node, area) }));
    pieces.sort((a, b) => b.share - a.share);
    this.pieces.set(area, pieces);
    return pieces;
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

  /** The leaves of a town that spans counties; else the area itself. */
  private partsOf(area: number): Piece[] {
    const { nextOfPlace } = this.tree;
    const { background } = this.prior;
    const leaves = [area];
    for (let leaf = nextOfPlace[area]; leaf !== area && this.holds(area, leaf); leaf = nextOfPlace[leaf])
      leaves.push(leaf);
    const total = leaves.reduce((sum, leaf) => sum + background[leaf], 0);
    return leaves.map((leaf) => ({ node: leaf, share: background[leaf] / total, peak: leaf }));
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

  /**
   * Sums a kernel over the tree, and lists the named areas that have `least` of it or hold the site's own.
   * A node of squared spread s², seen from a site blurred by s₀², adds share · h²/w · (1 + d²/w)^-2, for w = h² + s² + s₀².
   */
  private walk(area: number, squaredScale: number, least: number, found: AreaMass[]): number {
    const { ends, levels, shapes } = this.tree;
    const { opened, before } = this;
    const { shares } = this.prior;
    const x = shapes[area * SHAPE];
    const y = shapes[area * SHAPE + 1];
    const z = shapes[area * SHAPE + 2];
    const nearest = squaredScale + shapes[area * SHAPE + SPREAD_OF];
    let depth = 0;
    let sum = 0;
    for (let node = WORLD; node < ends.length; ) {
      const at = node * SHAPE;
      const end = ends[node];
      const squared = (shapes[at] - x) ** 2 + (shapes[at + 1] - y) ** 2 + (shapes[at + 2] - z) ** 2;
      const gap = Math.max(0, Math.sqrt(squared) - shapes[at + REACH_OF]);
      const share = shares[node] * squaredScale;
      const reach = nearest + gap * gap;
      opened[depth] = node;
      before[depth++] = sum;
      if (end > node + 1 && (share * nearest >= least * reach * reach || (area > node && area < end))) {
        node++;
        continue;
      }
      const width = nearest + shapes[at + SPREAD_OF];
      sum += (share * width) / ((width + squared) * (width + squared));
      for (node = end; depth > 0 && ends[opened[depth - 1]] === end; ) {
        const done = opened[--depth];
        const mass = sum - before[depth];
        if ((mass >= least || (area >= done && area < end)) && levels[done] !== LEVEL.unnamed)
          found.push({ node: done, mass });
      }
    }
    return sum;
  }

  private sumKernel(area: number, scale: number): AreaTable {
    const { ends, shapes } = this.tree;
    const squaredScale = SCALES_KM[scale] ** 2;
    const blur = shapes[area * SHAPE + SPREAD_OF];
    const own = (this.prior.shares[area] * squaredScale) / (squaredScale + 2 * blur);
    const least =
      LEAST_OPENED * Math.max(own, scale === 0 || area === WORLD ? 0 : 2 * this.around(area, scale - 1).mass);
    const found: AreaMass[] = [];
    const total = EMPTY_MASS * squaredScale + (area === WORLD ? 0 : this.walk(area, squaredScale, least, found));
    const inside = found.find(({ node }) => node === area)?.mass ?? 0;
    // The blur is doubt about where the site is, but it is surely in its own area, which a short step seldom leaves.
    const stays = 1 / (1 + SCALES_KM[scale] / Math.sqrt(3 * blur));
    const [was, now] = [inside / total, Math.max(inside / total, stays)];
    const outside = (1 - now) / (1 - was || 1);
    for (const entry of found) {
      if (entry.node >= area && entry.node < ends[area]) entry.mass *= now / was;
      else if (area > entry.node && area < ends[entry.node]) entry.mass = (entry.mass - inside) * outside + now * total;
      else entry.mass *= outside;
    }
    return toTable(found, total, total);
  }
}
