import { USER } from '../../run/shards.ts';
import { everyPage, findValues } from '../../stored/page-index.ts';
import { readPage } from '../../stored/pages.ts';
import type { RunReader } from '../../stored/reader.ts';
import { readAuthor } from '../../stored/user-record.ts';
import { Design } from '../design.ts';
import type { Observations } from '../given/observations.ts';
import { type Cohort, mustOmitPrior } from '../model/counts.ts';
import type { TableAreas } from '../table/areas.ts';
import type { Valued } from '../table/table.ts';
import { digestOf, nodeFinder, SUMMARY_FILE, type Summary, unpackSummary } from './summary.ts';
import { type Author, blankAuthor, isCounted, Tally } from './tally.ts';

// Finds in a stored run the authors that a table is of. Erased people are in none of them.

const KEYS_A_BATCH = 5000;

const newTally = ({ catalogue }: RunReader, maxRadiusKm?: number, summary?: Summary): Tally =>
  Object.assign(new Tally(catalogue.areas.length > 0, maxRadiusKm), { omitsPrior: summary?.tally.omitsPrior ?? false });

/** Visits those of some accounts that the run has. Sorted keys share their pages. */
async function visitAuthors(
  { storage, catalogue }: RunReader,
  keys: readonly string[],
  visit: (key: string, author: Author, linkedKeys: readonly string[]) => void,
): Promise<void> {
  const [author, nodeOf] = [blankAuthor(), nodeFinder(catalogue.likelyAreas)];
  for (let first = 0; first < keys.length; first += KEYS_A_BATCH) {
    const batch = keys.slice(first, first + KEYS_A_BATCH);
    (await findValues(storage, catalogue.users, batch)).forEach((value, at) => {
      if (value) visit(batch[at], author, readAuthor(value, author, nodeOf));
    });
  }
}

/** The stored summary, less the erased accounts that the pages still hold. */
export async function loadSummary(run: RunReader, erased: ReadonlySet<string>): Promise<Summary | undefined> {
  const bytes = await run.storage.readFile(SUMMARY_FILE);
  if (bytes === undefined) return undefined;
  const { tally, heldOut, removed } = unpackSummary(bytes, newTally(run));
  const alreadyOut = new Set(removed);
  const keys = [...erased].filter((key) => !alreadyOut.has(digestOf(key)));
  await visitAuthors(run, keys.sort(), (_, author) => tally.add(author, -1));
  const kept = heldOut.filter(({ key }) => !erased.has(key));
  tally.omitsPrior = mustOmitPrior({ tally, heldOut: kept });
  return { tally, heldOut: kept, removed: [...erased].map(digestOf).sort() };
}

/** Whether counting must read every user. */
export const needsEveryUser = ({ record }: RunReader, maxRadiusKm?: number): boolean =>
  maxRadiusKm !== undefined || record.files?.[SUMMARY_FILE] === undefined;

/** Seeds correct a count only if they would have passed its limits themselves: this one, and the run's own. */
function tighterRadius({ record }: RunReader, maxRadiusKm?: number): number | undefined {
  const limits = [maxRadiusKm, record.options.maxRadius].filter((limit) => limit !== undefined);
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

export async function allAuthors(run: RunReader, maxRadiusKm?: number): Promise<Cohort> {
  const erased = await run.erasedKeys();
  const summary = await loadSummary(run, erased);
  const rest = { heldOut: summary?.heldOut ?? [], maxRadiusKm: tighterRadius(run, maxRadiusKm) };
  if (summary && !needsEveryUser(run, maxRadiusKm)) return { tally: summary.tally, ...rest };
  const [tally, author, nodeOf] = [
    newTally(run, maxRadiusKm, summary),
    blankAuthor(),
    nodeFinder(run.catalogue.likelyAreas),
  ];
  for await (const pages of everyPage(run.storage, run.catalogue.users)) {
    for (const page of pages) {
      readPage(page, (key, value) => {
        if (erased.size > 0 && erased.has(key)) return;
        readAuthor(value, author, nodeOf);
        tally.add(author);
      });
    }
  }
  return { tally, ...rest };
}

/** For each person with values under their other accounts, those accounts. */
async function aliasesAmong(run: RunReader, keys: readonly string[]): Promise<Map<string, string[]>> {
  const aliases = new Map<string, string[]>();
  if (!run.record.inputs.some(({ kind }) => kind === 'identities')) return aliases;
  await visitAuthors(run, keys, (key, { flags }, [main]) => {
    if (flags & USER.alias) aliases.set(main, [...(aliases.get(main) ?? []), key]);
  });
  return aliases;
}

export interface ValuedAuthors {
  readonly whole: Valued;
  /** In order. */
  readonly periods?: ReadonlyMap<string, Valued>;
  /** How many of the accounts are authors of the run. */
  readonly found: number;
}

export async function authorsWithValues(
  run: RunReader,
  observations: Observations,
  areas: TableAreas,
  maxRadiusKm?: number,
): Promise<ValuedAuthors> {
  const { accounts, isAny, hasPeriods } = observations;
  const erased = await run.erasedKeys();
  const summary = await loadSummary(run, erased);
  const seeds = new Map(summary?.heldOut.map((seed) => [seed.key, seed]));
  const given = [...accounts.keys()].filter((key) => !erased.has(key)).sort();
  const aliases = await aliasesAmong(run, given);
  const newCohort = () => ({
    tally: newTally(run, maxRadiusKm, summary),
    design: new Design(areas),
    heldOut: [] as Summary['heldOut'][number][],
    values: new Map<string, number>(),
    maxRadiusKm: tighterRadius(run, maxRadiusKm),
  });
  const cohorts = new Map([['', newCohort()]]);
  const enrol = (period: string, key: string, author: Author, sum: number, count: number): void => {
    const cohort = cohorts.get(period) ?? newCohort();
    const [value, seed] = [isAny ? Number(sum > 0) : sum / count, seeds.get(key)];
    cohorts.set(period, cohort);
    if (cohort.tally.add(author)) cohort.design.add(author, value);
    if (seed === undefined) return;
    cohort.heldOut.push(seed);
    cohort.values.set(key, value);
  };
  let found = 0;
  const people = aliases.size === 0 ? given : [...new Set([...given, ...aliases.keys()])].sort();
  // The values of the person at hand: in each period, and in all together.
  const own = new Map<string, [sum: number, count: number]>();
  let [wholeSum, wholeCount] = [0, 0];
  const add = (period: string, sum: number, count: number): void => {
    wholeSum += sum;
    wholeCount += count;
    if (period === '') return;
    const [earlierSum, earlierCount] = own.get(period) ?? [0, 0];
    own.set(period, [earlierSum + sum, earlierCount + count]);
  };
  await visitAuthors(run, people, (key, author) => {
    if (!isCounted(author.flags)) return;
    wholeSum = wholeCount = 0;
    found += Number(observations.visit(key, add));
    for (const alias of aliases.get(key) ?? []) found += Number(observations.visit(alias, add));
    if (wholeCount > 0) enrol('', key, author, wholeSum, wholeCount);
    if (own.size === 0) return;
    for (const [period, [sum, count]] of own) enrol(period, key, author, sum, count);
    own.clear();
  });
  const [[, whole], ...periods] = [...cohorts].sort(([a], [b]) => (a < b ? -1 : 1));
  return { whole, periods: hasPeriods ? new Map(periods) : undefined, found };
}
