import { createErasures, type Erasure } from '../erasure/erasures.ts';
import type { RunRecord } from '../run/record.ts';
import { USER } from '../run/shards.ts';
import { normaliseWord, tokenise } from '../words/tokenise.ts';
import { chooseLayer, keyOf } from './accounts.ts';
import type { Person, UnseenAnswer, UserRow, WordRow } from './answers.ts';
import { CATALOGUE_FILE, type Catalogue, unpackCatalogue } from './catalogue.ts';
import { checkedStorage, DamageError, parseRecord, RECORD_FILE } from './checked-storage.ts';
import { spotAt, toUsage } from './describe.ts';
import { everyPage, findValues } from './page-index.ts';
import { readPage } from './pages.ts';
import { recall } from './recall.ts';
import type { RunStorage, Tombstones } from './storage.ts';
import { unseenLocator } from './unseen-user.ts';
import { readUser, type UserRecord } from './user-record.ts';
import { rowMaker } from './user-row.ts';
import { readWord } from './word-record.ts';

export interface LookupOptions {
  /** The tag of the account's platform. Needed only where the run has several. */
  readonly layer?: string;
  /** Adds `round` and `explanation`. */
  readonly explain?: boolean;
}

/** Answers questions about one run. An erased user is no different from one who was never there. */
export interface RunReader {
  /** `run.json`. */
  readonly record: RunRecord;
  /** The run's files and pages, checked against their checksums. Erased users may still be in them. */
  readonly storage: RunStorage;
  readonly catalogue: Catalogue;
  /** The inputs' tags, with '' for inputs that have none. */
  readonly layers: readonly string[];
  user(id: string, options?: LookupOptions): Promise<UserRow | undefined>;
  /** An entry for each id, in order. */
  users(ids: readonly string[], options?: LookupOptions): Promise<(UserRow | undefined)[]>;
  /** Every user, in the order of `locations.csv`. */
  rows(): AsyncIterable<UserRow>;
  /** The same, some thousands at a time, which is several times quicker. */
  rowBatches(): AsyncIterable<UserRow[]>;
  word(word: string): Promise<WordRow | undefined>;
  /** Places someone who was not in the run. */
  locate(person: Person): Promise<UnseenAnswer>;
  /** Writes a tombstone for each account and for the same person's others, and tells what came of each id. */
  hide(ids: readonly string[], options?: Pick<LookupOptions, 'layer'>): Promise<Erasure[]>;
  /** The keys of the erased accounts that this run holds, and of the accounts that it links to them. */
  erasedKeys(): Promise<ReadonlySet<string>>;
}

export const readRecord = async (storage: RunStorage): Promise<RunRecord> =>
  parseRecord(await storage.readFile(RECORD_FILE));

export async function readCatalogue(storage: RunStorage): Promise<Catalogue> {
  const bytes = await storage.readFile(CATALOGUE_FILE);
  try {
    return unpackCatalogue(bytes as Uint8Array);
  } catch (cause) {
    throw new DamageError(CATALOGUE_FILE, cause);
  }
}

/** Format 1 has no checksums, so damage there shows only as a record that cannot be decoded. */
function decoding<Given extends unknown[], T>(decode: (...given: Given) => T): (...given: Given) => T {
  return (...given) => {
    try {
      return decode(...given);
    } catch (cause) {
      throw new DamageError('lookup folder', cause);
    }
  };
}

export async function createReader(stored: RunStorage, tombstones: Tombstones): Promise<RunReader> {
  const record = await readRecord(stored);
  const storage = checkedStorage(stored, record);
  const catalogue = await readCatalogue(storage);
  const { decimals, layers } = catalogue;
  const [toRow, toUser, toWord] = [decoding(rowMaker(catalogue)), decoding(readUser), decoding(readWord)];
  const locateUnseen = unseenLocator(storage, decimals);

  async function findRecords(keys: readonly string[], explain = false): Promise<(UserRecord | undefined)[]> {
    const values = await findValues(storage, catalogue.users, keys);
    const records = values.map((value) => value && toUser(value, decimals, explain));
    // An alias names only its main account, and the main account names the rest.
    const mains = records.flatMap((found) => (found && found.flags & USER.alias ? found.linkedKeys : []));
    if (mains.length === 0) return records;
    const mainRecords = await findRecords(mains);
    const aliasesOf = new Map(mains.map((key, at) => [key, mainRecords[at]?.linkedKeys ?? []]));
    return records.map(
      (found) =>
        found && { ...found, linkedKeys: found.linkedKeys.flatMap((key) => [key, ...(aliasesOf.get(key) ?? [])]) },
    );
  }

  const erasures = createErasures(tombstones, layers, record.formerLayers, async (keys) =>
    (await findRecords(keys)).map((found) => found?.linkedKeys),
  );

  // Links are checked here as well as when erasing, since this run may know of a link that the one before did not.
  async function users(ids: readonly string[], options: LookupOptions = {}): Promise<(UserRow | undefined)[]> {
    const { explain = false } = options;
    const layer = chooseLayer(layers, options.layer);
    const keys = ids.map((id) => keyOf(id, layer));
    const records = await findRecords(keys, explain);
    const asked = new Set(keys);
    for (const found of records) for (const key of found?.linkedKeys ?? []) asked.add(key);
    const erased = await erasures.among([...asked]);
    return records.map((found, at) =>
      found === undefined || erased.has(keys[at]) || found.linkedKeys.some((key) => erased.has(key))
        ? undefined
        : toRow(keys[at], found, explain),
    );
  }

  async function* rowBatches(): AsyncIterable<UserRow[]> {
    const erased = await erasures.held();
    for await (const pages of everyPage(storage, catalogue.users)) {
      const rows: UserRow[] = [];
      for (const page of pages) {
        readPage(page, (key, value) => {
          if (erased.size === 0 || !erased.has(key)) rows.push(toRow(key, toUser(value, decimals, false), false));
        });
      }
      yield rows;
    }
  }

  async function findWord(word: string): Promise<WordRow | undefined> {
    const [value] = await findValues(storage, catalogue.words, [word]);
    if (value === undefined) return undefined;
    const { profile, ...fitted } = toWord(value);
    return { word, ...fitted, ...spotAt(fitted, decimals), ...(profile && { usage: toUsage(profile, decimals) }) };
  }

  return {
    record,
    storage,
    catalogue,
    layers,
    users,
    user: async (id, options) => (await users([id], options))[0],
    erasedKeys: erasures.held,
    rowBatches,
    async *rows() {
      for await (const rows of rowBatches()) yield* rows;
    },
    async word(word) {
      const found = await findWord(normaliseWord(word));
      if (found !== undefined) return found;
      // A form such as 부산에서 is stored under its noun.
      const tokens = tokenise(word);
      return tokens.length === 1 ? findWord(tokens[0]) : undefined;
    },
    async locate({ friends = [], layer, ...person }) {
      const ids = [...new Set(friends)];
      const rows = ids.length === 0 ? [] : await users(ids, { layer });
      const keys = ids.flatMap((id, at) => (rows[at] ? keyOf(id, chooseLayer(layers, layer)) : []));
      const located = (await recall({ storage, catalogue }, keys)).filter((friend) => friend !== undefined);
      return locateUnseen(person, located, ids.length > 0);
    },
    hide: (ids, { layer } = {}) => erasures.erase(ids, layer),
  };
}
