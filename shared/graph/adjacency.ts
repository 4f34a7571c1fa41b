/** What joins a user to a neighbour, as bits, seen from the user's side. */
export const TIE = {
  edge: 1,
  follows: 2,
  followedBy: 4,
  /** Mentions, replies and quotes. */
  mentions: 8,
  mentionedBy: 16,
  /** Either reposted the other. */
  repost: 32,
  /** Both mention one account that few others mention. */
  sharedMention: 64,
} as const;

/**
 * The ties of one shard's users. Row `i` is `neighbours[offsets[i] .. offsets[i + 1])`: run-wide user numbers,
 * ascending, each once, never the user itself. Every tie appears from both of its ends.
 */
export interface Adjacency {
  readonly offsets: Uint32Array;
  readonly neighbours: Int32Array;
}

export interface Graph extends Adjacency {
  /** `TIE` bits for each entry of `neighbours`. Empty when the run has only unweighted edges. */
  readonly kinds: Uint8Array;
  /** The edge's weight plus the mentions and reposts either way, from 1 to 255. Empty when `kinds` is. */
  readonly counts: Uint8Array;
}
