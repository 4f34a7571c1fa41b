import { merged } from '../../bytes/merged.ts';
import { type WorkingObject, workingObject } from '../../run/objects.ts';
import type { Sense } from '../evidence/place-names.ts';
import type { CountedName } from '../fit/count-names.ts';

/** Place names as numbers, which are stored and read many times as fast as JSON. */
export interface NameTable {
  readonly nameKeys: readonly string[];
  /** `NAME` numbers for each name, and `SENSE` for each of its senses. */
  readonly nameNumbers: Float64Array;
}

const [NAME, SENSE] = [4, 4];

export function toNameTable(names: readonly CountedName[]): NameTable {
  const nameNumbers = new Float64Array(names.reduce((sum, { senses }) => sum + NAME + SENSE * senses.length, 0));
  let at = 0;
  const put = (first: number, second: number, third: number, fourth: number): void => {
    nameNumbers[at++] = first;
    nameNumbers[at++] = second;
    nameNumbers[at++] = third;
    nameNumbers[at++] = fourth;
  };
  const nameKeys = names.map(({ key, kind, users, residents, senses }) => {
    put(kind, users, residents, senses.length);
    for (const sense of senses) put(sense.kind, sense.key, sense.area, sense.weight);
    return key;
  });
  return { nameKeys, nameNumbers };
}

function namesOf({ nameKeys, nameNumbers: numbers }: NameTable): CountedName[] {
  let at = 0;
  return nameKeys.map((key) => {
    const first = at;
    const senses: Sense[] = [];
    for (at += NAME; senses.length < numbers[first + 3]; at += SENSE)
      senses.push({ kind: numbers[at] | 0, key: numbers[at + 1], area: numbers[at + 2] | 0, weight: numbers[at + 3] });
    return { key, kind: numbers[first] | 0, senses, users: numbers[first + 1] | 0, residents: numbers[first + 2] };
  });
}

/** A trial's working object whose `names` are stored as a table. */
export function objectWithNames<T extends { readonly names: unknown }>(
  name: string,
): Pick<WorkingObject<T>, 'load' | 'loadAll'> & Pick<WorkingObject<Omit<T, 'names'> & NameTable>, 'save'> {
  const { save, load, loadAll } = workingObject<Omit<T, 'names'> & NameTable>('trial', name);
  const revive = (stored: NameTable): T => merged(stored, { names: namesOf(stored) }) as unknown as T;
  return {
    save,
    load: async (...at) => revive(await load(...at)),
    loadAll: async (...at) => (await loadAll(...at)).map(revive),
  };
}
