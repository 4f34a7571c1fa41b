import { accountKey, accountOf } from '../input/account-key.ts';

// Each of Mastodon's servers has its own id for an account, and two servers may give one id to different accounts.

/** An account's key, and its `name@host`. That of a mention is less sure: it may have another of the server's domains. */
export type Sighting = readonly [key: string, address: string, isMention?: boolean];

export interface Federation {
  /** Keys that are one account. */
  readonly pairs: readonly (readonly [string, string])[];
  /** Each key that is several accounts, with the keys that those go by instead: their addresses. */
  readonly namesakes: readonly (readonly [key: string, own: readonly string[]])[];
}

export const keyByAddress = (address: string, layer: string): string =>
  accountKey({ userId: address.toLowerCase(), layer });

export function federate(sightings: readonly Sighting[]): Federation {
  const ownKeys = new Map<string, Set<string>>();
  const authors = new Set(sightings.flatMap(([key, , isMention]) => (isMention ? [] : [key])));
  for (const [key, address, isMention] of sightings) {
    if (isMention && authors.has(key)) continue;
    ownKeys.set(key, (ownKeys.get(key) ?? new Set()).add(keyByAddress(address, accountOf(key).layer)));
  }
  const firstKeys = new Map<string, string>();
  const pairs: [string, string][] = [];
  for (const [given, address] of sightings) {
    const [own, byAddress] = [ownKeys.get(given), keyByAddress(address, accountOf(given).layer)];
    // A mention must not join two people who merely share an id.
    if (!own?.has(byAddress)) continue;
    const key = own.size > 1 ? byAddress : given;
    const first = firstKeys.get(address.toLowerCase()) ?? key;
    if (first === key) firstKeys.set(address.toLowerCase(), key);
    else pairs.push([first, key]);
  }
  return { pairs, namesakes: [...ownKeys].flatMap(([key, own]) => (own.size > 1 ? [[key, [...own]] as const] : [])) };
}
