import { addressIn } from '../values/addresses.ts';
import { type Column, type Roles, THREAD, unreadOf, variesWithin } from './sorts.ts';

/** An id as every way of writing it has it. Of a longer text, the first handle. */
const keyIn = (cell: string): string =>
  addressIn(cell)?.key ??
  (/(?<!\w)@([\w.@-]*\w)/.exec(cell)?.[1] ?? cell.replace(/^(t\d_|\/?u\/)|\.0$/g, '')).toLowerCase();

/** How many of a column's values are those that some other row has in one of these columns. */
function pointsInto(column: Column, targets: readonly (Column | undefined)[]): number {
  const keys = targets.map((target) => target?.cells.map(keyIn) ?? []);
  const all = new Set(keys.flat());
  const isOther = (key: string, row: number): boolean => all.has(key) && keys.every((own) => own[row] !== key);
  // Small numbers are counts, which match by chance.
  return column.cells.map(keyIn).filter((key, row) => !/^\d{0,3}$/.test(key) && isOther(key, row)).length;
}

const RELATIONS = [
  ['parent_id', 'reply_user'],
  ['quote_id', 'quote_user'],
] as const;

/** Settles which columns hold each post's id and what it replies to. Gives warnings on those that are in doubt. */
export function findReplies(all: readonly Column[], roles: Roles): string[] {
  if (variesWithin(roles.post_id, roles.user_id))
    Object.assign(roles, { thread_id: roles.post_id, post_id: undefined });
  if (roles.post_id?.sort === 'address') roles.post_id = undefined;
  const [users, posts] = [
    [roles.user_id, roles.screen_name],
    [roles.post_id, roles.post_url],
  ];
  const keys = unreadOf(all, roles).filter(
    (column) =>
      /word|number/.test(`${column.sort}`) && !THREAD.test(column.name) && !variesWithin(column, roles.user_id),
  );
  // Under a heading such as `reply_to` may stand posts, users, or only a count.
  for (const [field, handle] of RELATIONS) {
    const column = roles[field];
    if (!column?.sort || /id(str)?$/.test(column.name) || column.sort === 'address') continue;
    const isUsers =
      column.sort === 'handle' || column.sort === 'did' || (column.sort === 'word' && pointsInto(column, users) > 0);
    if (isUsers) roles[handle] ??= column;
    if (isUsers || !(pointsInto(column, [...posts, ...keys]) > 0 || /^t\d_/.test(column.filled[0])))
      roles[field] = undefined;
  }
  const { parent_id: parent, reply_user_id, reply_user, thread_user } = roles;
  const unread = unreadOf(all, roles);
  if (parent) {
    const found = pointsInto(parent, posts);
    roles.post_id = keys.find((column) => pointsInto(parent, [column]) > found) ?? roles.post_id;
  }
  if (parent ?? reply_user_id ?? reply_user ?? thread_user) return [];
  const isFullOf = (targets: (Column | undefined)[]) => (column: Column) =>
    pointsInto(column, targets) > column.filled.length / 4;
  roles.parent_id = unread.find(isFullOf(posts));
  if (roles.parent_id)
    return [
      `${roles.parent_id.heading} holds the ids of other posts in the file, and is taken for what each replies to`,
    ];
  return unread
    .filter(
      (column) =>
        !column.name.includes('mention') && !/text|content$|body/.test(column.name) && isFullOf(users)(column),
    )
    .map(
      ({ heading }) =>
        `${heading} names other users of the file, and is not read; if it holds whom each post replies to, call it reply_user`,
    );
}
