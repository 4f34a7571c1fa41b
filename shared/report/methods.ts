import { FEWEST_TO_CALIBRATE } from '../calibrate/fit.ts';
import { MIN_SIZE } from '../counts/groupings.ts';
import type { Validation } from '../counts/tally/validation.ts';
import type { RunRecord } from '../run/record.ts';
import type { Counts } from '../run/step.ts';
import { describeAuthors, describeCalibration, describeModel, describeTopic, grouped } from '../run/wording.ts';
import { percent } from '../stored/wording.ts';

// methods.md: what a paper should say of a run. It holds no path, no id and nobody's place.

export const METHODS_FILE = 'methods.md';

const JURGENS =
  "Jurgens D (2013). That's what friends are for: inferring location in online social media platforms based on social relationships. ICWSM, 273–282.";
const RYOO = 'Ryoo K, Moon S (2014). Inferring Twitter user locations with 10 km accuracy. WWW Companion, 643–648.';
const ON_COUNTS = [
  'Angelopoulos AN, Duchi JC, Zrnic T (2023). PPI++: efficient prediction-powered inference. arXiv:2311.01453.',
  'Fay RE, Herriot RA (1979). Estimates of income for small places: an application of James-Stein procedures to census data. Journal of the American Statistical Association 74, 269–277.',
  'Good IJ (1953). The population frequencies of species and the estimation of population parameters. Biometrika 40, 237–264.',
  'Lipton ZC, Wang YX, Smola AJ (2018). Detecting and correcting for label shift with black box predictors. ICML, 3122–3130.',
];
const ON_RATES =
  'Carroll RJ, Ruppert D, Stefanski LA, Crainiceanu CM (2006). Measurement Error in Nonlinear Models: A Modern Perspective, 2nd edition. Chapman & Hall/CRC.';
const ON_PLACES =
  'Place names: GeoNames (CC BY 4.0). Borders: Natural Earth and the US Census Bureau. Populations: the US Census Bureau and Wikidata.';

/** These change how a run is done or written, and not what it finds. */
const IMMATERIAL = ['method', 'shards', 'format', 'encoding', 'columns', 'renamedLayers'];

const SEED_KINDS = {
  given: 'given by the researchers',
  gps: 'from GPS posts',
  box: 'from the places tagged on posts',
  profile: 'from profiles',
};

function approachOf(method: RunRecord['options']['method']): [wording: string, references: string[]] {
  if (method === 'fusion')
    return [
      'It gives each user a probability distribution over places, from whichever of their ties, words, profile and tagged places the data holds, with weights learnt from the data. It builds on Jurgens (2013) and Ryoo and Moon (2014). An area is named for a user only if it is likelier than not.',
      [JURGENS, RYOO],
    ];
  if (method.endsWith('words')) return ['It places users by local words (Ryoo and Moon 2014).', [RYOO]];
  return ['It passes known homes along ties, by spatial label propagation (Jurgens 2013).', [JURGENS]];
}

function flagsOf({ options }: RunRecord): string {
  return Object.entries(options)
    .filter(([name, value]) => !IMMATERIAL.includes(name) && value !== undefined && value !== false)
    .map(([name, value]) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}${value === true ? '' : ` ${value}`}`)
    .join(' ');
}

function flowOf(
  { counts, authors }: RunRecord,
  { aliases, mentioned, feeds }: Counts,
  { unlocated, unplaced }: StudyFacts,
): string {
  const people = authors ? authors.county + authors.region + authors.country + authors.none : 0;
  const stages = [
    ['Accounts in the input', counts.users + counts.excluded],
    counts.excluded > 0 && ['Less those who were excluded or erased', counts.excluded],
    aliases > 0 && ["Less a person's further accounts", aliases],
    ['Less those who were only mentioned, quoted or reposted', mentioned],
    ['Less bots and feeds', feeds],
    ['Authors', people],
    ['Less those who are not located', unlocated],
    unplaced > 0 && ['Less those with no telling evidence', unplaced],
    ['Authors in the counts', people - unlocated - unplaced],
  ].filter((stage): stage is [string, number] => stage !== false);
  return ['| Stage | Number |', '|---|---:|', ...stages.map(([name, count]) => `| ${name} | ${grouped(count)} |`)].join(
    '\n',
  );
}

function levelsOf(record: RunRecord, { unplaced }: StudyFacts): string | false {
  if (record.options.method !== 'fusion') return false;
  const { prior = 0 } = record.locatedBySource;
  return [
    `There are ${describeAuthors(record)}`,
    'The counts by area do not require an area to be named.',
    prior > 0 &&
      `The estimates of ${grouped(prior)} of the accounts rest on no telling evidence, and follow the rest of the collection and the population.`,
    unplaced > 0 &&
      'Too few authors have a known home, or say where they live, to correct such estimates, so the counts leave them out.',
  ]
    .filter(Boolean)
    .join(' ');
}

function seedsOf({ counts, locatedBySource }: RunRecord): string {
  const kinds = Object.entries(SEED_KINDS).filter(([kind]) => locatedBySource[kind] > 0);
  const listed = kinds.map(([kind, wording]) => `${grouped(locatedBySource[kind])} ${wording}`).join(', ');
  return counts.seeds === 0 ? 'No home was known beforehand.' : `Accounts with a known home (seeds): ${listed}.`;
}

function validationOf(validation: readonly Validation[]): string[] {
  return validation
    .filter(({ seeds }) => seeds >= FEWEST_TO_CALIBRATE)
    .map(
      ({ level, seeds, named, right, expected }) =>
        `A ${level} was named for ${percent(named / seeds)} of ${grouped(seeds)} held-out seeds${level === 'county' ? ' in the US' : ''}${named < FEWEST_TO_CALIBRATE ? '' : `; it was right for ${percent(right / named)} of those, where the stated probabilities averaged ${percent(expected / named)}`}.`,
    );
}

/** What the run's tally adds to its record. */
export interface StudyFacts {
  readonly unlocated: number;
  /** The authors with no telling evidence, if the counts leave them out. */
  readonly unplaced: number;
  readonly validation: readonly Validation[];
  /** The notes of a table by region. */
  readonly notes: readonly string[];
}

/** Of `counts/model/shares.ts` and `reading.ts`. */
const SAMPLED_COUNTS = [
  'The others are shared out from countries down to smaller areas, by an area-level model after Fay and Herriot (1979).',
  "An area's share of the area around it is a base times a heavy-tailed error, whose distribution is fitted for each level.",
  "The base is a fitted power of the population; where both kinds of sample are used, the self-reporting authors' table is the base for the seeds'.",
  "The sample's members in an area are a Poisson count of its share, with a chance of being sampled that may differ by area.",
  'Under the base of population, the areas with no member together get no more than the Good-Turing estimate (Good 1953).',
  "The others' summed probabilities, corrected for label shift on held-out members (Lipton et al. 2018), give a second estimate of each share.",
  'The two are weighted by their precisions, as in PPI++ (Angelopoulos et al. 2023).',
];

function countsOf(isEstimate: boolean, { notes }: StudyFacts): [wording: string, references: string[]] {
  const rounding = `By default an area with fewer than ${MIN_SIZE} authors is suppressed, whether it is empty or not, and every other count is rounded to the nearest multiple of ${MIN_SIZE}.`;
  if (!isEstimate) return [[...notes, rounding].join(' '), []];
  const isSampled = notes.some((note) => note.includes('by a sample'));
  const steps = [
    'A known home counts where it is. An author whose own profile or tags put them in a region or a country counts wholly there.',
    ...(isSampled ? SAMPLED_COUNTS : []),
    "An interval is that of a gamma distribution with the estimate's mean and variance, rounded outward. It is of the authors who were collected, and not of residents.",
    rounding,
  ];
  return [`${notes.join(' ')}\n\n${steps.join(' ')}`, isSampled ? ON_COUNTS : []];
}

function ratesOf(isEstimate: boolean): [wording: string, references: string[]] {
  const steps = [
    'This section applies only to a table with a rate, from `--values` or `--match`.',
    isEstimate
      ? "Authors' values are regressed on their probabilities of living in each area (regression calibration: Carroll et al. 2006), on whether they are seeds, and on their number of posts. Held-out seeds show how far the values themselves helped to place the authors, which is not counted twice, and the seeds' own means correct the error that an area's authors share."
      : "Authors' values are regressed on the area of their best guess, on whether they are seeds, and on their number of posts.",
    "Each area's effect is pooled toward the area around it by empirical Bayes, under a heavy-tailed prior that leaves an outlying area near its own mean. Each period is fitted apart, and the interval of a difference takes its two sides as independent.",
  ];
  return [steps.join(' '), isEstimate ? [ON_RATES] : []];
}

/** `uncounted` has the accounts that are no author, by reason. */
export function describeMethods(record: RunRecord, facts: StudyFacts, uncounted: Counts): string {
  const { version, options, counts } = record;
  const [approach, references] = approachOf(options.method);
  const checks = validationOf(facts.validation);
  const [counting, onCounts] = countsOf(options.method === 'fusion', facts);
  const [rating, onRates] = ratesOf(options.method === 'fusion');
  const blocks = [
    '# Methods',
    `Home locations were estimated with Whereabouts ${version}, by its method \`${options.method}\`. ${approach} The options were \`${flagsOf(record)}\`.`,
    record.model && describeModel(record.model),
    '## From collected to counted users',
    `The input held ${grouped(counts.posts)} posts and ${grouped(counts.ties)} ties. ${seedsOf(record)}`,
    record.topic && describeTopic(record.topic),
    flowOf(record, uncounted, facts),
    levelsOf(record, facts),
    '## Validation',
    [
      describeCalibration(record),
      'A radius is meant to hold the true home for 68% of users.',
      ...checks,
      checks.length > 0
        ? 'These seeds also served for the calibration, and may be easier to place than other users.'
        : 'This run gives no figure for its accuracy against known homes.',
    ].join(' '),
    '## Counts by area',
    counting,
    '## Rates by area',
    rating,
    '## References',
    [...[...references, ...onCounts, ...onRates].sort(), ON_PLACES].map((line) => `- ${line}`).join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
