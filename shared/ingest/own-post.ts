import type { Reference } from '../input/records.ts';

/** A post that has a place, as its author's shard sees it. */
export interface OwnPost {
  /** NaN where unknown. */
  readonly timeMs: number;
  readonly lat: number;
  readonly lon: number;
  /** Half the size of its box, in degrees. */
  readonly halfLat: number;
  readonly halfLon: number;
  /** The town, county, region or country that its tag stands for, as a node of the `AreaTree`; else -1. */
  readonly area: number;
  readonly flags: number;
}

export const POST = {
  /** In the author's own words, as against a repost or a follow. */
  own: 1,
  gps: 2,
  box: 4,
  feedApp: 8,
  automated: 16,
  looseId: 32,
} as const;

export const REFERENCE_KINDS = ['mention', 'quote', 'repost', 'follow'] as const;
export const CONDITION = { 'wide handles': 1, 'plain handles': 2, 'parent is there': 3 } as const;

/** A position in `REFERENCE_KINDS`, and a `CONDITION` or 0. */
export const referenceCode = ({ kind, onlyIf, id, postId }: Reference): number => {
  const condition = kind === 'mention' && id === undefined && postId !== undefined ? 'parent is there' : onlyIf;
  return REFERENCE_KINDS.indexOf(kind) | (condition ? CONDITION[condition] << 2 : 0);
};
export const kindIn = (code: number): number => code & 3;
export const conditionIn = (code: number): number => code >> 2;

/** Collectors differ in links, line breaks and punctuation. */
const lettersOf = (text: string): string => text.replace(/https?:\S*|\\n|[\s\p{P}]/gu, '');
const CUT_SHORT = /^$|^.{50,}(…|\.\.\.)( https?:\S+)?$/s;
const isStartOf = (cut: string, whole: string): boolean =>
  CUT_SHORT.test(cut) && lettersOf(whole).startsWith(lettersOf(cut));

/** Whether a row of a table says something else than those before it with its id: the richest, and those `seen`. */
export function isAnotherPost(text: string, richest: string, seen: Set<string>): boolean {
  if (text === richest) return false;
  const letters = lettersOf(text);
  if (
    letters === lettersOf(richest) ||
    isStartOf(text, richest) ||
    (richest !== '' && isStartOf(richest, text)) ||
    seen.has(letters)
  )
    return false;
  seen.add(letters);
  return true;
}
