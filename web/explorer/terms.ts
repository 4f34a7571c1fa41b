import { html } from '../dom.ts';

const TERMS = {
  Radius: 'The distance from the point that holds the true home for 68% of users who were placed like this one.',
  'Radius of a known home': 'How loosely the input gives the home, as when it names only a city.',
  Probability:
    'The chance that the home is in that area, given all the evidence. An area is named only if that is over a half. A city that spans counties is listed beside them, and overlaps them.',
  Support: 'How many located friends, telling words and tagged places the answer rests on.',
  Round:
    'Locations pass from friend to friend, one step in each round, and this is the round that first reached them. Round 0 needs no friend.',
  Weight:
    'The share of all the evidence for the answer. A place that they name stands for any others of its kind that agree with it.',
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
