import { LEVEL } from '../../places/area-levels.ts';
import { liesWithin, loadAreaTree, WORLD, widenTo } from '../../places/area-tree.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import type { NameModel } from '../evidence/name-odds.ts';
import { NameOdds, sharesOf } from '../evidence/name-odds.ts';
import type { PlaceName } from '../evidence/place-names.ts';
import { groupOf, REPORT } from '../evidence/report-kinds.ts';
import { type AreaCounts, fitBackground, toAreaCounts } from '../prior/area-prior.ts';

// Where a collection's users live is learnt by EM: the prior shares each name's users among its namesakes, and those
// counts give the next prior. The counts are of evidence of residence. Mere mentions stand in only where there is
// hardly any, and never in a collection about one place, since there all locals and all onlookers look the same.

export interface CountedName extends PlaceName {
  readonly users: number;
  /** How many of them live there, as far as their wording tells. */
  readonly residents: number;
}

export interface Counted {
  readonly counts: AreaCounts;
  /** How far mentions counted, from 0 to 1; and how far what posts say of the topic's area did. */
  readonly mentionShare: number;
  readonly topicShare: number;
}

const ITERATIONS = 4;
const LEAST_COUNT = 0.01;
/** Mentions count half where this many users give evidence of residence. */
const MENTION_USERS = 100;
/** This many of a name's users count only for its region: else a lone mention would make its village likely, and so prove itself. */
const VAGUE_USERS = 2;
/** Languages and time zones together count as this many users, or as all other evidence does if that is more. */
const LOCALE_USERS = 20;

const residentsOf = (names: readonly CountedName[]): number => sumOf(names, ({ residents }) => residents);

/** Adds the users of some names to the counts of those whose areas are known. */
export function countNames(
  known: ReadonlyMap<number, number>,
  names: readonly CountedName[],
  model: NameModel,
  authors: number,
): Counted {
  const tree = loadAreaTree();
  const isLocale = ({ kind }: CountedName): boolean => groupOf(kind) === 'locale';
  const isTopical = ({ kind, senses }: CountedName): boolean =>
    model.topic !== undefined && kind === REPORT.statement && liesWithin(tree, senses[0].area, model.topic);
  const telling = names.filter((name) => name.kind !== REPORT.mention && !isLocale(name) && !isTopical(name));
  const others = sumOf([...known.values()], (count) => count) + residentsOf(telling);
  const localeShare = Math.min(1, Math.max(LOCALE_USERS, others) / residentsOf(names.filter(isLocale)));
  const mentionShare = model.topic === undefined ? MENTION_USERS / (MENTION_USERS + others) : 0;
  // The topic draws locals into saying so, and nobody else. So they get no more of the counts than they are of the authors.
  const topical = sumOf(names.filter(isTopical), ({ users }) => users);
  const topicShare = Math.min(1, (others + 1) / Math.max(1, authors - topical));

  let counts = toAreaCounts(known);
  for (let iteration = 0; iteration < ITERATIONS && names.length > 0; iteration++) {
    // Namesakes are told apart by their regions alone, so finer shares would go unread.
    const background = fitBackground(counts);
    const prior = { background, shares: background };
    const [next, odds] = [new Map(known), new NameOdds(model, prior)];
    for (const name of names) {
      const isMention = name.kind === REPORT.mention;
      if (isMention && mentionShare === 0) continue;
      const share = isMention ? mentionShare * Math.min(1, odds.factorOf(name)) : isLocale(name) ? localeShare : 1;
      const users = name.residents * share * (isTopical(name) ? topicShare : 1);
      sharesOf(name, prior).forEach((meant, at) => {
        const { area } = name.senses[at];
        if (area === WORLD || users * meant <= LEAST_COUNT) return;
        const vague = isMention ? Math.min(1, VAGUE_USERS / name.users) : 0;
        if (vague < 1) addTo(next, area, users * meant * (1 - vague));
        if (vague > 0) addTo(next, widenTo(tree, area, LEVEL.region), users * meant * vague);
      });
    }
    counts = toAreaCounts(next);
  }
  return { counts, mentionShare, topicShare };
}
