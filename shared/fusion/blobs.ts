import { hashFraction, mixHashes } from '../bytes/hash.ts';
import { LEVEL } from '../geo/area-levels.ts';
import { SHAPE, SPREAD_OF, WORLD, widenTo } from '../geo/area-tree.ts';
import type { Scratch } from './evidence/scratch.ts';
import { LEAST_BLOB, MOST_BLOBS } from './evidence/scratch.ts';
import type { Posterior } from './posterior.ts';
import type { AreaShapes } from './prior/area-shapes.ts';
import { SCALES } from './prior/scales.ts';
import { RING, RING_FIELD } from './prior/seed-density.ts';
import { cellOf, finestScaleOf, SITE } from './prior/sites.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';

/** Of those who live where no seed does, this share is put in the rest of the collection's main country. */
const UNSEEDED_AT_HOME = 0.5;
/** The most of a blob's own distance that a draw goes, as a share of its users. */
const DRAWN_SHARE = 0.95;

/** The posterior in terms of distances: each scale of each component, and each piece of an area, as a round blob. */
export class Blobs {
  count = 0;
  /** For each blob, the piece of an area that it is, or -1. Its weight, centre and typical squared spread are in the buffers. */
  private readonly nodes = new Int32Array(MOST_BLOBS);
  private readonly buffers: Scratch['floats'];

  constructor({ floats }: Scratch) {
    this.buffers = floats;
  }

  fill({ size, sites, weights, isArea, bandwidths, remainder, unseeded, prior }: Posterior, drift: number): void {
    const { areas, siteAreas } = prior;
    this.count = 0;
    for (let component = 0; component < size; component++) {
      const site = sites[component];
      if (weights[component] < LEAST_BLOB) continue;
      if (isArea[component]) {
        this.addArea(areas, siteAreas[site], weights[component]);
        continue;
      }
      this.addRings(prior, site, weights[component], bandwidths, component * SCALES, drift);
    }
    this.addArea(areas, WORLD, remainder);
    if (unseeded > 0) this.addUnseeded(areas, unseeded);
    for (let spare = this.count; spare < this.count + 3; spare++) this.buffers.blobWeights[spare] = 0;
  }

  private addUnseeded(areas: AreaShapes, unseeded: number): void {
    this.addNode(
      areas,
      widenTo(areas.tree, areas.piecesOf(WORLD)[0].peak, LEVEL.country),
      UNSEEDED_AT_HOME * unseeded,
      -1,
    );
    this.addNode(areas, WORLD, (1 - UNSEEDED_AT_HOME) * unseeded, -1);
  }

  /** Draws a home: from the blob at a fraction of the way through the weights, and within it by a hash. False for the weight that no blob has. */
  draw(areas: AreaShapes, fraction: number, hash: number, home: Float64Array): boolean {
    const { blobWeights, blobXs, blobYs, blobZs, blobSpreads } = this.buffers;
    let at = 0;
    for (let left = fraction; at < this.count && left >= blobWeights[at]; at++) left -= blobWeights[at];
    if (at === this.count) return false;
    const leaf = this.nodes[at] < 0 ? -1 : areas.leafAt(this.nodes[at], hashFraction(mixHashes(hash, 1)));
    const [x, y, z, spread] =
      leaf < 0 ? [blobXs[at], blobYs[at], blobZs[at], blobSpreads[at]] : areas.tree.shapes.subarray(leaf * SHAPE);
    const share = DRAWN_SHARE * hashFraction(mixHashes(hash, 2));
    const km = Math.sqrt((-spread * Math.log(1 - share)) / Math.LN2);
    const angle = 2 * Math.PI * hashFraction(mixHashes(hash, 3));
    const [ring, length] = [Math.hypot(x, y) || 1, Math.hypot(x, y, z) || 1];
    const [east, north] = [(km * Math.cos(angle)) / ring, (km * Math.sin(angle)) / length];
    home[0] = x - east * y - (north * z * x) / ring;
    home[1] = y + east * x - (north * z * y) / ring;
    home[2] = z + north * ring;
    return true;
  }

  /** A wide kernel takes in the site's own street and town too, as far as the prior is there, so kernels are cut into rings. */
  private addRings(
    { sites, rings, siteSpreads }: SpatialPrior,
    site: number,
    weight: number,
    bandwidths: Float64Array,
    first: number,
    drift: number,
  ): void {
    const at = site * SITE;
    const finest = finestScaleOf(sites, site);
    const cell = cellOf(sites, site) * SCALES;
    let perUser = 0;
    for (let scale = SCALES - 1; scale >= finest; scale--) {
      const ring = (cell + scale) * RING;
      perUser += (weight * bandwidths[first + scale]) / rings[ring + RING_FIELD.within];
      const share =
        perUser * (rings[ring + RING_FIELD.within] - (scale > finest ? rings[ring - RING + RING_FIELD.within] : 0));
      if (share < LEAST_BLOB) continue;
      if (scale === finest && siteSpreads[site] > 0)
        this.add(share, sites[at], sites[at + 1], sites[at + 2], siteSpreads[site], -1);
      else {
        const x = sites[at] + drift * rings[ring];
        const y = sites[at + 1] + drift * rings[ring + 1];
        const z = sites[at + 2] + drift * rings[ring + 2];
        // The spread is from the site, so the part of it that the drift has covered is taken out.
        const moved = drift * drift * (rings[ring] ** 2 + rings[ring + 1] ** 2 + rings[ring + 2] ** 2);
        this.add(
          share,
          x,
          y,
          z,
          Math.max(rings[ring + RING_FIELD.spread] / 3, rings[ring + RING_FIELD.spread] - moved) + siteSpreads[site],
          -1,
        );
      }
    }
  }

  private addArea(areas: AreaShapes, area: number, weight: number): void {
    if (weight < LEAST_BLOB) return;
    const pieces = areas.piecesOf(area);
    for (let at = 0; at < pieces.length && weight * pieces[at].share >= LEAST_BLOB; at++) {
      this.addNode(areas, pieces[at].node, weight * pieces[at].share, pieces[at].node);
    }
  }

  private addNode({ tree: { shapes } }: AreaShapes, node: number, weight: number, drawnFrom: number): void {
    const at = node * SHAPE;
    if (weight >= LEAST_BLOB)
      this.add(weight, shapes[at], shapes[at + 1], shapes[at + 2], shapes[at + SPREAD_OF], drawnFrom);
  }

  private add(weight: number, x: number, y: number, z: number, spread: number, node: number): void {
    const { buffers } = this;
    const at = this.count++;
    buffers.blobWeights[at] = weight;
    buffers.blobXs[at] = x;
    buffers.blobYs[at] = y;
    buffers.blobZs[at] = z;
    buffers.blobSpreads[at] = spread;
    this.nodes[at] = node;
  }
}
