import { FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { STUDY_FACTS } from '../../counts/steps/objects.ts';
import type { Intake } from '../../ingest/steps/count.ts';
import { INTAKE } from '../../ingest/steps/count.ts';
import { judgeReplies } from '../../ingest/steps/match.ts';
import { describeMethods, METHODS_FILE } from '../../report/methods.ts';
import { type Checksums, checksumOf } from '../../run/checksums.ts';
import { loadCensus, RUN_RECORD } from '../../run/load.ts';
import { loadReceipt } from '../../run/parts.ts';
import { RUN_FORMAT, type RunRecord, type StepRecord } from '../../run/record.ts';
import type { Counts, Run, Stage, StepWork } from '../../run/step.ts';
import { describeTopic, grouped } from '../../run/wording.ts';
import { sumCounts } from '../../stats/sums.ts';
import { openEarlierRun } from '../../stored/earlier-run.ts';
import { VERSION } from '../../version.ts';
import { loadTopic } from './load.ts';

/** Adds the files that the steps wrote to `files`. */
async function recordSteps(run: Run, stages: readonly Stage[], files: Checksums): Promise<StepRecord[]> {
  const records: StepRecord[] = [];
  for (const stage of stages) {
    if ('steps' in stage) {
      const rounds = await stage.rounds(run);
      for (let round = 1; round <= rounds; round++)
        records.push(...(await recordSteps({ ...run, round }, stage.steps, files)));
      continue;
    }
    const { parts, seconds, counts, files: written } = await loadReceipt(run, stage);
    Object.assign(files, written);
    if (parts > 0) records.push({ step: stage.name, round: run.round, parts, seconds: +seconds.toFixed(3), counts });
  }
  return records;
}

function withPrefix(counts: Counts, prefix: string): Counts {
  const entries = Object.entries(counts).filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(entries.map(([name, count]) => [name.slice(prefix.length), count]));
}

function locatedByRound(written: Counts): number[] {
  const added = withPrefix(written, 'round:');
  const lastRound = Math.max(0, ...Object.keys(added).map(Number));
  const totals = [added[0] ?? 0];
  for (let round = 1; round <= lastRound; round++) totals.push(totals[round - 1] + (added[round] ?? 0));
  return totals;
}

const BUNCHED_SHARE = 0.1;

function warningsOn(
  { counts }: Intake,
  { users, located, seeds }: RunRecord['counts'],
  calibration: Counts,
  { withoutRadius, 'source:prior': byPrior = 0 }: Counts,
): string[] {
  const warnings: string[] = [];
  if (counts.conflictingSeeds > 0) {
    warnings.push(
      `${counts.conflictingSeeds} users have several different homes among the seeds; each has their median.`,
    );
  }
  if (located <= seeds && users > seeds) {
    warnings.push(
      'Nobody but the seeds was located. Do the files use the same ids? `whereabouts inspect` shows what they hold.',
    );
  }
  if (withoutRadius > 0) {
    const tested = calibration.checkedOnSeeds + (calibration.checkedByAgreement ?? 0);
    warnings.push(
      `Too few seeds to calibrate radius_km, so it is empty for ${grouped(withoutRadius)} of the located accounts. That takes ${FEWEST_TO_CALIBRATE} users like them whose homes can be held out, and this input has ${grouped(tested)}.`,
    );
  }
  if (byPrior > located / 2) {
    warnings.push(
      `Of ${grouped(located)} located accounts, ${grouped(byPrior)} gave no telling evidence (source "prior"). Counts by area share them out by the authors whose homes or profiles are known, or else leave them out. Profiles, more posts or seeds would place them.`,
    );
  }
  if (calibration.unseededShare > BUNCHED_SHARE) {
    warnings.push(
      `The seeds are bunched: about ${Math.round(100 * calibration.unseededShare)}% of the users without a known home seem to live where no seed does, and get wide radii and no names. Seeds from there would place them.`,
    );
  }
  return warnings;
}

/** The step that writes `run.json` and `methods.md`, given the stages that come before it. */
export function recordRun(earlier: readonly Stage[]): StepWork {
  return async (run) => {
    const files: Checksums = {};
    const steps = await recordSteps(run, earlier, files);
    const countsOf = (name: string): Counts => steps.find(({ step }) => step === name)?.counts ?? {};
    const [intake, { users: all, posts }] = [await INTAKE.load(run), await loadCensus(run)];
    const users = all - intake.counts.borrowed;
    const { located, postsOfLocated } = countsOf('write');
    const { feeds, excluded, postsDropped } = intake.counts;
    const [{ seeds }, { ties }] = [countsOf('seeds'), countsOf('link')];
    const counts = { users, located, seeds, ties, posts, postsOfLocated, feeds, excluded };
    const inAll = { ...withPrefix(intake.counts, 'skipped:'), 'repeated or deleted posts': postsDropped };
    const dropped = Object.fromEntries(
      Object.entries(inAll)
        .filter(([, count]) => count > 0)
        .sort(),
    );
    const checks = { ...countsOf('calibrate'), ...countsOf('fusion-calibrate') };
    const [topic, facts] = [await loadTopic(run), await STUDY_FACTS.load(run)];
    const fitted = run.job.model && (await openEarlierRun(run)).record;
    const isItsCalibration = fitted !== undefined && checks.checkedOnSeeds + checks.checkedByAgreement === 0;
    const calibration = {
      seeds: checks.checkedOnSeeds,
      byAgreement: checks.checkedByAgreement ?? 0,
      unseededShare: checks.unseededShare ?? 0,
    };
    const { name, folders } = run.job.model ?? { name: '', folders: [] };
    const { recalled } = countsOf('recall');
    const record: RunRecord = {
      product: 'whereabouts',
      format: RUN_FORMAT,
      version: VERSION,
      finishedAt: new Date().toISOString(),
      options: run.job.options,
      inputs: intake.inputs,
      formerLayers: run.job.formerLayers,
      counts,
      authors: { ...withPrefix(countsOf('write'), 'authors:'), unlocated: facts.unlocated } as RunRecord['authors'],
      calibration: isItsCalibration ? fitted.calibration : calibration,
      model: fitted && { name, folders, finishedAt: fitted.finishedAt, recalled, isItsCalibration },
      topic,
      coverage: located / users,
      locatedByRound: locatedByRound(countsOf('write')),
      locatedBySource: withPrefix(countsOf('write'), 'source:'),
      skipped: sumCounts([...intake.inputs.map((input) => input.skipped), dropped]),
      warnings: [
        ...intake.warnings,
        ...(topic ? [describeTopic(topic)] : []),
        ...judgeReplies(countsOf('match'), intake),
        ...warningsOn(intake, counts, checks, countsOf('write')),
      ],
      steps,
      files,
    };
    const uncounted = withPrefix(countsOf('write'), 'uncounted:');
    const methods = Buffer.from(describeMethods(record, facts, uncounted));
    Object.assign(files, { [METHODS_FILE]: checksumOf(methods) });
    await run.store.putResult(METHODS_FILE, [methods]);
    await RUN_RECORD.save(run, record);
    await run.store.putResult('run.json', [Buffer.from(`${JSON.stringify(record, null, 2)}\n`)]);
    return {};
  };
}
