import { mixHashes } from '../bytes/hash.ts';

/**
 * A name on a layer as a 52-bit whole number, so that post ids and handles travel and compare as numbers. Two given
 * names share one with a chance of 1 in 4.5e15. Equal texts of different sorts are different names.
 */
function fingerprint(sort: number, text: string, layer: string): number {
  let low = layer === '' ? sort : mixHashes(sort, fingerprint(0, layer, '') | 0);
  let high = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
  }
  return (mixHashes(low, high) >>> 12) * 2 ** 32 + (mixHashes(high, low) >>> 0);
}

const [KEY, HANDLE, POST, ENTRY, PROFILE] = [1, 2, 3, 4, 5].map((sort) => mixHashes(sort, 0));

/** What a mention by id and the account with that key have in common. */
export const keyName = (accountKey: string): number => fingerprint(KEY, accountKey, '');

/** What a mention by handle and the account with that screen name have in common. */
export const handleName = (handle: string, layer: string): number => fingerprint(HANDLE, handle.toLowerCase(), layer);

/**
 * What a post, the notice of its deletion and a reply that names only it have in common. Reddit's mark of a comment
 * is often left out, so it makes no difference.
 */
export const postName = (postId: string, layer: string): number =>
  fingerprint(POST, postId.startsWith('t1_') ? postId.slice(3) : postId, layer);

/** What all versions of one account's profile have in common. On Reddit it has one in each community. */
export const profileName = (account: string, community = ''): number => fingerprint(PROFILE, account, community);

/** An entry of an exclusion list, as it was typed. */
export const entryName = (entry: string, layer: string): number => fingerprint(ENTRY, entry, layer);
