import { text } from 'node:stream/consumers';
import { accountOf } from '../../input/account-key.ts';
import type { PieceReport } from '../../input/piece.ts';
import { readPiece } from '../../input/read-piece.ts';
import { layersReached } from '../../run/layers.ts';
import { workingObject } from '../../run/objects.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumCounts } from '../../stats/sums.ts';
import { appMatcher, FEED_APPS } from '../feed-apps.ts';
import { handleName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { TiePartitioner } from '../tie-partitioner.ts';
import { BROADCASTS } from './broadcast.ts';
import { BUCKETS, END, NAME_RANK, RECORD } from './bucket.ts';
import { Partitioner, RecordWriter } from './partitioner.ts';
import { type PartitioningRules, PartitioningSink } from './partitioning-sink.ts';
import { loadPieceBytes, loadPlan, PEOPLE, PLACES } from './pieces.ts';
import { tagResolver } from './place-tags.ts';
import { reuse } from './reuse.ts';

/** What one part of `read` found: a report for each of its pieces. */
export interface ReadReports {
  readonly reports: readonly PieceReport[];
}

export const READ_REPORTS = workingObject<ReadReports>('input', 'read');
/** Under `--model`: each name that a post refers to without an id, then its author's; and each handle of an author, then 0. */
export const SOUGHT = workingObject<{ pairs: Float64Array }>('input', 'sought');

async function loadFeedApps({ store, job }: Run): Promise<readonly string[]> {
  if (!job.feedApps) return FEED_APPS;
  const lines = (await text(store.openInput(job.feedApps))).split(/[\r\n]/);
  return lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));
}

function windowOf({ job: { options } }: Run): PartitioningRules['windowMs'] {
  const { since, until } = options;
  if (since === undefined && until === undefined) return undefined;
  return [since ? Date.parse(since) : Number.NEGATIVE_INFINITY, until ? Date.parse(until) : Number.POSITIVE_INFINITY];
}

/** Gives each alias a row and a pointer to its person, and lets the person be mentioned by the alias's id. */
function partitionAliases(partitioner: Partitioner, aliases: ReadonlyMap<string, string>): void {
  const [alias, person] = [new KeyWords(), new KeyWords()];
  for (const [aliasKey, personKey] of aliases) {
    const { userId, layer } = accountOf(aliasKey);
    partitioner.record(person.setText(personKey), RECORD.name).name(handleName(userId, layer), NAME_RANK.id);
    partitioner.record(alias.setText(aliasKey), RECORD.alias);
    partitioner.tie(alias, person, END.aliasOf, 1);
  }
}

async function loadSharedRules(run: Run): Promise<Omit<PartitioningRules, 'file' | 'excludeOnLayers'>> {
  const { aliases, namesakes } = await PEOPLE.load(run);
  const personOf = new Map(aliases);
  const aliasesOf = new Map<string, string[]>();
  for (const [alias, person] of personOf) if (!aliasesOf.get(person)?.push(alias)) aliasesOf.set(person, [alias]);
  return {
    personOf,
    aliasesOf,
    namesakes: new Map(namesakes),
    excludesHandles: run.job.inputs.some(({ kind }) => kind === 'exclude'),
    isFeedApp: appMatcher(await loadFeedApps(run)),
    boxOfTag: tagResolver(new Map((await PLACES.load(run)).byId)),
    windowMs: windowOf(run),
  };
}

/** Parses a batch of pieces, and sends their records to the shards. */
export async function read(run: Run, part: number): Promise<Counts> {
  const { job } = run;
  const plan = await loadPlan(run);
  const shared = await run.remember('reading-rules', '', () => loadSharedRules(run));
  const ties = await reuse(run, 'tie-partitioner', () => new TiePartitioner(plan.boundaries, plan.shards));
  const writers = await reuse(run, 'record-writers', () =>
    Array.from({ length: plan.shards }, () => new RecordWriter()),
  );
  const partitioner = new Partitioner(ties, writers);
  const reports: PieceReport[] = [];
  const sought: number[] | undefined = job.model && [];
  for (const placed of plan.batches[part]) {
    const file = job.inputs[placed.file];
    const excludeOnLayers = file.kind === 'exclude' ? layersReached(job, placed.file) : [];
    const sink = new PartitioningSink(partitioner, { ...shared, file, excludeOnLayers, sought });
    const report = await readPiece(placed.piece, await loadPieceBytes(run, placed), sink, job.options);
    reports.push({ ...report, skipped: sumCounts([report.skipped, sink.skipped]) });
  }
  if (part === 0) partitionAliases(partitioner, shared.personOf);
  const broadcast = partitioner.finishBroadcast();
  if (broadcast) await BROADCASTS.save(run, broadcast, part);
  await BUCKETS.write(run, part, partitioner.buckets(broadcast !== undefined));
  if (sought) await SOUGHT.save(run, { pairs: Float64Array.from(sought) }, part);
  await READ_REPORTS.save(run, { reports }, part);
  return { records: reports.reduce((sum, report) => sum + report.records, 0) };
}
