import { hashText } from '../../bytes/hash.ts';
import { unpack } from '../../bytes/pack.ts';
import type { Areas } from '../../places/areas.ts';
import { SOURCE, USER } from '../../run/shards.ts';
import { everyPage, findValues } from '../../stored/page-index.ts';
import { readPage } from '../../stored/pages.ts';
import type { RunReader } from '../../stored/reader.ts';
import { readAuthor } from '../../stored/user-record.ts';
import type { ByteReader } from '../../stored/varint.ts';
import { Districts } from '../districts/districts.ts';
import { KeyNumbers } from '../given/key-numbers.ts';
import type { Observations } from '../given/observations.ts';
import { Design } from '../model/design.ts';
import type { Terms } from '../model/terms.ts';
import type { TableAreas } from '../table/areas.ts';
import { Author, isCounted } from './author.ts';
import type { HeldOut } from './held-out.ts';
import { DISTRICTS_FILE, digestOf, nodeFinder, SUMMARY_FILE, type Summary, unpackSummary } from './summary.ts';
import { Tally } from './tally.ts';

// Finds in a stored run the authors that a table is of. Erased people are in none of them.

/** Some of a run's authors. */
export interface Cohort {
  readonly tally: Tally;
  /** The held-out users among them. */
  readonly heldOut: readonly HeldOut[];
  /** If any were left out for a wider radius, by the table or by the run. */
  readonly maxRadiusKm?: number;
}

/** A cohort whose authors each have a value. */
export interface Valued extends Cohort {
  readonly heldOut: (HeldOut & { readonly value: number })[];
  readonly design: Design;
}

const KEYS_A_BATCH = 5000;
/** With more keys than this to a page, reading every page is quicker than finding each key. */
const KEYS_A_PAGE = 20;

type Visit = (key: string, author: Author, linkedKeys: readonly string[]) => void;

/** Visits at least those of some accounts that the run has, or all, in the order of their keys. */
async function visitAuthors(
  { storage, catalogue }: RunReader,
  districts: Districts | undefined,
  wanted: { readonly size: number; keys(): Iterable<string> } | undefined,
  visit: Visit,
): Promise<void> {
  const [author, current, scale] = [new Author(), nodeFinder(catalogue.likelyAreas), 10 ** catalogue.decimals];
  const read = (key: string, value: ByteReader): void => {
    const linkedKeys = readAuthor(value, scale, author, current);
    if (districts && isCounted(author.flags)) {
      author.hash = hashText(key);
      districts.place(author);
    }
    visit(key, author, linkedKeys);
  };
  if (wanted === undefined || wanted.size > KEYS_A_PAGE * catalogue.users.ends.length) {
    for await (const pages of everyPage(storage, catalogue.users)) for (const page of pages) readPage(page, read);
    return;
  }
  const keys = [...wanted.keys()].sort();
  for (let first = 0; first < keys.length; first += KEYS_A_BATCH) {
    const batch = keys.slice(first, first + KEYS_A_BATCH);
    for (const [at, value] of (await findValues(storage, catalogue.users, batch)).entries())
      if (value) read(batch[at], value);
  }
}

/** The districts that the run was made with, if it kept their outlines. */
export async function loadOutlines({ storage, catalogue }: RunReader): Promise<Areas | undefined> {
  const bytes = catalogue.areas.length > 0 ? await storage.readFile(DISTRICTS_FILE) : undefined;
  return bytes && unpack<Areas>(bytes);
}

async function tallyAll(
  run: RunReader,
  erased: ReadonlySet<string>,
  tally: Tally,
  districts?: Districts,
): Promise<Tally> {
  await visitAuthors(
    run,
    districts,
    undefined,
    (key, author) => (erased.size > 0 && erased.has(key)) || tally.add(author),
  );
  return tally;
}

async function loadHeldOut({ storage }: RunReader, erased: ReadonlySet<string>): Promise<Partial<Summary>> {
  const bytes = await storage.readFile(SUMMARY_FILE);
  const stored = bytes && unpackSummary(bytes);
  return { ...stored, heldOut: stored?.heldOut.filter(({ key }) => !erased.has(key)) };
}

/** The stored summary, less the erased accounts that the pages still hold. */
export async function loadSummary(run: RunReader, erased: ReadonlySet<string>): Promise<Summary | undefined> {
  const { tally, heldOut, removed } = await loadHeldOut(run, erased);
  if (heldOut === undefined) return undefined;
  const alreadyOut = new Set(removed);
  const keys = new Set([...erased].filter((key) => !alreadyOut.has(digestOf(key))));
  const outlines = tally && keys.size === 0 ? undefined : await loadOutlines(run);
  const districts = outlines && new Districts(outlines, run.catalogue.decimals, true);
  if (tally) await visitAuthors(run, districts, keys, (key, author) => keys.has(key) && tally.add(author, -1));
  return {
    tally: tally ?? (await tallyAll(run, erased, new Tally(), districts)),
    heldOut,
    removed: [...erased].map(digestOf).sort(),
  };
}

/** Whether counting must read every user. */
export const needsEveryUser = ({ record }: RunReader, maxRadiusKm?: number): boolean =>
  maxRadiusKm !== undefined || record.format < 3;

function tighterRadius({ record }: RunReader, maxRadiusKm?: number): number | undefined {
  const limits = [maxRadiusKm, record.options.maxRadius].filter((limit) => limit !== undefined);
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

export async function allAuthors(run: RunReader, { districts }: TableAreas, maxRadiusKm?: number): Promise<Cohort> {
  const [erased, limit] = [await run.erasedKeys(), { maxRadiusKm: tighterRadius(run, maxRadiusKm) }];
  if (!needsEveryUser(run, maxRadiusKm) && (districts?.areTheRuns ?? true))
    return { ...((await loadSummary(run, erased)) as Summary), ...limit };
  const { heldOut = [] } = await loadHeldOut(run, erased);
  return { tally: await tallyAll(run, erased, new Tally(maxRadiusKm), districts), heldOut, ...limit };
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
  terms: Terms,
  maxRadiusKm?: number,
  omitsPrior = false,
): Promise<ValuedAuthors> {
  const erased = await run.erasedKeys();
  const [{ heldOut = [] }, positions] = [await loadHeldOut(run, erased), new KeyNumbers()];
  for (const [at, { key }] of heldOut.entries()) positions.claim(key, at);
  const newCohort = (): Valued => ({
    tally: new Tally(maxRadiusKm),
    design: new Design(terms),
    heldOut: [],
    maxRadiusKm: tighterRadius(run, maxRadiusKm),
  });
  // A value under a person's other account is theirs.
  const mains = new Set<string>();
  if (run.record.inputs.some(({ kind }) => kind === 'identities'))
    await visitAuthors(
      run,
      undefined,
      observations.accounts,
      (key, { flags }, [main]) => observations.accounts.get(key) >= 0 && mains.add(flags & USER.alias ? main : key),
    );
  const [whole, periods] = [newCohort(), new Map<string, Valued>()];
  let found = 0;
  await visitAuthors(
    run,
    terms.areas.districts,
    mains.size > 0 ? mains : observations.accounts,
    (key, author, linkedKeys) => {
      if (!isCounted(author.flags) || (erased.size > 0 && erased.has(key))) return;
      const hidden = positions.get(key);
      found += observations.visit(key, linkedKeys, (period, value, weight) => {
        if (period !== undefined && !periods.has(period)) periods.set(period, newCohort());
        const cohort = period === undefined ? whole : (periods.get(period) as Valued);
        const isLeftOut = omitsPrior && author.source === SOURCE.prior;
        if (cohort.tally.add(author) && !isLeftOut) cohort.design.add(author, value, weight);
        if (hidden >= 0) cohort.heldOut.push({ ...heldOut[hidden], value });
      });
    },
  );
  const inOrder = new Map([...periods].sort(([a], [b]) => (a < b ? -1 : 1)));
  return { whole, periods: observations.hasPeriods ? inOrder : undefined, found };
}
