import { MODES } from './evidence/messages.ts';
import { MOST_SPOTS, type Posterior } from './posterior.ts';
import { KERNELS, nearestScale } from './prior/scales.ts';
import { kernelsBetween } from './prior/sites.ts';

/** A spot joins a mode where the kernel is above this, which is within one and a half times the scale. */
const JOINS = 0.1;

/** The scale at which two guesses count as one: a metropolis on a continent, a town in a small country. */
function areaScale(extentKm: number): number {
  return Math.max(1, Math.min(3, nearestScale(extentKm / 15)));
}

/** A posterior summed up as its few likeliest areas. Reused from user to user. */
export class Modes {
  count = 0;
  readonly sites = new Int32Array(MODES);
  readonly probabilities = new Float64Array(MODES);
  private readonly left = new Float64Array(MOST_SPOTS);
  private readonly pairs = new Float32Array(MOST_SPOTS * MOST_SPOTS);
  private readonly scale: number;

  constructor(extentKm: number) {
    this.scale = areaScale(extentKm);
  }

  areOneArea(sites: Float32Array, first: number, second: number): boolean {
    return KERNELS[kernelsBetween(sites, first, second) + this.scale] >= JOINS;
  }

  /** Takes out of the posterior what lies around a seed's home, and gives its weight. */
  takeAround({ size, sites, weights, prior }: Posterior, home: number): number {
    let taken = 0;
    for (let spot = 0; spot < size; spot++) {
      const part = weights[spot] * KERNELS[kernelsBetween(prior.sites, home, sites[spot]) + this.scale + 1];
      weights[spot] -= part;
      taken += part;
    }
    return taken;
  }

  /** Greedily: the spot with the most weight around it heads a mode, and takes its neighbours out of the running. */
  find({ size, sites, weights, prior }: Posterior, most: number, leastMode: number): void {
    const { left, pairs, scale } = this;
    for (let spot = 0; spot < size; spot++) {
      left[spot] = weights[spot];
      pairs[spot * size + spot] = 1;
      for (let other = 0; other < spot; other++) {
        const kernel = KERNELS[kernelsBetween(prior.sites, sites[spot], sites[other]) + scale];
        pairs[spot * size + other] = pairs[other * size + spot] = kernel;
      }
    }
    for (this.count = 0; this.count < most; this.count++) {
      let head = -1;
      let best = this.count === 0 ? 0 : leastMode;
      for (let spot = 0; spot < size; spot++) {
        if (left[spot] === 0) continue;
        let near = 0;
        for (let other = 0; other < size; other++) near += left[other] * pairs[spot * size + other];
        if (near <= best) continue;
        best = near;
        head = spot;
      }
      if (head < 0) return;
      let probability = 0;
      for (let other = 0; other < size; other++) {
        if (pairs[head * size + other] < JOINS) continue;
        probability += left[other];
        left[other] = 0;
      }
      this.sites[this.count] = sites[head];
      this.probabilities[this.count] = probability;
    }
  }
}
