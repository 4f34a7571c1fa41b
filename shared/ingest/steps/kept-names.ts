import { concatenate } from '../../bytes/columns.ts';
import { IntList } from '../../bytes/growing.ts';
import { distinctIn, groupPositions } from '../../bytes/order.ts';
import { loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import { NAME_FIELD, NAME_RANK, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';

// So that a later run can tie its users to this one's, a located user's record keeps some fingerprints, which are
// erased with it: those of their screen names, negated, and those of the outsiders whom they mention.

/** Row, name, name. */
type NamesByRow = { readonly words: Int32Array };

export const OUTSIDERS = workingObject<NamesByRow>('input', 'outsiders');
const SCREEN_NAMES = workingObject<NamesByRow>('input', 'screen-names');

/** With these, a record still fits in half a page. */
const MOST_NAMES = 200;

export function saveScreenNames(run: Run, shard: number, gathered: Gathered, rowOfKey: Int32Array): Promise<void> {
  const words = new IntList();
  gathered.forEach(RECORD.name, (record, key) => {
    if (gathered.number(record, NAME_FIELD.rank) !== NAME_RANK.screenName) return;
    const negated = -gathered.number(record, NAME_FIELD.name);
    words.push(rowOfKey[key]);
    words.push(negated | 0);
    words.push(Math.floor(negated / 2 ** 32));
  });
  return SCREEN_NAMES.save(run, { words: words.view() }, shard);
}

/** Gives the names that a row keeps, ascending. */
export async function loadKeptNames(run: Run, shard: number): Promise<((row: number) => Float64Array) | undefined> {
  const { references, firstUser } = await loadCensus(run);
  if (references === 0 || run.trial.method !== 'fusion') return undefined;
  const words = concatenate([(await SCREEN_NAMES.load(run, shard)).words, (await OUTSIDERS.load(run, shard)).words]);
  const rows = new Int32Array(words.length / 3).map((_, entry) => words[3 * entry]);
  const { offsets, members } = groupPositions(rows, firstUser[shard + 1] - firstUser[shard]);
  const names = new Float64Array(members.length);
  for (let at = 0; at < names.length; at++)
    names[at] = (words[3 * members[at] + 1] >>> 0) + words[3 * members[at] + 2] * 2 ** 32;
  return (row) =>
    names.subarray(
      offsets[row],
      Math.min(offsets[row] + MOST_NAMES, distinctIn(names, offsets[row], offsets[row + 1])),
    );
}
