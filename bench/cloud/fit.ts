import { familyOf, type Measured, type StepCost, workOf } from '../../functions/cost/model.ts';
import type { Workload } from '../../functions/cost/workload.ts';
import type { Method } from '../../shared/run/methods.ts';
import { groupBy, type StepMeasure, sum } from './measure.ts';

const rounded = (value: number): number => Number(Math.max(0, value).toPrecision(3));

/** One step's cost, from all its rounds. `knownSeconds` are what its ties take, if the rest are to be put on posts. */
function fitStep(rounds: readonly StepMeasure[], workload: Workload, records: number, knownSeconds: number): StepCost {
  const { shards, pieces } = workload;
  const total = (value: (round: StepMeasure) => number): number => sum(rounds.map(value));
  /** How many times over it read an object of every shard, or of every piece. */
  const sweeps = ({ families }: StepMeasure, writers: number): number =>
    sum(families.filter((family) => family.objects % writers === 0).map(({ reads }) => reads / writers));
  const partSweeps = (round: StepMeasure): number => round.parts * Math.floor(sweeps(round, shards) / round.parts);
  const [parts, lanes] = [total(({ parts }) => parts), total(({ lanes }) => lanes)];
  const [ofShards, ofPieces] = [shards, pieces].map((writers) => total((round) => sweeps(round, writers)));
  const work = total((round) => workOf(round, shards));
  const cost: StepCost = {
    seconds: total(({ cpuSeconds }) => cpuSeconds) / work - knownSeconds,
    writes: total(({ writes }) => writes) / parts,
    reads: (total(({ reads }) => reads) - ofShards * shards - ofPieces * pieces) / parts,
    shardReads: total(partSweeps) / parts,
    shardReadsOfLane: (ofShards - total(partSweeps)) / lanes,
    pieceReads: ofPieces / (parts + lanes),
  };
  const entries = Object.entries({ ...cost, seconds: (1e6 * (cost.seconds ?? 0)) / records });
  return Object.fromEntries(entries.map(([name, value]) => [name, rounded(value)]).filter(([, value]) => value));
}

/** What is known, with what this run bears out in its place. A run with posts fits only what they add to ties. */
export function fitModel(
  measures: readonly StepMeasure[],
  workload: Workload,
  { method, pageUnits }: { readonly method: Method; readonly pageUnits: number },
  known: Measured,
): Measured {
  const { users, ties, posts } = workload;
  const input = posts > 0 ? 'posts' : 'ties';
  const steps = { ...known.steps };
  for (const rounds of groupBy(measures, ({ step }) => step)) {
    const [{ step }] = rounds;
    const knownSeconds = posts > 0 ? ((steps[step]?.ties?.seconds ?? 0) * ties) / 1e6 : 0;
    steps[step] = { ...steps[step], [input]: fitStep(rounds, workload, posts || ties, knownSeconds) };
  }
  const family = familyOf(method);
  const pages = { ...known.pageUnitsPerUser[family], [input]: rounded(pageUnits / users) };
  return { pageUnitsPerUser: { ...known.pageUnitsPerUser, [family]: pages }, steps };
}
