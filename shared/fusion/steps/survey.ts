import { withRoom } from '../../bytes/growing.ts';
import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { lowerBound } from '../../bytes/search.ts';
import { GRAPH, loadCensus, loadSeeds, USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import { SOURCE } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { loadNovelty } from '../../words/steps/novelty.ts';
import { ALWAYS_SHOWN, entriesOf, UNLABELLED } from '../evidence/evidence.ts';
import { KeyIndex } from '../evidence/key-index.ts';
import type { KeyedReports } from '../evidence/keyed-reports.ts';
import { distinctKeys, onOwnSites, ReportTable, reportsOfRow } from '../evidence/keyed-reports.ts';
import type { ReportGroup } from '../evidence/report-kinds.ts';
import { groupOf, REPORT, REPORT_GROUPS } from '../evidence/report-kinds.ts';
import { NameSettler } from '../evidence/settle-names.ts';
import { anchorFinder } from '../fit/anchors.ts';
import type { Documents } from '../fit/corpus.ts';
import { foldOf } from '../schedule.ts';
import { loadAreaShapes } from './folds.ts';
import type { Labels } from './objects.ts';
import { LABEL_WORDS, REPORT_MODEL, SETTLED_REPORTS } from './objects.ts';
import type { UnsettledReports } from './reports.ts';
import { FOUND_REPORTS, SEED_PLACES, usesOfRow } from './reports.ts';
import { hasTerms, loadTermReaders } from './terms.ts';

/** What mapping the labels needs of a shard. Its labels have keys in place of sites: NaN for an exact home. */
export interface ShardSummary extends Omit<Labels, 'sites'> {
  readonly labelKeys: Float64Array;
  readonly ties: number;
  /** Users with posts, among the labelled and among the others. */
  readonly postingLabelled: number;
  readonly postingOthers: number;
  readonly documents: number;
  readonly terms: number;
  /** Of its labels and reports: distinct and ascending. */
  readonly siteKeys: Float64Array;
}

/** The terms of a shard's labelled users, or of a sample of them. */
export interface ShardDocuments extends Documents {
  /** Run-wide numbers, and hashes that put them in random order. */
  readonly users: Int32Array;
  readonly draws: Int32Array;
}

export const SHARD_SUMMARIES = workingObject<ShardSummary>('trial', 'shard-summary');
export const DOCUMENTS = workingObject<ShardDocuments>('trial', 'documents');

interface Label {
  readonly row: number;
  readonly key: number;
  readonly confidence: number;
  /** Only an anchor has one. */
  readonly group?: ReportGroup;
  readonly fold: number;
}

/** The text model is fitted by one process, so it reads a bounded sample: this many posts' worth, within these seeds. */
const SAMPLED_POSTS = 3_000_000;
const [FEWEST_SEEDS, MOST_SEEDS] = [20_000, 300_000];
const [DOCUMENT_SALT, ANCHOR_SALT] = [0x74657874, 0x666f6c64];
/** English tweets have 0.08, and among many anchors gain nothing by pieces of words. Serbo-Croatian ones have 0.16, and do. */
const HIGH_NOVELTY = 0.12;
/** A seed from a profile lives near it about this often. */
const PROFILE_CONFIDENCE = 0.7;

async function sampleDocuments(
  run: Run,
  shard: number,
  labels: readonly Label[],
  hashes: Int32Array,
): Promise<ShardDocuments> {
  const [census, { labelled, isMostlyAnchors }, readerWith] = await Promise.all([
    loadCensus(run),
    REPORT_MODEL.recall(run),
    loadTermReaders(run, shard),
  ]);
  // Pairs and pieces are nine terms in ten. Among so many anchors they pay only where whole words keep coming new.
  const hasPieces = !isMostlyAnchors || (census.postsWithText > 0 && (await loadNovelty(run)) >= HIGH_NOVELTY);
  const numbers = new KeyIndex();
  const termsOf = readerWith({ find: (key) => numbers.add(key), hasPieces });
  const share = Math.min(
    MOST_SEEDS / labelled,
    Math.max(SAMPLED_POSTS / (census.postsWithText + 1), FEWEST_SEEDS / labelled),
  );
  const [users, draws, firstTerm]: number[][] = [[], [], [0]];
  let terms: Int32Array = new Int32Array(0);
  let filled = 0;
  for (const { row, fold } of labels) {
    const draw = mixHashes(hashes[row], DOCUMENT_SALT);
    if (hashFraction(draw) >= share && fold === ALWAYS_SHOWN) continue;
    const own = termsOf(row);
    if (own.length === 0) continue;
    terms = withRoom(terms, filled + own.length);
    terms.set(own, filled);
    filled += own.length;
    users.push(census.firstUser[shard] + row);
    draws.push(mixHashes(draw, 0));
    firstTerm.push(filled);
  }
  return {
    users: Int32Array.from(users),
    draws: Int32Array.from(draws),
    firstTerm: Uint32Array.from(firstTerm),
    terms: terms.subarray(0, filled),
    keys: numbers.keys(),
  };
}

/** Settles a shard's reports by what the whole run has shown. A seed's are kept only if it may be held out. */
async function settleShard(
  run: Run,
  found: UnsettledReports,
  isKept: (row: number) => boolean,
  rows: number,
): Promise<KeyedReports> {
  const table = new ReportTable(rows);
  if (found.firstReport.length + found.firstUse.length === 0) return table.finish();
  const settler = new NameSettler((await loadAreaShapes(run)).prior, await REPORT_MODEL.recall(run));
  for (let row = 0; row < rows; row++) {
    if (entriesOf(found.firstReport, row) + entriesOf(found.firstUse, row) === 0 || !isKept(row)) continue;
    for (const report of settler.settle(reportsOfRow(found, row), usesOfRow(found, row), found.names))
      table.add(row, report);
  }
  return table.finish();
}

/** Finds the anchors among some rows, and marks the reports that make them so as hidden in their folds. */
async function findAnchors(
  run: Run,
  keyed: KeyedReports,
  hashes: Int32Array,
  isSeed: (row: number) => boolean,
): Promise<Label[]> {
  if (keyed.firstReport.length === 0) return [];
  const model = await REPORT_MODEL.recall(run);
  const { reports, keys, prior } = onOwnSites(keyed, await loadAreaShapes(run));
  const anchorOf = anchorFinder(prior, reports, model);
  const anchors: Label[] = [];
  for (let row = 0; row < hashes.length; row++) {
    const draw = hashFraction(mixHashes(hashes[row], ANCHOR_SALT)) / model.anchorShare;
    const anchor =
      draw < 1 && entriesOf(keyed.firstReport, row) > 0 && !isSeed(row) ? anchorOf(row, hashes[row]) : undefined;
    if (anchor === undefined) continue;
    const fold = draw < model.heldOutShare ? Math.floor((draw / model.heldOutShare) * model.folds) : ALWAYS_SHOWN;
    anchors.push({ row, key: keys[anchor.site], confidence: anchor.confidence, group: anchor.group, fold });
    for (let at = keyed.firstReport[row]; at < keyed.firstReport[row + 1]; at++) {
      // A time zone is part of a profile, and those who show the one mostly show the other.
      const group = keyed.reportKinds[at] === REPORT.timeZone ? 'profile' : groupOf(keyed.reportKinds[at]);
      if (group === anchor.group) keyed.reportFolds[at] = fold;
    }
  }
  return anchors;
}

/** Stores a shard's settled reports, and gives its labelled users by ascending row. */
async function labelShard(
  run: Run,
  shard: number,
  hashes: Int32Array,
): Promise<{ labels: Label[]; reports: KeyedReports }> {
  const [{ firstUser }, { isMostlyAnchors }, all, found, places] = await Promise.all([
    loadCensus(run),
    REPORT_MODEL.recall(run),
    loadSeeds(run),
    FOUND_REPORTS.load(run, shard),
    SEED_PLACES.load(run, shard),
  ]);
  const firstSeed = lowerBound(all.users, firstUser[shard]);
  const seeds = Array.from(
    places.keys,
    (key, at): Label => ({
      row: all.users[firstSeed + at] - firstUser[shard],
      key,
      confidence: all.kinds[firstSeed + at] === SOURCE.profile ? PROFILE_CONFIDENCE : 1,
      fold: foldOf(all.heldOutGroups[firstSeed + at], isMostlyAnchors),
    }),
  );
  const seedFolds = new Int8Array(hashes.length).fill(UNLABELLED);
  for (const { row, fold } of seeds) seedFolds[row] = fold;
  const reports = await settleShard(run, found, (row) => seedFolds[row] !== ALWAYS_SHOWN, hashes.length);
  const anchors = await findAnchors(run, reports, hashes, (row) => seedFolds[row] !== UNLABELLED);
  const wordsOf = (row: number): string[] =>
    usesOfRow(found, row).flatMap(({ name }) =>
      groupOf(found.names[name].kind) === 'words' ? found.names[name].key : [],
    );
  const names = anchors
    .filter(({ group }) => group === 'words')
    .map(({ row }): [number, string[]] => [row, wordsOf(row)]);
  await Promise.all([
    SETTLED_REPORTS.save(run, reports, shard),
    LABEL_WORDS.save(run, { names: [...names, ...found.hiddenWords] }, shard),
  ]);
  return { labels: anchors.length === 0 ? seeds : [...seeds, ...anchors].sort((a, b) => a.row - b.row), reports };
}

export const survey: StepWork = async (run, shard) => {
  const [census, { hashes, posts }, { offsets }] = await Promise.all([
    loadCensus(run),
    USERS.load(run, shard),
    GRAPH.load(run, shard),
  ]);
  const { labels, reports } = await labelShard(run, shard, hashes);
  const documents = hasTerms(census) && !run.job.model ? await sampleDocuments(run, shard, labels, hashes) : undefined;
  if (documents) await DOCUMENTS.save(run, documents, shard);
  const labelKeys = Float64Array.from(labels, ({ key }) => key);
  const postingLabelled = labels.filter(({ row }) => posts[row] > 0).length;
  const summary: ShardSummary = {
    users: Int32Array.from(labels, ({ row }) => census.firstUser[shard] + row),
    confidences: Float32Array.from(labels, ({ confidence }) => confidence),
    isSeed: Uint8Array.from(labels, ({ group }) => Number(group === undefined)),
    groups: Uint8Array.from(labels, ({ group = 'places' }) => REPORT_GROUPS.indexOf(group)),
    folds: Int8Array.from(labels, ({ fold }) => fold),
    degrees: Uint32Array.from(labels, ({ row }) => offsets[row + 1] - offsets[row]),
    labelKeys,
    ties: offsets[hashes.length],
    postingLabelled,
    postingOthers: posts.reduce((count, own) => count + Number(own > 0), -postingLabelled),
    documents: documents?.users.length ?? 0,
    terms: documents?.terms.length ?? 0,
    siteKeys: distinctKeys(
      reports,
      labelKeys.filter((key) => !Number.isNaN(key)),
    ),
  };
  await SHARD_SUMMARIES.save(run, summary, shard);
  return { anchors: labels.filter(({ group }) => group).length, labelsWithTerms: summary.documents };
};
