import { withRoom } from '../../../bytes/growing.ts';
import { hashFraction, mixHashes } from '../../../bytes/hash.ts';
import { distinct } from '../../../fusion/evidence/terms.ts';
import { GRAPH, loadCensus, loadSeeds, USERS } from '../../../run/load.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { seedsByRow } from './folds.ts';
import { save } from './plan.ts';
import { findClaims } from './self-reports.ts';
import { hasTerms, loadTermReader } from './terms.ts';

/** What mapping the seeds needs of a shard. */
export interface ShardSummary {
  readonly ties: number;
  /** Users with posts, among the seeds and among the others. */
  readonly postingSeeds: number;
  readonly postingOthers: number;
  readonly documents: number;
  readonly terms: number;
  readonly seedDegrees: Uint32Array;
  /** Distinct and ascending. */
  readonly placeKeys: Float64Array;
  readonly outcomes: Uint32Array;
}

/** The terms of a shard's seeds, or of a sample of them. */
export interface Documents {
  /** Positions among the seeds, and hashes that put them in random order. */
  readonly seeds: Int32Array;
  readonly draws: Int32Array;
  readonly firstTerm: Uint32Array;
  readonly terms: Float64Array;
}

/** The text model is fitted by one process, so it reads a bounded sample: this many posts' worth, within these seeds. */
const SAMPLED_POSTS = 3_000_000;
const [FEWEST_SEEDS, MOST_SEEDS] = [20_000, 300_000];
const DOCUMENT_SALT = 0x74657874;

async function sampleDocuments(run: Run, shard: number, seedOf: Int32Array, hashes: Int32Array): Promise<Documents> {
  const [census, { users, heldOutGroups }, termsOf] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    loadTermReader(run, shard),
  ]);
  const share = Math.min(
    MOST_SEEDS / users.length,
    Math.max(SAMPLED_POSTS / (census.postsWithText + 1), FEWEST_SEEDS / users.length),
  );
  const [seeds, draws, firstTerm]: number[][] = [[], [], [0]];
  let terms: Float64Array = new Float64Array(0);
  let filled = 0;
  seedOf.forEach((seed, row) => {
    const draw = mixHashes(hashes[row], DOCUMENT_SALT);
    if (seed < 0 || (hashFraction(draw) >= share && heldOutGroups[seed] < 0)) return;
    const own = distinct(termsOf(row).sort());
    if (own.length === 0) return;
    terms = withRoom(terms, filled + own.length);
    terms.set(own, filled);
    filled += own.length;
    seeds.push(seed);
    draws.push(mixHashes(draw, 0));
    firstTerm.push(filled);
  });
  return {
    seeds: Int32Array.from(seeds),
    draws: Int32Array.from(draws),
    firstTerm: Uint32Array.from(firstTerm),
    terms: terms.subarray(0, filled),
  };
}

export const survey: StepWork = async (run, shard) => {
  const [census, { hashes, posts }, { offsets }, seedOf] = await Promise.all([
    loadCensus(run),
    USERS.load(run, shard),
    GRAPH.load(run, shard),
    seedsByRow(run, shard),
  ]);
  const found = await findClaims(run, shard, seedOf, hashes);
  await save(run, `found-claims/${shard}`, found);
  const documents = hasTerms(census) ? await sampleDocuments(run, shard, seedOf, hashes) : undefined;
  if (documents) await save(run, `documents/${shard}`, documents);
  const summary: ShardSummary = {
    ties: offsets[seedOf.length],
    postingSeeds: posts.filter((count, row) => count > 0 && seedOf[row] >= 0).length,
    postingOthers: posts.filter((count, row) => count > 0 && seedOf[row] < 0).length,
    documents: documents?.seeds.length ?? 0,
    terms: documents?.terms.length ?? 0,
    seedDegrees: offsets
      .slice(1)
      .map((end, row) => end - offsets[row])
      .filter((_, row) => seedOf[row] >= 0),
    placeKeys: distinct(found.placeKeys.slice().sort()),
    outcomes: found.outcomes,
  };
  await save(run, `survey/${shard}`, summary);
  return { claims: found.placeKeys.length, seedsWithTerms: summary.documents };
};
