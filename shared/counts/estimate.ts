import { LEVEL } from '../places/area-levels.ts';
import { WORLD } from '../places/area-tree.ts';
import type { Geography } from './model/geography.ts';
import type { Sample } from './sample.ts';
import { type Stratum, SUM, type Tally } from './tally/tally.ts';

// How many of a stratum's users live in each area. Each area's total is shared among its children, from the world down,
// so that the levels agree. A child's share is the precision-weighted mean of two estimates (Fay and Herriot 1979):
//
//   model   m = its share of the summed posteriors                      with variance (τ · u)²
//   direct  d = its share of the seeds + γ · (m − m among held-out)     with variance σ² = m (1 − m) / seeds
//
// d is the prediction-powered estimate (Angelopoulos et al. 2023), for a share γ of the seeds held out. The model errs
// as if every user's log odds were off by τ, which moves the share by τ times u, the part of it that is in doubt. τ is
// fitted for each level, from how far d and m differ. So large areas follow the seeds, and small ones the model.

export interface AreaEstimate {
  readonly authors: number;
  readonly variance: number;
  /** The part of `authors` that is not in doubt. */
  readonly sure: number;
  readonly posts: number;
}

/** Where no sample tells how far a sum of posteriors is off: τ, and the error of the whole sum, as a share of it. */
export interface ModelError {
  readonly ofOdds: number;
  readonly ofAll: number;
}

/** τ before any seed is seen, which counts as this many areas' evidence; and the least that it can be. */
const [USUAL_ERROR, IMAGINED_AREAS, LEAST_ERROR] = [0.5, 5, 0.2];
/** The model is made from the same seeds, so it shares their luck: d − m has only this part of d's variance. */
const UNSHARED = 0.4;
/** The model's errors have heavy tails: Student's, with these degrees of freedom. */
const TAIL_FREEDOM = 6;
/** For the same reason, the mean of d and m is less sure than if they were independent. */
const VARIANCE_FACTOR = 1.9;
/** What posteriors leave unlisted is spread by population, and by this much as the collection lies. */
const OWN_SHARE = { inWorld: 0.99, elsewhere: 0.2 };
/** An area with fewer authors is not divided. */
const FEWEST_AUTHORS = 0.1;
/** τ is fitted on the children of this many of a level's largest areas. */
const LARGEST_AREAS = 60;

interface Part extends AreaEstimate {
  readonly area: number;
  /** The sum of the posteriors; and of that and their posts, what was spread to it from a wider area. */
  readonly mass: number;
  readonly spread: number;
  readonly spreadPosts: number;
  /** Of `authors`, from the shares that led to it. */
  readonly relativeVariance: number;
}

type Figures = Pick<Part, 'authors' | 'variance' | 'relativeVariance' | 'sure'>;
type Child = Pick<Part, 'area' | 'mass' | 'spread' | 'spreadPosts'> & { readonly doubt: number };

/** A child's two estimates, as shares of its parent. `seeds` would be in it if it held the whole parent. */
interface Shares extends Record<'model' | 'direct' | 'inDoubt' | 'seeds', number> {}

type SumOf = (area: number, column: number) => number;

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

function normalised(values: readonly number[]): number[] {
  const sum = total(values);
  return values.map((value) => (sum > 0 ? value / sum : 0));
}

function spreadOver(parent: Part, areas: number[], geography: Geography, sum: SumOf, sample?: Sample): Child[] {
  const listed = areas.map((area) => sum(area, SUM.listed));
  const [byListed, byPeople] = [normalised(listed), normalised(areas.map(geography.peopleOf))];
  const bySeeds = normalised(areas.map((area) => sample?.homes.weighted.get(area) ?? 0));
  const own = normalised(byListed.map((share, at) => share + bySeeds[at]));
  const ownShare = parent.area === WORLD ? OWN_SHARE.inWorld : OWN_SHARE.elsewhere;
  const prior = normalised(own.map((share, at) => ownShare * share + (1 - ownShare) * byPeople[at]));
  const left = Math.max(0, sum(parent.area, SUM.listed) - total(listed));
  const leftPosts = Math.max(0, sum(parent.area, SUM.posts) - total(areas.map((area) => sum(area, SUM.posts))));
  const open = normalised(areas.map((area, at) => prior[at] * Math.max(1e-9, left - sum(area, SUM.barred))));
  return areas.map((area, at) => {
    const spread = left * open[at] + parent.spread * prior[at];
    return {
      area,
      mass: listed[at] + spread,
      spread,
      spreadPosts: leftPosts * open[at] + parent.spreadPosts * prior[at],
      doubt: listed[at] - sum(area, SUM.squared) + spread * (1 - spread / (parent.mass || 1)),
    };
  });
}

function sharesOf(parent: Part, children: readonly Child[], sum: SumOf, sample: Sample): Shares[] {
  const { homes, predicted, weightIn } = sample;
  const at = (sums: ReadonlyMap<number, number>, area: number): number => sums.get(area) ?? 0;
  const seeds = total(children.map(({ area }) => at(homes.weighted, area)));
  const [listed, heldOut] = [parent.mass - parent.spread, at(predicted.weighted, parent.area)];
  const gain = seeds > 0 && listed > 0 ? (Math.min(1, heldOut / seeds) * listed) / parent.mass : 0;
  // Lopsided seeds draw the posteriors to them, by as much as weighting changes the held-out seeds' misplacement.
  const models = normalised(
    children.map(({ area, mass, spread }) => {
      const [weight, plain, weighted] = [weightIn(area), at(predicted.plain, area), at(predicted.weighted, area)];
      return spread + ((mass - spread) * weight * (plain + 0.5)) / (weighted + 0.5 * weight);
    }),
  );
  return children.map(({ area, mass, doubt }, child) => {
    const model = models[child];
    const gap = gain > 0 ? sum(area, SUM.listed) / listed - at(predicted.weighted, area) / heldOut : 0;
    return {
      model,
      direct: seeds > 0 ? at(homes.weighted, area) / seeds + gain * gap : model,
      inDoubt: model * Math.min(doubt / (mass || 1), 1 - model),
      seeds: seeds / weightIn(area),
    };
  });
}

/** By how much the square of d − m exceeds what chance explains, in seeds. */
const excessOf = ({ model, direct, seeds }: Shares): number =>
  (seeds * (direct - model)) ** 2 - UNSHARED * seeds * model * (1 - model);

/** τ², by weighted moments. */
function fitModelError(all: readonly Shares[]): number {
  let [excess, expected] = [IMAGINED_AREAS * USUAL_ERROR ** 2, IMAGINED_AREAS];
  for (const shares of all) {
    const { model, inDoubt, seeds } = shares;
    const reach = (seeds * inDoubt) ** 2;
    const weight = reach / (1 + UNSHARED * seeds * model * (1 - model) + 0.1 * reach) ** 2;
    excess += weight * excessOf(shares);
    expected += weight * reach;
  }
  return Math.max(LEAST_ERROR ** 2, excess / expected);
}

function combine(shares: Shares, squaredError: number): { share: number; variance: number } {
  const { model, direct, inDoubt, seeds } = shares;
  const usual = squaredError * inDoubt ** 2;
  if (seeds === 0) return { share: model, variance: usual };
  const ofModel = Math.max(usual, (TAIL_FREEDOM * usual + (excessOf(shares) - 1) / seeds ** 2) / (TAIL_FREEDOM + 1));
  const ofDirect = (model * (1 - model)) / seeds;
  const trust = ofDirect / (ofDirect + ofModel) || 0;
  const share = Math.min(1, Math.max(trust * model + (1 - trust) * direct, (trust * model) / 2));
  const sampling = trust * ofDirect + ((1 - trust) * share * (1 - share)) / seeds;
  return { share: ofModel > 0 ? share : model, variance: VARIANCE_FACTOR * (1 - trust) * sampling };
}

function correct(
  parent: Part,
  children: readonly Child[],
  shares: readonly Shares[],
  error: number,
  sample: Sample,
): Figures[] {
  const combined = shares.map((own) => combine(own, error));
  const corrected = normalised(combined.map(({ share }) => share));
  const ofWeights = children.map(({ area }) => sample.seeding.get(area)?.variance ?? 0);
  // Doubt about one child's weight moves its share one way, and all the others' the other way.
  const ofAll = total(ofWeights.map((variance, at) => variance * corrected[at] ** 2));
  return children.map(({ mass, doubt }, at) => {
    const [share, authors] = [corrected[at], corrected[at] * parent.authors];
    const relativeVariance =
      parent.relativeVariance + combined[at].variance / (share ** 2 || 1) + ofAll + ofWeights[at] * (1 - 2 * share);
    return {
      authors,
      sure: 0,
      relativeVariance,
      variance: relativeVariance * authors ** 2 + (doubt * authors) / (mass || 1),
    };
  });
}

function uncorrected({ mass, doubt }: Child, whole: number, { ofOdds, ofAll }: ModelError): Figures {
  const variance = doubt + (ofOdds * doubt) ** 2 + (ofAll * mass * (1 - mass / whole)) ** 2;
  return { authors: mass, variance, relativeVariance: 0, sure: ofAll > 0 ? 0 : Math.max(0, mass - 4 * doubt) };
}

/** Posteriors put some of even the held-out seeds where no seed lives. As large a share of the others is taken back from there. */
function wholeOf(sum: SumOf, unseeded: number, sample?: Sample): Part {
  const mass = sum(WORLD, SUM.listed);
  const authors = Math.min(mass + unseeded, mass / (sample?.placedShare ?? 1));
  const relativeVariance = ((USUAL_ERROR * (authors - mass)) / authors) ** 2;
  const posts = (sum(WORLD, SUM.posts) * authors) / mass;
  return { area: WORLD, authors, mass, posts, relativeVariance, variance: 0, sure: 0, spread: 0, spreadPosts: 0 };
}

/**
 * Every area down to a level that has any of the stratum's users. Without a sample, the posteriors are summed as they are.
 * With `onlyLargest`, only the largest areas are divided into towns, which is far quicker.
 */
export function estimateStratum(
  tally: Tally,
  stratum: Stratum,
  geography: Geography,
  finest: number,
  check: Sample | ModelError,
  onlyLargest = false,
): ReadonlyMap<number, AreaEstimate> {
  const sample = 'homes' in check ? check : undefined;
  const sum: SumOf = (area, column) => tally.sum(stratum, area, column);
  const parts = new Map<number, Part>();
  /** The areas still to divide, by the level of their widest children. */
  const waiting = Array.from({ length: finest + 1 }, (): { parent: Part; areas: number[] }[] => []);
  const settle = (part: Part): void => {
    parts.set(part.area, part);
    if (part.authors < FEWEST_AUTHORS || (part.area !== WORLD && geography.levelOf(part.area) >= finest)) return;
    const areas = geography.childrenOf(part.area);
    const level = areas.reduce((widest, area) => Math.min(widest, geography.levelOf(area)), finest + 1);
    waiting[level]?.push({ parent: part, areas });
  };
  settle(wholeOf(sum, tally.unseeded(), sample));
  for (const [level, parents] of waiting.entries()) {
    parents.sort((a, b) => b.parent.authors - a.parent.authors || a.parent.area - b.parent.area);
    const families = parents
      .slice(0, onlyLargest && level === LEVEL.place ? LARGEST_AREAS : undefined)
      .map(({ parent, areas }) => {
        const children = spreadOver(parent, areas, geography, sum, sample);
        return { parent, children, shares: sample ? sharesOf(parent, children, sum, sample) : [] };
      });
    const error = fitModelError(families.slice(0, LARGEST_AREAS).flatMap(({ shares }) => shares));
    for (const { parent, children, shares } of families) {
      const estimates =
        'homes' in check
          ? correct(parent, children, shares, error, check)
          : children.map((child) => uncorrected(child, sum(WORLD, SUM.listed), check));
      const postShares = normalised(
        children.map(
          ({ area, mass, spreadPosts }, at) =>
            ((sum(area, SUM.posts) + spreadPosts) * estimates[at].authors) / (mass || 1),
        ),
      );
      children.forEach(({ area, mass, spread, spreadPosts }, at) => {
        const { authors, variance, relativeVariance, sure } = estimates[at];
        settle({
          area,
          mass,
          spread,
          spreadPosts,
          authors,
          variance,
          relativeVariance,
          sure,
          posts: parent.posts * postShares[at],
        });
      });
    }
  }
  return parts;
}
