import type { Account } from './records.ts';

/** An account as one string. NUL is in no id and sorts first, so keys order by id, then by layer. */
export function accountKey({ userId, layer }: Account): string {
  return layer === '' ? userId : `${userId}\0${layer}`;
}

export function accountOf(key: string): Account {
  const end = key.indexOf('\0');
  return end < 0 ? { userId: key, layer: '' } : { userId: key.slice(0, end), layer: key.slice(end + 1) };
}
