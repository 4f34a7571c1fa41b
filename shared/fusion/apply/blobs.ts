import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { SHAPE, SPREAD_OF, WORLD, widenTo } from '../../places/area-tree.ts';
import type { Scratch } from '../evidence/scratch.ts';
import { LEAST_BLOB, MOST_BLOBS } from '../evidence/scratch.ts';
import type { Posterior } from '../posterior.ts';
import type { AreaShapes } from '../prior/area-shapes.ts';

/** Of those who live where no seed does, this share is put in the rest of the collection's main country. */
const UNSEEDED_AT_HOME = 0.5;
/** The most of a blob's own distance that a draw goes, as a share of its users. */
const DRAWN_SHARE = 0.95;

/** The posterior in terms of distances: each scale of each component, and each piece of an area, as a round blob. */
export class Blobs {
  count = 0;
  /** The first blobs are the rings of kernels. Each later one may be a piece of an area, or else has -1 here. */
  private rings = 0;
  private readonly nodes = new Int32Array(MOST_BLOBS);
  /** They hold each blob's weight, centre and typical squared spread. */
  private readonly buffers: Scratch['floats'];

  constructor({ floats }: Scratch) {
    this.buffers = floats;
  }

  fill({ scratch, size, sites, weights, isArea, remainder, unseeded, prior }: Posterior, drift: number): void {
    const { areas, siteAreas } = prior;
    this.count = this.rings = scratch.loops.cutIntoRings(size, drift, LEAST_BLOB);
    for (let component = 0; component < size; component++)
      if (isArea[component]) this.addArea(areas, siteAreas[sites[component]], weights[component]);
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
    const leaf =
      at < this.rings || this.nodes[at] < 0 ? -1 : areas.leafAt(this.nodes[at], hashFraction(mixHashes(hash, 1)));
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

  private addArea(areas: AreaShapes, area: number, weight: number): void {
    if (weight < LEAST_BLOB) return;
    const pieces = areas.piecesOf(area);
    for (let at = 0; at < pieces.length && weight * pieces[at].share >= LEAST_BLOB; at++) {
      this.addNode(areas, pieces[at].node, weight * pieces[at].share, pieces[at].node);
    }
  }

  private addNode({ tree: { shapes } }: AreaShapes, node: number, weight: number, drawnFrom: number): void {
    if (weight < LEAST_BLOB) return;
    const { buffers } = this;
    const at = this.count++;
    buffers.blobWeights[at] = weight;
    buffers.blobXs[at] = shapes[node * SHAPE];
    buffers.blobYs[at] = shapes[node * SHAPE + 1];
    buffers.blobZs[at] = shapes[node * SHAPE + 2];
    buffers.blobSpreads[at] = shapes[node * SHAPE + SPREAD_OF];
    this.nodes[at] = drawnFrom;
  }
}
