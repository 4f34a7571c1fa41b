import { addressIn, isDid } from '../values/addresses.ts';
import { type Column, OTHER, type Roles, variesWithin } from './sorts.ts';

/** A heading that names a person, and not something about them, as `author_karma` does. */
const PERSON =
  /(user|auth?or|auteur|usuario|nutzer|account|handle|acct|poster|commenter|redditor|작성자|作者)(screen|display|nick|channel)?(name|d?id|handle|posted|hash)?$/;

export const authorIn = (column?: Column): string | undefined => addressIn(column?.filled[0] ?? '')?.author;

/** Finds the author among a table's columns. A stable id beats a handle, and a handle beats a name. */
export function findAuthor(all: readonly Column[], roles: Roles): Roles {
  const own = all.filter(({ name }) => !OTHER.test(name));
  const people = own.filter(({ name }) => PERSON.test(name));
  // Where one handle has several ids, those are the posts' keys, whatever their column is called.
  const { user_id: named, screen_name: handle } = roles;
  const isKey = /^[ud]id$/.test(named?.name ?? '') && variesWithin(handle, named) && !variesWithin(named, handle);
  const given = isKey && named?.sort !== 'did' ? undefined : named;
  const addresses = own.filter((column) => column.sort === 'address' && !variesWithin(column, given ?? handle));
  const withDid = addresses.find((column) => isDid(authorIn(column)));
  const address = withDid ?? addresses[0];

  const id = given?.sort === 'did' || (given?.sort && /id(str)?$/.test(given.name)) ? given : undefined;
  const stable = id ?? people.find(({ sort }) => sort === 'did') ?? withDid ?? own.find(({ sort }) => sort === 'did');
  const marked = [handle, given, ...people].find(
    (column) => column !== id && (column?.sort === 'handle' || column?.name.endsWith('acct')),
  );
  const plain = [given, handle, ...people].filter(
    (column) => column?.sort === 'word' || (column?.sort === 'number' && column !== handle),
  );
  const unnamed = own.find(
    ({ sort, name }) => sort === 'handle' && !/instance|server|domain|host|mail|source/.test(name),
  );
  const user =
    stable ??
    (given?.sort === 'number' ? given : (marked ?? plain[0])) ??
    handle ??
    unnamed ??
    (authorIn(address) ? address : (given ?? people.find(({ sort }) => sort === 'name')));
  // Beside an id, `author` is the handle.
  const beside = plain.find(
    (column) => column !== user && column?.sort === 'word' && (column === given || column.name === 'author'),
  );
  return {
    user_id: user,
    screen_name: marked ?? handle ?? beside ?? (user === unnamed ? user : undefined),
    post_url: address,
    post_id: withDid ? undefined : (roles.post_id ?? (given ? undefined : named)),
  };
}
