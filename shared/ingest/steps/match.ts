import { IntList } from '../../bytes/growing.ts';
import { listNames } from '../../input/table/describe.ts';
import { exchange } from '../../run/exchange.ts';
import { loadCensus } from '../../run/load.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumOf } from '../../stats/sums.ts';
import { KeyTable } from '../key-table.ts';
import { CONDITION } from '../own-post.ts';
import { INTAKE, type Intake } from './count.ts';
import { CONDITION_SHIFT, EXCLUDED, NAME_WORDS, NAMES, OUTSIDE, REFERENCE_WORDS } from './names.ts';
import { openKernel } from './reuse.ts';

const AMBIGUOUS = -2;

/** References with their names resolved, grouped by the account referred to. */
export interface Matched {
  /** Account, account, author, a `TIE` bit. An account is a user's number and 0, or an outsider's name. */
  readonly references: Int32Array;
}

export const MATCHED = exchange<Matched>('input', 'matched');

/** The user behind each name, by the name's number. A name that fits several users equally well is given to none. */
class Owners {
  readonly users = new IntList();
  private readonly ranks = new IntList();

  add(names: Int32Array, numbers: Int32Array, firstUser: number): void {
    const { users, ranks } = this;
    for (let entry = 0, at = 0; at < names.length; entry++, at += NAME_WORDS) {
      const user = names[at + 2] === EXCLUDED ? EXCLUDED : firstUser + names[at + 2];
      const rank = names[at + 3];
      const name = numbers[entry];
      if (name === users.length) {
        users.push(user);
        ranks.push(rank);
      } else if (rank < ranks.values[name]) {
        users.values[name] = user;
        ranks.values[name] = rank;
      } else if (rank === ranks.values[name] && user !== users.values[name]) {
        users.values[name] = user === EXCLUDED || users.values[name] === EXCLUDED ? EXCLUDED : AMBIGUOUS;
      }
    }
  }
}

/** Sends one shard's references on by account, but for those whose condition is `unmet`. Counts them in `counts`. */
function forward(
  references: Int32Array,
  names: Int32Array,
  { users }: Owners,
  firstUser: number,
  unmet: number,
  outboxes: readonly IntList[],
  counts: Record<'ofUsers' | 'parents' | 'parentsFound', number>,
): void {
  for (let entry = 0, at = 0; at < references.length; entry++, at += REFERENCE_WORDS) {
    const owner = names[entry] < users.length ? users.values[names[entry]] : AMBIGUOUS;
    const author = firstUser + references[at + 2];
    const condition = references[at + 3] >> CONDITION_SHIFT;
    if (condition === CONDITION['parent is there']) {
      counts.parents++;
      if (owner !== AMBIGUOUS) counts.parentsFound++;
    }
    if (owner === EXCLUDED || owner === author || condition === unmet) continue;
    const low = owner >= 0 ? owner : references[at];
    const outbox = outboxes[(low & 0x7fffffff) % outboxes.length];
    outbox.push(low);
    outbox.push(owner >= 0 ? 0 : references[at + 1] | OUTSIDE);
    outbox.push(author);
    outbox.push(references[at + 3] & ((1 << CONDITION_SHIFT) - 1));
    if (owner >= 0) counts.ofUsers++;
  }
}

const FEWEST_PARENTS_FOUND = 0.05;

/** Replies that find almost no parent make almost no tie, which must not pass in silence. Takes the counts of `match`. */
export function judgeReplies({ parents, parentsFound }: Counts, { parentColumns }: Intake): string[] {
  if (!(parentsFound < FEWEST_PARENTS_FOUND * parents)) return [];
  const column = listNames(parentColumns.length > 0 ? parentColumns : ['parent_id']);
  return [
    `${column} finds a post in the input for ${parentsFound} of ${parents} replies, so almost none makes a tie. Add the files that hold the posts replied to, or check that their ids were read as post_id.`,
  ];
}

/** Finds the account that each reference in one bucket means. */
export async function match(run: Run, bucket: number): Promise<Counts> {
  const { shards, firstUser } = await loadCensus(run);
  const unmet = CONDITION[(await INTAKE.recall(run)).hasWideHandles ? 'plain handles' : 'wide handles'];
  const kernel = await openKernel(run);
  const parts = await NAMES.read(run, shards, bucket, (bytes) => kernel.room(bytes));
  const table = new KeyTable(kernel, sumOf(parts, ({ names, references }) => names.length + references.length) / 2);
  const owners = new Owners();
  for (const [shard, { names }] of parts.entries()) owners.add(names, table.add(names, NAME_WORDS), firstUser[shard]);
  const outboxes = parts.map(() => new IntList());
  const counts = { ofUsers: 0, parents: 0, parentsFound: 0 };
  for (const [shard, { references }] of parts.entries()) {
    forward(references, table.add(references, REFERENCE_WORDS), owners, firstUser[shard], unmet, outboxes, counts);
  }
  await MATCHED.write(
    run,
    bucket,
    outboxes.map((outbox) => ({ references: outbox.view() })),
  );
  return {
    ...counts,
    ofOutsiders: outboxes.reduce((sum, { length }) => sum + length, 0) / REFERENCE_WORDS - counts.ofUsers,
  };
}
