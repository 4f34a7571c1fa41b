import type { Agreement, AgreementGroup } from './evaluation.ts';
import {
  type Accuracy,
  type Analyses,
  type Evaluation,
  type Interval,
  type MethodScore,
  type Misplacement,
  WITHIN_KM,
} from './evaluation.ts';

const NONE = '-';
const percent = (share?: number | null): string => (share == null ? NONE : `${(share * 100).toFixed(1)}%`);
const km = (value: number | null): string => (value === null ? NONE : value.toFixed(value < 100 ? 1 : 0));
const span = (interval: Interval | null): string => (interval ? interval.map(km).join('-') : NONE);
const correlation = (r: number | null): string => (r === null ? NONE : r.toFixed(3));
const count = (value: number): string => value.toLocaleString('en');

/** The first column to the left and the rest to the right; a column with no figure in it is dropped. */
function align(rows: readonly (readonly string[])[]): string {
  const columns = [...rows[0].keys()].filter((column) => rows.slice(1).some((row) => row[column] !== NONE));
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => columns.map((column) => pad(row[column], column)).join('  ')).join('\n');
}

const labelOf = ({ method, kind }: MethodScore): string => (kind === 'method' ? method : `${method} (${kind})`);
const within = ({ within_km }: Accuracy): string[] => WITHIN_KM.map((limit) => percent(within_km[limit]));

function errorTable(methods: readonly MethodScore[]): string {
  return align([
    ['method', 'coverage', 'median km', '95% interval', 'mean km', ...WITHIN_KM.map((limit) => `≤${limit} km`), 'AUC'],
    ...methods.map((score) => [
      labelOf(score),
      percent(score.coverage),
      km(score.median_km),
      span(score.intervals.median_km),
      km(score.mean_km),
      ...within(score),
      score.auc.toFixed(3),
    ]),
  ]);
}

function radiusAndAreaTable(methods: readonly MethodScore[]): string {
  return align([
    ['method', 'in radius', 'surer half', 'other half', 'posts located', 'right country', 'region', 'county', 'area'],
    ...methods.map((score) => {
      const { radius, same_area: same } = score;
      const shares = [radius?.held, radius?.surer_half.held, radius?.less_sure_half.held, score.posts_located];
      return [labelOf(score), ...[...shares, same.country, same.region, same.county, same.area].map(percent)];
    }),
  ]);
}

export const HIDDEN_WORDING: Readonly<Record<string, string>> = {
  places: 'places on posts',
  profile: 'profile and bio',
  words: 'place names in posts',
};

function misplacementBlocks(levels: readonly Misplacement[]): string[] {
  if (levels.length === 0) return [];
  const rows = levels.map((row) => [row.by, count(row.users), percent(row.misplaced), percent(row.seeds_alone)]);
  return [
    'People misplaced: the share of users that a table of counts puts in another area than the true table does.',
    align([['table by', 'users', 'aggregate', 'the seeds alone'], ...rows]),
  ];
}

function agreementBlocks(agreement: readonly Agreement[]): string[] {
  if (agreement.length === 0) return [];
  const row = (label: string, group: AgreementGroup): string[] => [
    label,
    count(group.users),
    km(group.median_km),
    percent(group.within_161_km),
    percent(group.one_town_within_161_km),
    percent(group.in_radius),
  ];
  const rows = agreement.flatMap((test) => [
    row(`${HIDDEN_WORDING[test.group]} hidden`, test),
    ...test.by_source.map((group) => row(`  placed by ${group.group}`.replace('placed by not', 'not'), group)),
    ...test.by_level.map((group) =>
      row(group.group === 'none' ? '  no area named' : `  named to a ${group.group}`, group),
    ),
  ]);
  return [
    'Agreement, not accuracy: for users with no known home, one kind of self-report that names a town was hidden, and\nfusion predicted it from the rest. What was hidden may be wrong too, so a radius holds it less often than the home.\n"One town" is the share within 161 km if everyone were put in the best single town.',
    align([['fusion', 'users', 'median km', '≤161 km', 'one town', 'in radius'], ...rows]),
  ];
}

function analysisLines({
  nearest_neighbour: nearest,
  triangles,
  layers = [],
  alpha,
  place_words: places,
  language,
}: Analyses): string[] {
  return [
    nearest &&
      `Nearest neighbour with a home: a median of ${km(nearest.median_km)} km away, within 10 km for ${percent(nearest.within_km[10])} of ${count(nearest.users)} users.`,
    triangles &&
      `Triangles' length against the number of neighbours: Spearman ${correlation(triangles.spearman)} over ${count(triangles.users)} users.`,
    ...layers.map(
      ({ layer, joining, located, accuracy, pearson }) =>
        `Layer ${layer} from the others' seeds: ${count(located)} users located through ${count(joining)} joined people, ${percent(accuracy?.within_km[25])} within 25 km; their countries' shares correlate at ${correlation(pearson)}.`,
    ),
    alpha && `Local words: ${count(alpha.local_words)} of ${count(alpha.words)} fitted.`,
    places &&
      `Local words that name a town: ${count(places.words)}, ${percent(places.within_km[10])} centred within 10 km of it.`,
    language &&
      `Language against distance in ${count(language.ego_networks)} ego networks: r = ${correlation(language.cosine_r)} by cosine, ${correlation(language.jensen_shannon_r)} by Jensen-Shannon.`,
  ].filter((line) => line !== undefined);
}

/** An evaluation's main figures, for a terminal. */
export function formatEvaluation({ design, methods, misplacement, agreement, analyses }: Evaluation): string {
  const notes = [
    'Median and mean are over located users; in every share, an unlocated user is a miss.',
    ...(methods.some(({ kind }) => kind === 'oracle')
      ? ['An oracle is told the true home: it is a yardstick for copying one friend, not a method.']
      : []),
  ];
  return [
    design.description,
    ...(methods.length > 0 ? [errorTable(methods), radiusAndAreaTable(methods), notes.join('\n')] : []),
    ...misplacementBlocks(misplacement),
    ...agreementBlocks(agreement),
    analysisLines(analyses).join('\n'),
  ]
    .filter((block) => block !== '')
    .join('\n\n');
}
