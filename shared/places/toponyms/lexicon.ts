import { lazyAsset } from '../asset.ts';
import { Tokens } from './tokens.ts';

/**
 * The names worth finding in running text, by the hash of their tokens, in a table with open addressing. It only
 * filters: a hit is then looked up in the name index. A slot holds, from the top, 19 bits of the hash, 8 for the odds
 * that the name is a plain word, and 5 of `TRAIT`; an empty one is 0.
 */
export interface Lexicon {
  readonly slots: Int32Array;
  /** For `Tokens`, and for `Cues`. */
  readonly characters: Int32Array;
  readonly cues: Int32Array;
}

export const TRAIT = {
  /** A longer name starts with these tokens. */
  continues: 1,
  /** Large or distinctive enough to count with nothing beside it. */
  bare: 2,
  /** A region or a country, which may follow a town. */
  land: 4,
  /** Initials, such as NYC or IA. */
  code: 8,
  /** Capitals do not make it a place: a person's name, or a word that people shout. */
  caseless: 16,
} as const;

export const SLOT_BITS = 19;
const TRAIT_BITS = 5;
const ENTRY_MASK = (1 << (TRAIT_BITS + 8)) - 1;
const STEPS_A_DOUBLING = 8;
const EVEN_STEP = 64;

export const loadLexicon = lazyAsset<Lexicon>('lexicon.bin');

/** The slot that holds a hash, or the empty one where it belongs. */
export function slotOf(slots: Int32Array, hash: number): number {
  let slot = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> (32 - SLOT_BITS);
  while (slots[slot] !== 0 && (slots[slot] ^ hash) & ~ENTRY_MASK) slot = (slot + 1) & (slots.length - 1);
  return slot;
}

/** The odds and traits under a hash; 0 if there are none. */
export const entryOf = (slots: Int32Array, hash: number): number => slots[slotOf(slots, hash)] & ENTRY_MASK;

/** What to add to a slot. Without odds, the tokens are not themselves a name. */
export function toSlot(hash: number, traits: number, odds?: number): number {
  const step =
    odds === undefined ? 0 : Math.min(255, Math.max(1, Math.round(EVEN_STEP + STEPS_A_DOUBLING * Math.log2(odds))));
  return (hash & ~ENTRY_MASK) | (step << TRAIT_BITS) | traits;
}

export const isName = (entry: number): boolean => entry >> TRAIT_BITS > 0;

const ODDS = Float64Array.from({ length: 256 }, (_, step) => 2 ** ((step - EVEN_STEP) / STEPS_A_DOUBLING));

/** The odds that a name, in any case and anywhere in a post, is a plain word or a person's. */
export const wordOddsOf = (entry: number): number => ODDS[entry >> TRAIT_BITS];

let tokens: Tokens | undefined;

/** The same for a name on its own; nothing if the lexicon lacks it. */
export function wordOdds(name: string): number | undefined {
  const { slots, characters } = loadLexicon();
  tokens ??= new Tokens(characters);
  const entry = entryOf(slots, tokens.read(name).phraseHash());
  return isName(entry) ? wordOddsOf(entry) : undefined;
}
