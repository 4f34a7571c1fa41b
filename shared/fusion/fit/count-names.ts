import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, WORLD, widenTo } from '../../places/area-tree.ts';
import { addTo } from '../../stats/sums.ts';
import type { PlaceName } from '../evidence/place-names.ts';
import { groupOf, REPORT } from '../evidence/report-kinds.ts';
import { type MentionUsage, NameSettler } from '../evidence/settle-names.ts';
import { type AreaCounts, fitAreaPrior, toAreaCounts } from '../prior/area-prior.ts';

// Which countries and regions a collection is about is learnt by EM. The prior shares each name's users among its
// namesakes and says how many of a mention's users are local; those counts then give the next prior.

export interface CountedName extends PlaceName {
  readonly users: number;
  /** How many of them live there, as far as their wording tells. */
  readonly residents: number;
}

const ITERATIONS = 6;
const LEAST_COUNT = 0.01;
/** Fewer users say nothing of how a name is used. */
const FEWEST_USERS = 3;
/** This many of a name's users count only for its region: else a lone mention would make its village likely, and so prove itself. */
const VAGUE_USERS = 2;
/** Languages and time zones together count as this many users, or as all other evidence does if that is more. */
const LOCALE_USERS = 20;

function typicalRate(settler: NameSettler, mentions: readonly CountedName[]): number {
  const rates = mentions.map((name) => ({
    rate: name.users / settler.massOf(name),
    weight: name.residents * Math.min(1, settler.localOdds(name)),
  }));
  let half = rates.reduce((sum, { weight }) => sum + weight, 0) / 2;
  const median = rates
    .sort((a, b) => a.rate - b.rate)
    .find(({ weight }) => {
      half -= weight;
      return half <= 0;
    });
  return median?.rate ?? 0;
}

/** Adds the users of some names to the counts of those whose areas are known. */
export function countNames(
  known: ReadonlyMap<number, number>,
  names: readonly CountedName[],
): { counts: AreaCounts; usage: MentionUsage } {
  const isLocale = ({ kind }: CountedName): boolean => groupOf(kind) === 'locale';
  const total = (some: readonly CountedName[]): number => some.reduce((sum, { residents }) => sum + residents, 0);
  const others = [...known.values()].reduce(
    (sum, count) => sum + count,
    total(names.filter((name) => !isLocale(name))),
  );
  const localeShare = Math.min(1, Math.max(LOCALE_USERS, others) / total(names.filter(isLocale)));
  const common = names.filter(({ kind, users }) => kind === REPORT.mention && users >= FEWEST_USERS);
  let counts = toAreaCounts(known);
  let usage: MentionUsage = { rate: Number.MAX_VALUE, users: common.map(({ key, users }) => [key, users]) };
  for (let iteration = 0; iteration < ITERATIONS && names.length > 0; iteration++) {
    const settler = new NameSettler(fitAreaPrior(counts), usage);
    const next = new Map(known);
    for (const name of names) {
      let users = name.residents * (isLocale(name) ? localeShare : 1);
      // With no prior yet, every mention counts by its wording.
      if (name.kind === REPORT.mention && iteration > 0) users *= Math.min(1, settler.localOdds(name));
      settler.sharesOf(name).forEach((share, at) => {
        const { area } = name.senses[at];
        if (area === WORLD || users * share <= LEAST_COUNT) return;
        const vague = name.kind === REPORT.mention ? Math.min(1, VAGUE_USERS / name.users) : 0;
        if (vague < 1) addTo(next, area, users * share * (1 - vague));
        if (vague > 0) addTo(next, widenTo(loadAreaTree(), area, LEVEL.region), users * share * vague);
      });
    }
    counts = toAreaCounts(next);
    if (iteration > 0) usage = { ...usage, rate: typicalRate(settler, common) };
  }
  return { counts, usage: common.length > 0 ? usage : { rate: 0, users: [] } };
}
