import { UserError } from '../errors.ts';
import { INTAKE } from '../ingest/steps/count.ts';
import { noSeeds } from '../ingest/steps/no-seeds.ts';
import { LOCATE, PREPARE, SEED_STAGES } from '../pipeline/stages.ts';
import { isUrban } from '../places/locality.ts';
import { shareable } from '../report/shareable.ts';
import type { Driver } from '../run/driver.ts';
import { loadCensus } from '../run/load.ts';
import type { Census } from '../run/shards.ts';
import { SOURCES } from '../run/shards.ts';
import type { Run, Trial } from '../run/step.ts';
import { hideUsers } from '../run/visible.ts';
import { VERSION } from '../version.ts';
import { measureAgreement } from './agreement.ts';
import { analyse } from './analyses.ts';
import { findTrueAreas, type TrueAreas } from './areas.ts';
import { checkSettings, type Design, describeDesign, planDesign, tooFewHomes } from './design.ts';
import {
  EVALUATION_FORMAT,
  type Evaluation,
  type MethodScore,
  type Misplacement,
  SCORED_LEVELS,
} from './evaluation.ts';
import { loadKnownHomes } from './known-homes.ts';
import { type Layers, loadLayers } from './layers.ts';
import { CURVE_KM } from './metrics/accuracy.ts';
import { byBand, byName, MIN_GROUP } from './metrics/breakdown.ts';
import { emptyOutcomes, type Scoring, scoreOutcomes } from './metrics/score.ts';
import { meanMisplacement, measureMisplacement } from './misplacement.ts';
import { type Marking, markTrial } from './outcomes.ts';
import { markSeedBaseline } from './seed-baselines.ts';
import {
  EVALUATED,
  type Evaluated,
  type EvaluationSettings,
  isSeedBaseline,
  kindOf,
  needsText,
  needsTies,
} from './settings.ts';
import { chooseSubjects, type Subjects } from './subjects.ts';

/** For stages and objects that are the same whatever the method. */
const anyMethod = (fold?: string): Trial => ({ method: 'median', fold });

async function chooseMethods(run: Run, asked: readonly Evaluated[], subjects: Subjects): Promise<Evaluated[]> {
  const hasText = (await loadCensus(run)).postsWithText > 0;
  const hasTies = subjects.neighbours.some((count) => count > 0);
  if (asked.length === 0) {
    const isUseful = (method: Evaluated): boolean =>
      (hasText || !needsText(method)) && (hasTies || !(needsTies(method) || method === 'friends-words-alone'));
    return EVALUATED.filter(isUseful);
  }
  const wordMethod = asked.find(needsText);
  if (wordMethod && !hasText) throw new UserError(`${wordMethod} needs --posts with text, and the input has none.`);
  return [...new Set(asked)];
}

function groupSubjects(subjects: Subjects, areas: TrueAreas, layers?: Layers): Scoring['groupings'] {
  const { users, lat, lon, kinds, neighbours, posts } = subjects;
  const ifAny = (counts: Int32Array) => (counts.some((count) => count > 0) ? byBand(counts) : undefined);
  return {
    neighbours: ifAny(neighbours),
    posts: ifAny(posts),
    ...Object.fromEntries(SCORED_LEVELS.map((name, level) => [name, areas.groupings[level]])),
    layer: layers && byName(users.length, (subject) => layers.of(users[subject]).join('+')),
    home: byName(users.length, (subject) => SOURCES[kinds[subject]]),
    urban: byName(users.length, (subject) => (isUrban(lat[subject], lon[subject]) ? 'urban' : 'rural')),
  };
}

async function runTrial(driver: Driver, method: Evaluated, marking: Marking): Promise<void> {
  const { trial } = marking.run;
  if (isSeedBaseline(method)) {
    await driver.walk(SEED_STAGES, trial);
    return markSeedBaseline(marking, method);
  }
  await driver.walk(LOCATE, { ...trial, method });
  return markTrial({ ...marking, run: driver.view({ ...trial, method }) });
}

function warnOf(design: Design, settings: EvaluationSettings, { users, kinds }: Subjects): string[] {
  const boxShare = kinds.filter((kind) => SOURCES[kind] === 'box').length / users.length;
  return [
    users.length < 10 * MIN_GROUP && `Only ${users.length} users were scored: read the intervals, not the figures.`,
    design.kind === 'truth' && settings.folds !== undefined && '--folds has no effect with --truth.',
    boxShare > 0.2 &&
      `${Math.round(100 * boxShare)}% of the true homes are centres of place boxes, which many users share. That flatters every method: see the breakdown by home.`,
  ].filter((warning) => warning !== false);
}

type Scores = Pick<Evaluation, 'design' | 'counts' | 'methods' | 'misplacement' | 'analyses' | 'warnings'>;

/** Hides known homes, runs each method without them, and scores it. */
async function scoreMethods(driver: Driver, settings: EvaluationSettings, design: Design): Promise<Scores> {
  const run = driver.view(anyMethod());
  const census = await loadCensus(run);
  const views = design.folds.map(({ name }) => driver.view(anyMethod(name)));
  for (const [fold, view] of views.entries()) await hideUsers(view, design.folds[fold].hidden);

  const subjects = await chooseSubjects(views, design);
  const {
    noEvidence,
    users: { length: scored },
  } = subjects;
  if (scored === 0) {
    throw new UserError(
      `None of the ${noEvidence} hidden users has a tie, text or a profile place: do the ids in your files match?`,
    );
  }
  const hasSeeds = design.visible > 0 || census.homes > design.homes;
  if (!hasSeeds && settings.methods.some((method) => method !== 'fusion')) throw await noSeeds(views[0]);
  const methods: Evaluated[] = hasSeeds ? await chooseMethods(run, settings.methods, subjects) : ['fusion'];
  const areas = await findTrueAreas(run, subjects);
  const outcomes = methods.map(() => emptyOutcomes(scored));
  const misplaced: Misplacement[][] = views.map(() => []);
  const waiting = views.entries();
  // Fold by fold, since a fold's seeds and word model serve all of its methods.
  const work = async (lane: Driver): Promise<void> => {
    for (const [fold, view] of waiting) {
      for (const [index, method] of methods.entries()) {
        await runTrial(lane, method, { run: view, fold, subjects, areas, outcomes: outcomes[index] });
        if (method === 'fusion')
          misplaced[fold] = await measureMisplacement(lane, { ...view.trial, method }, design.truth);
      }
    }
  };
  const lanes = (views.length > 1 && (await driver.lanes?.(run))) || [driver];
  // All are awaited, so that none is still writing when a fault is reported.
  for (const lane of await Promise.allSettled(lanes.map(work))) if (lane.status === 'rejected') throw lane.reason;
  const misplacement = misplaced.flat();

  const layers = await loadLayers(run);
  const { seed } = run.job.options;
  const scoring = { groupings: groupSubjects(subjects, areas, layers), sourceNames: SOURCES, seed };
  return {
    design: {
      kind: design.kind,
      folds: design.folds.length,
      seed_share: design.homes > 0 ? design.visible / design.homes : 0,
      seed,
      description: describeDesign(design, scored, noEvidence),
    },
    counts: {
      users: census.users,
      posts: census.posts,
      homes: design.homes,
      visible_seeds: Math.round(design.visible),
      hidden: scored + noEvidence,
      scored,
      no_evidence: noEvidence,
      profile_homes: census.homes - design.homes,
    },
    methods: methods.map(
      (method, index): MethodScore => ({ method, kind: kindOf(method), ...scoreOutcomes(outcomes[index], scoring) }),
    ),
    misplacement: meanMisplacement(misplacement),
    analyses: await analyse(driver, methods, design.truth, layers),
    warnings: warnOf(design, settings, subjects),
  };
}

function withoutHomes({ job }: Run, { users, posts, homes }: Census, known: number): Scores {
  const description = `${known} known homes are too few to measure any method's accuracy, so fusion is tested by agreement alone.`;
  return {
    design: { kind: 'agreement', folds: 0, seed_share: 0, seed: job.options.seed, description },
    counts: {
      users,
      posts,
      homes: known,
      visible_seeds: known,
      hidden: 0,
      scored: 0,
      no_evidence: 0,
      profile_homes: homes - known,
    },
    ...{ methods: [], misplacement: [], analyses: {}, warnings: [] },
  };
}

/** The input is read once. */
export async function evaluateJob(driver: Driver, settings: EvaluationSettings): Promise<Evaluation> {
  const run = driver.view(anyMethod());
  checkSettings(run, settings);
  await driver.walk(PREPARE, run.trial);
  const homes = await loadKnownHomes(run, 'homes');
  const design = await planDesign(run, homes, settings);
  const scores = design
    ? await scoreMethods(driver, settings, design)
    : withoutHomes(run, await loadCensus(run), homes.users.length);
  const agreement =
    settings.methods.length === 0 || settings.methods.includes('fusion') ? await measureAgreement(driver) : [];
  if (design === undefined && agreement.length === 0) throw tooFewHomes(homes, settings);

  const intake = await INTAKE.load(run);
  const { method: _method, format: _format, ...options } = run.job.options;
  const { inputs, warnings } = shareable(intake.inputs, intake.warnings);
  return {
    product: 'whereabouts',
    format: EVALUATION_FORMAT,
    version: VERSION,
    design: scores.design,
    options,
    inputs: inputs.map(({ name, kind, layer, sha256, records, skipped }) => ({
      name,
      kind,
      layer,
      sha256,
      records,
      skipped,
    })),
    counts: scores.counts,
    curve_km: CURVE_KM,
    methods: scores.methods,
    misplacement: scores.misplacement,
    agreement,
    analyses: scores.analyses,
    warnings: [...warnings, ...scores.warnings],
  };
}
