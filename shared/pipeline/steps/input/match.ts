import { IntList } from '../../../bytes/growing.ts';
import { exchange } from '../../../run/exchange.ts';
import { loadCensus } from '../../../run/load.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { CONDITION } from '../../../users/own-post.ts';
import { INTAKE } from './count.ts';
import { openKeyTable } from './key-table.ts';
import { CONDITION_SHIFT, EXCLUDED, NAME_WORDS, NAMES, REFERENCE_WORDS } from './names.ts';

const AMBIGUOUS = -2;
/** The high word of an account that is no user of the run has this bit; that of a user is 0. */
const OUTSIDE = 1 << 19;

/** References with their names resolved, grouped by the account referred to. */
export interface Matched {
  /** Account, account, author, a `TIE` bit. An account is a user's number and 0, or an outsider's name. */
  readonly references: Int32Array;
}

export const MATCHED = exchange<Matched>('input', 'matched');

/** Finds the user behind each name in one bucket. A name that fits several users equally well is given to none. */
export async function match(run: Run, bucket: number): Promise<Counts> {
  const { shards, firstUser } = await loadCensus(run);
  const unmet = CONDITION[(await INTAKE.load(run)).hasWideHandles ? 'plain handles' : 'wide handles'];
  const parts = await NAMES.read(run, shards, bucket);
  const table = await openKeyTable(
    run,
    parts.flatMap(({ names, references }) => [names, references]),
  );
  const [owners, ranks] = [new IntList(), new IntList()];
  for (const [shard, { names }] of parts.entries()) {
    const numbers = table.add(names, NAME_WORDS);
    for (let at = 0; at < names.length; at += NAME_WORDS) {
      const user = names[at + 2] === EXCLUDED ? EXCLUDED : firstUser[shard] + names[at + 2];
      const rank = names[at + 3];
      const name = numbers[at / NAME_WORDS];
      if (name === owners.length) {
        owners.push(user);
        ranks.push(rank);
      } else if (rank < ranks.values[name]) [owners.values[name], ranks.values[name]] = [user, rank];
      else if (rank === ranks.values[name] && user !== owners.values[name]) {
        owners.values[name] = user === EXCLUDED || owners.values[name] === EXCLUDED ? EXCLUDED : AMBIGUOUS;
      }
    }
  }
  const outboxes = Array.from({ length: shards }, () => new IntList());
  const counts = { ofUsers: 0, ofOutsiders: 0 };
  for (const [shard, { references }] of parts.entries()) {
    const numbers = table.add(references, REFERENCE_WORDS);
    for (let at = 0; at < references.length; at += REFERENCE_WORDS) {
      const name = numbers[at / REFERENCE_WORDS];
      const owner = name < owners.length ? owners.values[name] : AMBIGUOUS;
      const author = firstUser[shard] + references[at + 2];
      if (owner === EXCLUDED || owner === author || references[at + 3] >> CONDITION_SHIFT === unmet) continue;
      const low = owner >= 0 ? owner : references[at];
      const outbox = outboxes[(low >>> 0) % shards];
      outbox.push(low);
      outbox.push(owner >= 0 ? 0 : references[at + 1] | OUTSIDE);
      outbox.push(author);
      outbox.push(references[at + 3] & ((1 << CONDITION_SHIFT) - 1));
      counts[owner >= 0 ? 'ofUsers' : 'ofOutsiders']++;
    }
  }
  await MATCHED.write(
    run,
    bucket,
    outboxes.map((outbox) => ({ references: outbox.view() })),
  );
  return counts;
}
