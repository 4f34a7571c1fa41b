import { WORLD } from '../../places/area-tree.ts';
import { parentOf, pathOf } from '../tally/geography.ts';
import type { Totals } from '../tally/tally.ts';

// What the unlabelled users' posteriors say of a part's share, apart from where the labelled users happen to live.
//
// Summed posteriors repeat the labels' own luck. But a held-out user's posterior is made like anyone's, and is out of
// fold. Let m be the part's share of the unlabelled users' posteriors in its area, and z = p(part) − m · p(area), which
// averages 0 over those users. If z averages a among held-out users who live in the part and b among the others,
//
//   θ · a + (1 − θ) · b = 0,       so       d = b / (b − a)
//
// This is estimation under label shift (Lipton, Wang and Smola 2018). Weighed with the labels by precision, it is the
// power-tuned estimate of PPI++ (Angelopoulos, Duchi and Zrnic 2023), and vanishes where posteriors tell nothing.

/** Sums over the held-out users, for one area. p is a user's probability of it, and P that of the area around it. */
export class HeldOutSums {
  /** Over those who live there: 1, p, p² and P. */
  members = 0;
  pInside = 0;
  pInsideSquared = 0;
  aroundInside = 0;
  /** Over all: p, p² and p · P. */
  p = 0;
  pSquared = 0;
  pAround = 0;
}

export interface Reading {
  /** d. */
  readonly share: number;
  /** Its variance is (1 − θ)² times the first and θ² times the second. */
  readonly ofOutside: number;
  readonly ofInside: number;
  readonly ofModel: number;
}

export const varianceAt = ({ ofOutside, ofInside, ofModel }: Reading, share: number): number =>
  (1 - share) ** 2 * ofOutside + share ** 2 * ofInside + ofModel;

/** A held-out user's home, and the probability that their posterior gives each area that it lists, `WORLD` first. */
export interface Probe {
  readonly home: number;
  readonly areas: readonly number[];
  readonly probabilities: readonly number[];
}

export function sumProbes(probes: readonly Probe[]): (area: number) => HeldOutSums {
  const [byArea, none] = [new Map<number, HeldOutSums>(), new HeldOutSums()];
  const sumsOf = (area: number): HeldOutSums =>
    byArea.get(area) ?? (byArea.set(area, new HeldOutSums()).get(area) as HeldOutSums);
  for (const { home, areas, probabilities } of probes) {
    const of = (area: number): number => (areas.includes(area) ? probabilities[areas.indexOf(area)] : 0);
    const around = (area: number): number => (area === WORLD ? 1 : of(parentOf(area)));
    for (let at = 0; at < areas.length; at++) {
      const sums = sumsOf(areas[at]);
      const p = probabilities[at];
      sums.p += p;
      sums.pSquared += p * p;
      sums.pAround += p * around(areas[at]);
    }
    for (const area of pathOf(home)) {
      const sums = sumsOf(area);
      const p = of(area);
      sums.members++;
      sums.pInside += p;
      sums.pInsideSquared += p * p;
      sums.aroundInside += around(area);
    }
  }
  return (area) => byArea.get(area) ?? none;
}

/** a and b start from what the posteriors would give if they were calibrated, which counts as this many held-out users. */
const IMAGINED = 3;
/** Held-out users are placed with fewer labels than the others, so a posterior's doubt may differ by this share. */
const FOLD_ERROR = 0.18;

/** `part` and `area` are the sums over the unlabelled users. */
export function readingOf(own: HeldOutSums, around: HeldOutSums, part: Totals, area: Totals): Reading | undefined {
  const m = part.listed / area.listed;
  const others = around.members - own.members;
  if (!(m > 0 && m < 1) || around.members < IMAGINED) return undefined;
  // Posteriors list no small probability, so an area may have more users than they give it.
  const share = Math.min(0.99, Math.max(m, own.members / around.members));
  const calibrated =
    Math.max(0, part.squared / part.listed - (m * area.squared) / area.listed) * Math.min(1, m / share);
  const inside = own.pInside - m * own.aroundInside;
  // Users from outside the area count with the others, since some of their posteriors stray into it.
  const outside = own.p - m * around.p - inside;
  const a = (inside + IMAGINED * calibrated) / (own.members + IMAGINED);
  const b = (outside - (IMAGINED * calibrated * share) / (1 - share)) / (others + IMAGINED);
  if (a <= 0 || a <= b) return undefined;
  const allSquares = own.pSquared - 2 * m * own.pAround + m * m * around.pSquared;
  const insideMean = inside / (own.members || 1);
  const outsideMean = outside / (others || 1);
  const insideSquares = Math.max(inside * insideMean, own.pInsideSquared * (1 - m) ** 2);
  // The imagined users have a spread too, which keeps a few small terms from seeming exact.
  const insideSpread =
    insideSquares - inside * insideMean + IMAGINED * calibrated * Math.max(0, 1 - m - calibrated + 0.3);
  const outsideSpread = Math.max(0, allSquares - insideSquares - outside * outsideMean) + 0.5 * Math.max(m, calibrated);
  return {
    share: b / (b - a),
    ofOutside: outsideSpread / ((others + IMAGINED) * (a - b)) ** 2,
    ofInside: insideSpread / ((own.members + IMAGINED) * (a - b)) ** 2,
    ofModel: ((FOLD_ERROR * share * Math.max(0, 1 - share - calibrated)) / (a - b)) ** 2,
  };
}
