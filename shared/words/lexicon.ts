import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';
import type { Tokens } from './tokens.ts';
import { type Uses, withoutGroup } from './uses.ts';

/**
 * What each word says of where its user lives, as a few numbers that the method chooses: its clue. A word has one
 * clue from all seeds and one for each held-out group that used it, learnt without that group. An empty clue says nothing.
 */
export interface Lexicon extends StringTable {
  readonly firstClue: Uint32Array;
  /** The group that each clue was learnt without. A word's first is -1. */
  readonly groups: Int8Array;
  readonly firstValue: Uint32Array;
  readonly values: Float32Array;
}

/** Learns a clue from a word's uses, from which `group` has been taken out unless it is -1. */
export type ClueOf = (word: string, uses: Uses, group: number) => readonly number[];

export function buildLexicon(words: Iterable<[string, Uses]>, clueOf: ClueOf): Lexicon {
  const kept: string[] = [];
  const [firstClue, firstValue] = [[0], [0]];
  const groups: number[] = [];
  const values: number[] = [];
  for (const [word, uses] of words) {
    const heldOutGroups = [...new Set(uses.marks.filter((mark) => mark >= 0))];
    const clues = [
      clueOf(word, uses, -1),
      ...heldOutGroups.map((group) => clueOf(word, withoutGroup(uses, group), group)),
    ];
    if (clues.every((clue) => clue.length === 0)) continue;
    kept.push(word);
    firstClue.push(groups.push(-1, ...heldOutGroups));
    for (const clue of clues) {
      for (const value of clue) values.push(value);
      firstValue.push(values.length);
    }
  }
  return {
    ...toStringTable(kept),
    firstClue: new Uint32Array(firstClue),
    groups: new Int8Array(groups),
    firstValue: new Uint32Array(firstValue),
    values: new Float32Array(values),
  };
}

/** The parts of a lexicon, ready to be searched by word. */
export type OpenLexicon = ReadonlyMap<string, { readonly part: Lexicon; readonly at: number }>;

export function openLexicon(parts: readonly Lexicon[]): OpenLexicon {
  const entries = new Map<string, { part: Lexicon; at: number }>();
  for (const part of parts) {
    const wordAt = stringReader(part);
    for (let at = 0; at < part.firstClue.length - 1; at++) entries.set(wordAt(at), { part, at });
  }
  return entries;
}

/** Is given a clue, as a range of `values`, and how often the user wrote its word. */
export type VisitClue = (values: Float32Array, start: number, end: number, times: number) => void;

/** Visits a user's distinct words that have a clue without `group`, in the order in which they first wrote them. */
export type ClueReader = (row: number, group: number, visit: VisitClue) => void;

export function clueReader(lexicon: OpenLexicon, shard: Tokens): ClueReader {
  const { firstPost, firstToken, tokens, hashes } = shard;
  const wordAt = stringReader(shard);
  const entries = Array.from(hashes, (_, word) => lexicon.get(wordAt(word)));
  const isKnown = Uint8Array.from(entries, (entry) => Number(entry !== undefined));
  const times = new Uint32Array(hashes.length);
  const met = new Int32Array(hashes.length);
  return (row, group, visit) => {
    let count = 0;
    const end = firstToken[firstPost[row + 1]];
    for (let token = firstToken[firstPost[row]]; token < end; token++) {
      const word = tokens[token];
      if (isKnown[word] && times[word]++ === 0) met[count++] = word;
    }
    for (let i = 0; i < count; i++) {
      const { part, at } = entries[met[i]] as { part: Lexicon; at: number };
      let clue = part.firstClue[at + 1] - 1;
      while (part.groups[clue] !== group && part.groups[clue] !== -1) clue--;
      const start = part.firstValue[clue];
      if (part.firstValue[clue + 1] > start) visit(part.values, start, part.firstValue[clue + 1], times[met[i]]);
      times[met[i]] = 0;
    }
  };
}
