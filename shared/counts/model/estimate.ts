import { LEVEL } from '../../places/area-levels.ts';
import { WORLD } from '../../places/area-tree.ts';
import { totalOf } from '../../stats/sums.ts';
import { type Geography, levelOf } from '../tally/geography.ts';
import { STRATUM, type Stratum, type Tally } from '../tally/tally.ts';
import { estimateBiases } from './bias.ts';
import { Family } from './family.ts';
import { readingOf } from './reading.ts';
import type { Sample } from './samples.ts';
import { BASES, estimateShares, fitShares } from './shares.ts';
import type { Fit } from './trial.ts';

// The authors of an area, exact homes aside, are the loose seeds and the reporters who are known to be in it, and its
// share of all the others. Shares are estimated from the world down, so that the levels agree: see `shares.ts`. The
// anchors' table is the base for the seeds'. With neither sample, the posteriors are summed as they are.

export interface Plan {
  readonly tally: Tally;
  readonly geography: Geography;
  isDivided(area: number): boolean;
  /** An area whose parts are all finer than this level is not divided. */
  readonly finestLevel: number;
  /** Whether a town's estimate is needed, where only those of some towns are. It comes out the same without the others. */
  readonly isWanted?: (area: number) => boolean;
  readonly samples: readonly Sample[];
  /** The strata of the others, and how many they are. */
  readonly strata: readonly Stratum[];
  readonly others: number;
  /** Whether only those of them who are named in an area count there. */
  readonly isUnknown: boolean;
  /** What was learnt for each sample and level, and each whole level's estimates. They are filled in, or else used as they are. */
  readonly fits: Map<string, Fit>;
  readonly levels: (readonly Estimate[])[];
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

/** A level's model is fitted on the areas with most labelled users, up to about this many parts. */
const FITTED_PARTS = 2500;

const KNOWN = [STRATUM.seeds, STRATUM.reporting];

interface Division {
  readonly parent: Estimate;
  readonly children: readonly number[];
}

function normalised(values: Float64Array): Float64Array {
  const total = totalOf(values);
  for (let at = 0; at < values.length; at++) values[at] = values[at] / total || 0;
  return values;
}

/** Each child's share of the parent's people. */
const peopleOf = ({ geography }: Plan, { children }: Division): Float64Array =>
  normalised(new Float64Array(children.map((area) => geography.peopleOf(area))));

/** What the posteriors leave unlisted goes by people, but among countries as the collection lies. */
function summedShares(
  { tally, strata, isUnknown }: Plan,
  { parent, children }: Division,
  people: Float64Array,
): Family {
  const totals = children.map((area) => tally.totals(strata, area));
  const listed = new Float64Array(totals.map((own) => (isUnknown ? own.named : own.listed)));
  const left = isUnknown ? 0 : Math.max(0, parent.others - totalOf(listed));
  const family = new Family(parent.area === WORLD ? normalised(listed.slice()) : people);
  family.bases.forEach((spread, at) => {
    const others = listed[at] + left * spread;
    const doubt = Math.max(0, others - totals[at].squared) * (1 - spread ** 2);
    family.shares[at] = others / parent.others || 0;
    family.variances[at] = ((DOUBT_ERROR * doubt) / others) ** 2 || 0;
  });
  return family;
}

function observe({ tally, strata }: Plan, sample: Sample, { parent, children }: Division, family: Family): Family {
  const [around, whole] = [sample.heldOutIn(parent.area), tally.totals(strata, parent.area)];
  for (let at = 0; at < children.length; at++) {
    const own = tally.totals(strata, children[at]);
    family.labelled[at] = sample.labelledIn(children[at]);
    family.readings.push(own.listed > 0 ? readingOf(sample.heldOutIn(children[at]), around, own, whole) : undefined);
    family.least[at] = Math.min(1, (LEAST_RIGHT * own.named) / whole.listed) || 0;
  }
  return family;
}

/** The divisions from which a level's model is learnt. */
function leadingOf(divisions: readonly Division[], { labelledIn }: Sample): Division[] {
  const ranked: { division: Division; labelled: number }[] = [];
  for (const division of divisions) {
    const { parent, children } = division;
    if (children.length < 2 || labelledIn(parent.area) === 0) continue;
    let labelled = 0;
    for (let at = 0; at < children.length; at++) labelled += labelledIn(children[at]);
    if (labelled > 0) ranked.push({ division, labelled });
  }
  ranked.sort((a, b) => b.labelled - a.labelled);
  let count = 0;
  for (let size = 0; size < FITTED_PARTS && count < ranked.length; count++)
    size += ranked[count].division.children.length;
  return ranked.slice(0, count).map(({ division }) => division);
}

function divide(plan: Plan, { parent, children }: Division, people: Float64Array, family: Family): Estimate[] {
  const { tally, strata, samples, isWanted } = plan;
  const knowns = children.map((area) => tally.totals(KNOWN, area));
  const knownBelow = knowns.reduce((sum, { listed }) => sum + listed, 0);
  const left = parent.loose + Math.max(0, tally.totals(KNOWN, parent.area).listed - knownBelow);
  const isChecked = samples.some(({ of }) => of === 'seeds');
  const uncheckedAround = tally.sum(STRATUM.reporting, parent.area) + (isChecked ? 0 : parent.others);
  const estimates: Estimate[] = [];
  for (let at = 0; at < children.length; at++) {
    const area = children[at];
    if (isWanted?.(area) === false) continue;
    const known = knowns[at];
    const inferred = tally.totals(strata, area);
    const share = family.shares[at];
    const variance = family.variances[at];
    const others = parent.others * share;
    // Those who name only a region live where its people do.
    const loose = left * (levelOf(area) > LEVEL.region || !parent.others ? people[at] : share);
    const unchecked = tally.sum(STRATUM.reporting, area) + (isChecked ? 0 : others);
    const allowance =
      (DOUBT_ERROR * loose * (1 - people[at])) ** 2 +
      (UNCHECKED_ERROR.ofCount * unchecked * (1 - unchecked / uncheckedAround || 0)) ** 2 +
      (parent.area === WORLD ? 0 : (UNCHECKED_ERROR.ofPeople * uncheckedAround) ** 2 * people[at] * (1 - people[at]));
    const byChance = known.listed - known.squared + (others + loose) * (1 - share);
    const authors = known.listed + loose + others;
    const inherited = parent.allowance * (authors / parent.authors) ** 2;
    estimates.push({
      area,
      authors,
      variance: byChance + others ** 2 * variance * (1 + parent.othersVariance) + allowance,
      sharedError: Math.sqrt(others ** 2 * parent.othersVariance + inherited),
      // The parent's figure counts as a hundredth of an author, which matters only where nobody is listed.
      postsEach: (known.posts + inferred.posts + 0.01 * parent.postsEach) / (known.listed + inferred.listed + 0.01),
      bias: family.biases[at],
      loose,
      others,
      othersVariance: (1 + parent.othersVariance) * (1 + variance) - 1,
      allowance: allowance + inherited,
    });
  }
  return estimates;
}

/** Those of `parents` whose widest children are of a level. */
function divisionsAt({ geography, isDivided }: Plan, parents: readonly Estimate[], level: number): Division[] {
  const divisions: Division[] = [];
  for (const parent of parents) {
    if (parent.authors < FEWEST_AUTHORS || !isDivided(parent.area)) continue;
    const children = geography.childrenOf(parent.area);
    let widest = Number.POSITIVE_INFINITY;
    for (let at = 0; at < children.length; at++) widest = Math.min(widest, levelOf(children[at]));
    if (widest === level) divisions.push({ parent, children });
  }
  return divisions;
}

function estimateLevel(plan: Plan, parents: readonly Estimate[], level: number): Estimate[] {
  const [{ samples, fits, isWanted }, all] = [plan, divisionsAt(plan, parents, level)];
  if (all.length === 0) return [];
  const leaders = samples.map((sample) => leadingOf(all, sample));
  const leading = new Set(leaders.flat());
  const divisions = isWanted ? all.filter((own) => leading.has(own) || own.children.some(isWanted)) : all;
  const people = divisions.map((division) => peopleOf(plan, division));
  let families = samples.length > 0 ? [] : divisions.map((division, at) => summedShares(plan, division, people[at]));
  for (const [turn, sample] of samples.entries()) {
    const start = (at: number): Family =>
      turn > 0 ? new Family(families[at].shares, families[at].variances) : new Family(people[at]);
    families = divisions.map((division, at) => observe(plan, sample, division, start(at)));
    const fitted = leaders[turn].map((division) => families[divisions.indexOf(division)]);
    estimateBiases(families, fitted);
    const key = `${sample.of} ${level} ${turn}`;
    const fit = fits.get(key) ?? fitShares(fitted, turn > 0 ? BASES.table : BASES.population);
    for (const family of families) estimateShares(family, fit);
    fits.set(key, fit);
  }
  return divisions.flatMap((division, at) => divide(plan, division, people[at], families[at]));
}

/** Every area that is reached, each after the one around it. */
export function estimateAreas(plan: Plan): readonly Estimate[] {
  const { tally, others, strata, levels, finestLevel, isWanted } = plan;
  const [known, inferred] = [tally.totals(KNOWN, WORLD), tally.totals(strata, WORLD)];
  let reached: Estimate[] = [
    {
      area: WORLD,
      authors: others + known.listed,
      variance: 0,
      sharedError: 0,
      postsEach: (known.posts + inferred.posts) / (known.listed + inferred.listed),
      bias: 0,
      loose: 0,
      others,
      othersVariance: ((DOUBT_ERROR * (others - inferred.listed)) / others) ** 2 || 0,
      allowance: 0,
    },
  ];
  for (let level = 0; level <= finestLevel; level++) {
    if (isWanted && level === finestLevel)
      return [...reached.filter(({ area }) => isWanted(area)), ...estimateLevel(plan, reached, level)];
    levels[level] ??= estimateLevel({ ...plan, isWanted: undefined }, reached, level);
    reached = reached.concat(levels[level]);
  }
  return reached.slice(1);
}
