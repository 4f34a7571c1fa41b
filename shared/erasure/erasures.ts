import { guardFormula } from '../bytes/csv.ts';
import { accountKey, accountOf } from '../input/account-key.ts';
import { checkId } from '../input/values/ids.ts';
import type { FormerLayers } from '../run/job.ts';
import { chooseLayer, keyOf } from '../stored/accounts.ts';
import { RequestError } from '../stored/request-error.ts';
import type { Tombstones } from '../stored/storage.ts';
import { reachOf } from './former-layers.ts';

/** What came of erasing one id. */
export interface Erasure {
  /** The person's accounts, counting one that an earlier erasure found. It is 0 if the id is nobody's. */
  readonly erased: number;
  /** Present when nobody was erased. */
  readonly warning?: string;
}

/** For each key that the run holds, the keys of the same person's other accounts. */
type FindLinks = (keys: readonly string[]) => Promise<(readonly string[] | undefined)[]>;

/** A dataset's tombstones as they bear on one run. Keys are the run's own, whatever the layers were once called. */
export interface Erasures {
  /** Has those of these distinct keys that are erased, each with whether its erasure found an account. */
  among(keys: readonly string[]): Promise<ReadonlyMap<string, boolean>>;
  /** The erased accounts that the run holds, and the accounts that it links to them. */
  held(): Promise<ReadonlySet<string>>;
  erase(ids: readonly string[], layer: string | undefined): Promise<Erasure[]>;
}

const NOT_AN_ID = 'A handle is not an id: to leave someone out by handle, run again with --exclude.';

/** An id that no input could hold would only seem to be erased. */
function refuseImpossible(id: string): void {
  try {
    checkId(id, 'The id');
  } catch (error) {
    throw new RequestError(400, `${(error as Error).message}.`);
  }
}

/** An id as it was meant, if it came with spaces around it or with the apostrophe that `locations.csv` gives it. */
export function asMeant(id: string): string {
  const trimmed = id.trim() || id;
  return trimmed.startsWith("'") && guardFormula(trimmed.slice(1)) === trimmed ? trimmed.slice(1) : trimmed;
}

function foundNobody(id: string, layer: string, hint: string): Erasure {
  const account = `${JSON.stringify(id)}${layer && ` on ${layer}`}`;
  return {
    erased: 0,
    warning: `Nobody was erased: there is no user ${account}. Later runs will leave that id out. ${hint}`,
  };
}

/** Before any run is published there is nobody to find, but a run to come may meet the ids. */
export async function eraseAhead(tombstones: Tombstones, ids: readonly string[], layer = ''): Promise<Erasure[]> {
  const keys = ids.map((id) => keyOf(id, layer));
  ids.forEach(refuseImpossible);
  await tombstones.add(keys, false);
  return ids.map((id) => foundNobody(id, layer, 'No run has been published yet.'));
}

export function createErasures(
  tombstones: Tombstones,
  layers: readonly string[],
  former: FormerLayers | undefined,
  findLinks: FindLinks,
): Erasures {
  const names = [...new Set(['', ...layers, ...Object.keys(former ?? {})])];
  const namesOf = new Map(layers.map((on) => [on, names.filter((name) => reachOf(name, layers, former).includes(on))]));
  const onLayers = (userId: string, some: readonly string[]): string[] =>
    some.map((layer) => accountKey({ userId, layer }));
  const storedKeys = (key: string): string[] => {
    const { userId, layer } = accountOf(key);
    return onLayers(userId, namesOf.get(layer) ?? [layer]);
  };
  const runKeys = (stored: string): string[] => {
    const { userId, layer } = accountOf(stored);
    return onLayers(userId, reachOf(layer, layers, former));
  };

  async function among(keys: readonly string[]): Promise<ReadonlyMap<string, boolean>> {
    const stored = await tombstones.among(names.length === 1 ? keys : [...new Set(keys.flatMap(storedKeys))]);
    if (stored.size === 0) return stored;
    const erased = new Map<string, boolean>();
    for (const [key, found] of stored) for (const own of runKeys(key)) erased.set(own, found || !!erased.get(own));
    return erased;
  }

  async function explainMiss(id: string, layer: string): Promise<Erasure> {
    const held = await findLinks(onLayers(id, layers));
    const others = layers.filter((_, at) => held[at] !== undefined);
    return foundNobody(id, layer, others.length > 0 ? `The run has that id on ${others.join(', ')}.` : NOT_AN_ID);
  }

  async function erase(ids: readonly string[], askedLayer: string | undefined): Promise<Erasure[]> {
    if (ids.length === 0) return [];
    const layer = chooseLayer(layers, askedLayer);
    const spellings = ids.map((id) => [keyOf(id, layer), keyOf(asMeant(id), layer)]);
    const keys = [...new Set(spellings.flat())];
    const [links, earlier] = await Promise.all([findLinks(keys), among(keys)]);
    const linksOf = new Map(keys.map((key, at) => [key, links[at] ?? (earlier.get(key) ? [] : undefined)]));
    const people = spellings.map((spelt) => {
      const key = spelt.find((one) => linksOf.get(one));
      return key === undefined ? [] : [...new Set([key, ...(linksOf.get(key) ?? [])])];
    });
    for (const [at, id] of ids.entries()) if (people[at].length === 0) refuseImpossible(asMeant(id));
    await tombstones.add(people.flat(), true);
    await tombstones.add(spellings.filter((_, at) => people[at].length === 0).flat(), false);
    return Promise.all(people.map(({ length }, at) => (length > 0 ? { erased: length } : explainMiss(ids[at], layer))));
  }

  return {
    among,
    erase,
    async held() {
      const keys = [...new Set([...(await tombstones.all())].flatMap(runKeys))];
      const links = await findLinks(keys);
      return new Set(keys.flatMap((key, at) => (links[at] ? [key, ...links[at]] : [])));
    },
  };
}
