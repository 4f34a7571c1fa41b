import { AREA_LEVELS, LEVEL } from '../../places/area-levels.ts';
import { WORLD } from '../../places/area-tree.ts';
import { sumOf } from '../../stats/sums.ts';
import { type Geography, levelOf } from '../tally/geography.ts';
import { STRATUM, type Stratum, SUM, type Tally } from '../tally/tally.ts';
import { estimateBiases } from './bias.ts';
import { type Masses, readingOf } from './reading.ts';
import type { Sample } from './samples.ts';
import { BASES, estimateShares, type Fit, fitShares, leadingOf, type Part } from './shares.ts';

// The authors of an area, exact homes aside, are the loose seeds and the reporters who are known to be in it, and its
// share of all the others. Shares are estimated from the world down, so that the levels agree: see `shares.ts`. The
// anchors' table is the base for the seeds'. With neither sample, the posteriors are summed as they are.

export interface Plan {
  readonly tally: Tally;
  readonly geography: Geography;
  isDivided(area: number): boolean;
  /** An area whose parts are all finer than this level is not divided. */
  readonly finestLevel: number;
  /** Whether an area's estimate is needed, where not all are. It comes out the same without the others. */
  readonly isWanted?: (area: number) => boolean;
  readonly samples: readonly Sample[];
  /** The strata of the others, and how many they are. */
  readonly strata: readonly Stratum[];
  readonly others: number;
  /** Whether only those of them who are named in an area count there. */
  readonly isUnknown: boolean;
  /** What was learnt for each sample and level. It is filled in, or else used as it is. */
  readonly fits: Map<string, Fit>;
}

export interface Estimate {
  readonly area: number;
  readonly authors: number;
  /** The variance of `authors` is the first, and the square of the second, which it shares with its siblings. */
  readonly variance: number;
  readonly sharedError: number;
  readonly postsEach: number;
  /** The seeds' δ: see `bias.ts`. */
  readonly bias: number;
  /** Its share of the known who are known only to a wider area; its share of the others; and that one's variance, as a part of its square. */
  readonly loose: number;
  readonly others: number;
  readonly othersVariance: number;
  /** The part of the variance that no sample can measure, which its own parts inherit. */
  readonly allowance: number;
}

/** Unless seeds check it, a count may be off by this share of itself, and by this share of what its people alone would give. */
const UNCHECKED_ERROR = { ofCount: 0.2, ofPeople: 0.05 };
/** What is merely summed or spread may be off by this share of its doubt. */
const DOUBT_ERROR = 0.6;
/** Of those who are named in an area, at least this share live there. */
const LEAST_RIGHT = 0.5;
/** An area with fewer authors is not divided. */
const FEWEST_AUTHORS = 0.1;

const KNOWN = [STRATUM.seeds, STRATUM.reporting];

type Share = Pick<Part, 'share' | 'variance' | 'bias'>;

interface Family {
  readonly parent: Estimate;
  readonly children: readonly number[];
  /** Each child's share of the parent's people. */
  readonly people: readonly number[];
}

function sumIn(tally: Tally, strata: readonly Stratum[], area: number, column?: number): number {
  let sum = 0;
  for (const stratum of strata) sum += tally.sum(stratum, area, column);
  return sum;
}

function normalised(values: readonly number[]): number[] {
  const total = sumOf(values, (value) => value);
  return values.map((value) => value / total || 0);
}

/** What the posteriors leave unlisted goes by people, but among countries as the collection lies. */
function summedShares({ tally, strata, isUnknown }: Plan, { parent, children, people }: Family): Share[] {
  const listed = children.map((area) => sumIn(tally, strata, area, isUnknown ? SUM.named : SUM.listed));
  const left = isUnknown ? 0 : Math.max(0, parent.others - sumOf(listed, (authors) => authors));
  const spread = parent.area === WORLD ? normalised(listed) : people;
  return children.map((area, at) => {
    const others = listed[at] + left * spread[at];
    const doubt = Math.max(0, others - sumIn(tally, strata, area, SUM.squared)) * (1 - spread[at] ** 2);
    return { share: others / parent.others || 0, variance: ((DOUBT_ERROR * doubt) / others) ** 2 || 0, bias: 0 };
  });
}

function sampledShares({ tally, strata, samples, fits }: Plan, families: readonly Family[], level: number): Share[][] {
  const massesOf = (area: number): Masses => [sumIn(tally, strata, area), sumIn(tally, strata, area, SUM.squared)];
  let bases: Part[][] | undefined;
  for (const { of, labelledIn, heldOutIn } of samples) {
    const parts = families.map(({ parent, children, people }, family) => {
      const [around, whole] = [heldOutIn(parent.area), massesOf(parent.area)];
      return children.map(
        (area, at): Part => ({
          base: bases?.[family][at].share ?? people[at],
          baseVariance: bases?.[family][at].variance ?? 0,
          labelled: labelledIn(area),
          reading: readingOf(heldOutIn(area), around, massesOf(area), whole),
          least: Math.min(1, (LEAST_RIGHT * sumIn(tally, strata, area, SUM.named)) / whole[0]) || 0,
          ...{ share: 0, variance: 0, bias: 0, biasVariance: 0 },
        }),
      );
    });
    const leading = leadingOf(parts, (own) => own.map(({ labelled }) => labelled));
    estimateBiases(parts, new Set(leading));
    const key = `${of} ${level} ${bases !== undefined}`;
    const fit = fits.get(key) ?? fitShares(leading, bases ? BASES.table : BASES.population);
    for (const family of parts) estimateShares(family, fit);
    fits.set(key, fit);
    bases = parts;
  }
  return bases as Part[][];
}

function divide(
  { tally, strata, samples }: Plan,
  { parent, children, people }: Family,
  shares: readonly Share[],
): Estimate[] {
  const known = children.map((area) => sumIn(tally, KNOWN, area));
  const left = parent.loose + Math.max(0, sumIn(tally, KNOWN, parent.area) - sumOf(known, (authors) => authors));
  const isChecked = samples.some(({ of }) => of === 'seeds');
  const uncheckedIn = (area: number, others: number): number =>
    tally.sum(STRATUM.reporting, area) + (isChecked ? 0 : others);
  const [uncheckedAround, everyone] = [uncheckedIn(parent.area, parent.others), [...KNOWN, ...strata]];
  return children.map((area, at) => {
    const { share, variance, bias } = shares[at];
    // Those who name only a region live where its people do.
    const [others, loose] = [
      parent.others * share,
      left * (levelOf(area) > LEVEL.region || !parent.others ? people[at] : share),
    ];
    const unchecked = uncheckedIn(area, others);
    const errors = [
      DOUBT_ERROR * loose * (1 - people[at]),
      UNCHECKED_ERROR.ofCount * unchecked * (1 - unchecked / uncheckedAround || 0),
      parent.area === WORLD ? 0 : UNCHECKED_ERROR.ofPeople * uncheckedAround * Math.sqrt(people[at] * (1 - people[at])),
    ];
    const byChance = known[at] - sumIn(tally, KNOWN, area, SUM.squared) + (others + loose) * (1 - share);
    const [authors, allowance] = [known[at] + loose + others, sumOf(errors, (error) => error ** 2)];
    const inherited = parent.allowance * (authors / parent.authors) ** 2;
    return {
      ...{ area, bias, loose, others, authors, allowance: allowance + inherited },
      othersVariance: (1 + parent.othersVariance) * (1 + variance) - 1,
      variance: byChance + others ** 2 * variance * (1 + parent.othersVariance) + allowance,
      sharedError: Math.sqrt(others ** 2 * parent.othersVariance + inherited),
      // The parent's figure counts as a hundredth of an author, which matters only where nobody is listed.
      postsEach:
        (sumIn(tally, everyone, area, SUM.posts) + 0.01 * parent.postsEach) / (sumIn(tally, everyone, area) + 0.01),
    };
  });
}

function neededOf({ samples, isWanted }: Plan, families: readonly Family[]): readonly Family[] {
  if (isWanted === undefined) return families;
  const leading = new Set(
    samples.flatMap(({ labelledIn }) =>
      leadingOf(families, ({ children }) => children.map((area) => labelledIn(area))),
    ),
  );
  return families.filter((family) => leading.has(family) || family.children.some(isWanted));
}

/** Every area that is reached, each after the one around it. */
export function estimateAreas(plan: Plan): Estimate[] {
  const { tally, geography, others, strata } = plan;
  const listed = sumIn(tally, [...KNOWN, ...strata], WORLD);
  const world: Estimate = {
    ...{ area: WORLD, authors: others + sumIn(tally, KNOWN, WORLD), variance: 0, sharedError: 0, bias: 0, loose: 0 },
    others,
    allowance: 0,
    othersVariance: ((DOUBT_ERROR * (others - sumIn(tally, strata, WORLD))) / others) ** 2 || 0,
    postsEach: sumIn(tally, [...KNOWN, ...strata], WORLD, SUM.posts) / listed,
  };
  /** By the level of their widest children. */
  const waiting = AREA_LEVELS.map((): Family[] => []);
  const enqueue = (parent: Estimate): void => {
    if (parent.authors < FEWEST_AUTHORS || !plan.isDivided(parent.area)) return;
    const children = geography.childrenOf(parent.area);
    const level = children.reduce((widest, area) => Math.min(widest, levelOf(area)), waiting.length);
    if (level <= plan.finestLevel)
      waiting[level].push({ parent, children, people: normalised(children.map((area) => geography.peopleOf(area))) });
  };
  enqueue(world);
  return waiting.flatMap((all, level) => {
    const families = neededOf(plan, all);
    const shares =
      plan.samples.length > 0 && families.length > 0
        ? sampledShares(plan, families, level)
        : families.map((family) => summedShares(plan, family));
    const estimates = families.flatMap((family, at) => divide(plan, family, shares[at]));
    estimates.forEach(enqueue);
    return estimates.filter(({ area }) => plan.isWanted?.(area) ?? true);
  });
}
