import { loadAreaTree } from '../../places/area-tree.ts';
import type { Scratch } from '../evidence/scratch.ts';
import type { Posterior } from '../posterior.ts';

/** The probability of each named area, as kernels/fusion/areas.ts sums it. */
export class AreaMasses {
  /** By node, until the next `sum`. The scratch lists those that are not 0. */
  readonly masses: Float32Array;

  constructor(scratch: Scratch) {
    const { buffer, byteOffset, length } = scratch.room('area masses', loadAreaTree().ends.length);
    this.masses = new Float32Array(buffer, byteOffset, length);
  }

  /** Returns the weight of the components that are at sea. */
  sum({ size, remainder, prior }: Posterior): number {
    return prior.areas.enter().sumAreas(this.masses.byteOffset, size, remainder);
  }
}
