import { accuracyOf } from '../shared/evaluate/metrics/accuracy.ts';
import { checkRadii } from '../shared/evaluate/metrics/radius.ts';
import { percent } from '../shared/stored/wording.ts';
import { COUNT_STUDIES } from './accuracy/counts.ts';
import { DATASETS } from './accuracy/datasets.ts';
import { type Outcome, runSplit } from './accuracy/run.ts';
import { STUDIES as LOCATION_STUDIES } from './accuracy/studies.ts';

// Runs the built command on public data with some homes left out, and scores its locations.csv against them.

const STUDIES = { ...LOCATION_STUDIES, ...COUNT_STUDIES };

const HEADINGS = [
  'Data',
  'Method',
  'Users',
  'Coverage',
  'Median km',
  'Within 10 km',
  'Within 161 km',
  'Radius holds',
  'Surer half',
  'Less sure half',
  'Surer half, median km',
];

function figuresOf(outcomes: readonly Outcome[]): string[] {
  const errors = Float64Array.from(outcomes, ({ errorKm }) => errorKm);
  const { users, coverage, median_km, within_km } = accuracyOf(errors);
  const radii = checkRadii(
    errors,
    Float32Array.from(outcomes, ({ radiusKm }) => radiusKm),
  );
  return [
    String(users),
    coverage.toFixed(3),
    median_km?.toFixed(1) ?? '',
    ...[within_km[10], within_km[161], radii?.held, radii?.surer_half.held, radii?.less_sure_half.held].map((share) =>
      share === undefined ? '' : percent(share, 1),
    ),
    radii?.surer_half.median_km.toFixed(1) ?? '',
  ];
}

const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);

const [dataFolder, ...wanted] = process.argv.slice(2);
const names = [...DATASETS.map(({ name }) => name), ...Object.keys(STUDIES)];
if (dataFolder === undefined || wanted.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench:accuracy -- DATA_DIR [${names.join(' ')}]\ndocs/accuracy.md lists the files.`);
  process.exit(1);
}
const isWanted = (name: string): boolean => wanted.length === 0 || wanted.includes(name);

function printTable<T>(headings: readonly string[], items: readonly T[], rowsOf: (item: T) => string[][]): void {
  if (items.length > 0) for (const row of [headings, headings.map(() => '---')]) printRow(row);
  for (const item of items) rowsOf(item).forEach(printRow);
}

printTable(
  HEADINGS,
  DATASETS.filter(({ name }) => isWanted(name)),
  ({ name, rival, splits }) => {
    const runs = splits(dataFolder);
    return [rival, 'fusion'].map((method) => [
      name,
      method,
      ...figuresOf(runs.flatMap((split) => runSplit(split, method))),
    ]);
  },
);
printTable(['Check', 'Figure', 'Result'], Object.keys(STUDIES).filter(isWanted), (name) =>
  Object.entries(STUDIES[name](dataFolder)).map((figure) => [name, ...figure]),
);
