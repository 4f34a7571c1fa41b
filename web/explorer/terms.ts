import { html } from '../dom.ts';

const TERMS = {
  Radius: 'The distance from the point that holds the true home for 68% of users who were placed like this one.',
  'Radius of a known home': 'How loosely the input gives the home, as when it names only a city.',
  Probability:
    'The chance that the home is in that area, given all the evidence. An area is named only if that is over a half.',
  Support: 'How many neighbours, words and places the answer rests on.',
  Round:
    'Locations spread along ties, one step in each round, so a later round is farther from any evidence. Round 0 needs no ties.',
  Weight: 'A share of all that spoke for the answer.',
  α: 'How fast the use of a word falls with distance from its centre. At 0 it does not fall, and at 1 twice as far is half as likely.',
  'Local word': 'One whose α is at least 0.2, and greater than chance would give.',
  'Users and posts': 'Only those with a known home count, since nobody else can tell where a word is used.',
} as const;

export type Term = keyof typeof TERMS;

/** What the terms of an answer mean. */
export function glossary(...terms: (Term | false)[]): HTMLElement {
  const entries = terms.flatMap((term) =>
    term ? html('div', {}, html('dt', {}, term), ' ', html('dd', {}, TERMS[term])) : [],
  );
  return html('dl', { class: 'terms' }, ...entries);
}
