import { IntList } from '../bytes/growing.ts';
import { stringReader } from '../bytes/string-table.ts';
import { accountOf } from '../input/account-key.ts';
import { ALIASES, loadCensus, USERS } from '../run/load.ts';
import type { Run } from '../run/step.ts';

/** Which platforms each person is on. */
export interface Layers {
  readonly names: readonly string[];
  /** A person's layers, in order. An alias has none: it counts under its person. */
  of(user: number): readonly string[];
}

const UNTAGGED = 'untagged';
const NO_LAYERS: readonly string[] = [];

/** Undefined where no input is tagged. */
export async function loadLayers(run: Run): Promise<Layers | undefined> {
  if (run.job.inputs.every(({ layer }) => layer === '')) return undefined;
  const { users, shards, firstUser } = await loadCensus(run);
  const names: string[] = [];
  const codes = new Int16Array(users);
  const [aliases, persons] = [new IntList(), new IntList()];
  for (let shard = 0; shard < shards; shard++) {
    const [accounts, joined] = await Promise.all([USERS.load(run, shard), ALIASES.load(run, shard)]);
    const keyOf = stringReader(accounts);
    for (let row = 0; row < accounts.hashes.length; row++) {
      const name = accountOf(keyOf(row)).layer || UNTAGGED;
      codes[firstUser[shard] + row] = names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
    }
    joined.rows.forEach((row, entry) => {
      aliases.push(firstUser[shard] + row);
      persons.push(joined.persons[entry]);
    });
  }
  const alone = names.map((name): readonly string[] => [name]);
  const joined = new Map<number, readonly string[]>();
  const of = (user: number): readonly string[] => joined.get(user) ?? alone[codes[user]];
  aliases.view().forEach((alias, entry) => {
    const person = persons.values[entry];
    joined.set(person, [...new Set([...of(person), ...of(alias)])].sort());
    joined.set(alias, NO_LAYERS);
  });
  return { names: names.toSorted(), of };
}
