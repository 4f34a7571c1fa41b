import type { LocalWord } from '../shared/report/data.ts';
import { folded } from './format.ts';

/** A shorter word begins too many others. A Korean syllable counts by its letters. */
const isStem = (word: string): boolean => word.normalize('NFD').length >= 4;

/**
 * Gives the words that match a query, the closest first: the word itself; the word with an ending, as in 애월에서 or
 * "zagrebu"; words that hold the query; and words whose place does.
 */
export function wordSearch<Word extends Pick<LocalWord, 'word' | 'near'>>(
  words: readonly Word[],
): (typed: string) => Word[] {
  const entries = words.map((word) => ({ word, text: folded(word.word), near: folded(word.near) }));
  return (typed) => {
    const query = folded(typed);
    const tests: ((entry: (typeof entries)[number]) => boolean)[] = [
      ({ word }) => word.word === typed.trim().toLowerCase(),
      ({ text }) => text === query,
      ({ text }) => query.startsWith(text) && isStem(text),
      ({ text }) => text.includes(query),
      ({ near }) => near.includes(query),
    ];
    return [...new Set(tests.flatMap((test) => entries.filter(test)))].map(({ word }) => word);
  };
}
