import { UserError } from '../../../errors.ts';
import { accountKey } from '../../../input/account-key.ts';
import { QUIET_SINK } from '../../../input/quiet-sink.ts';
import { readPiece } from '../../../input/read-piece.ts';
import type { InputKind, RecordSink } from '../../../input/records.ts';
import { layersOf, layersReached } from '../../../run/layers.ts';
import { pieceBytesFor, shardsFor } from '../../../run/sizing.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import { chooseBoundaries } from '../../../users/key-ranges.ts';
import { joinAccounts } from '../../../users/people.ts';
import { loadPieceBytes, PEOPLE, type People, PLAN, type PlacedPiece, SPLIT_FILES } from './pieces.ts';

function batchPieces(pieces: readonly PlacedPiece[], batchBytes: number): PlacedPiece[][] {
  const batches: PlacedPiece[][] = [];
  let room = 0;
  for (const piece of pieces) {
    if (piece.bytes > room || batches.length === 0) {
      batches.push([]);
      room = batchBytes;
    }
    batches[batches.length - 1].push(piece);
    room -= piece.bytes;
  }
  return batches;
}

/** Identities are few beside ties, and every reader needs them all, so they are joined here in one process. */
async function findPeople(run: Run, pieces: readonly PlacedPiece[]): Promise<People> {
  const { job } = run;
  const readAll = async (kind: InputKind, sinkFor: (file: number) => Partial<RecordSink>): Promise<void> => {
    for (const placed of pieces.filter(({ file }) => job.inputs[file].kind === kind)) {
      const sink = { ...QUIET_SINK, ...sinkFor(placed.file) };
      await readPiece(placed.piece, await loadPieceBytes(run, placed), sink, job.options);
    }
  };
  const layers = layersOf(job);
  const pairs: [string, string][] = [];
  await readAll('identities', (file) => {
    return {
      identity(...accounts) {
        const [first, second] = accounts.map(({ layer, userId }) => {
          const known = layers.find((name) => name.toLowerCase() === layer.toLowerCase());
          if (known !== undefined) return accountKey({ layer: known, userId });
          throw new UserError(
            `${job.inputs[file].name}: no input is tagged with the layer "${layer}". Tag its files as ${layer}=FILE.`,
          );
        });
        pairs.push([first, second]);
      },
    };
  });
  const personOf = joinAccounts(pairs);
  const linked = new Set(personOf.values());
  const excluded = new Set<string>();
  if (personOf.size > 0) {
    await readAll('exclude', (file) => ({
      exclusion(userId) {
        for (const layer of layersReached(job, file)) {
          const key = accountKey({ layer, userId });
          if (personOf.has(key) || linked.has(key)) excluded.add(personOf.get(key) ?? key);
        }
      },
    }));
  }
  return { aliases: [...personOf], excluded: [...excluded] };
}

/** Decides the shards and the parts of `read`, now that the inputs' true size is known. */
export async function plan(run: Run): Promise<Counts> {
  const { job } = run;
  const files = await readParts(job.inputs.length, (file) => SPLIT_FILES.load(run, file));
  const pieces = files.flatMap((file) => file.pieces);
  const textBytes = pieces.reduce((sum, piece) => sum + piece.bytes, 0);
  const shards = job.options.shards ?? shardsFor(textBytes);
  const boundaries = chooseBoundaries(
    files.flatMap((file) => file.sample),
    shards,
  );
  const people = await findPeople(run, pieces);
  await PEOPLE.save(run, people);
  await PLAN.save(run, {
    textBytes,
    shards,
    boundaries,
    batches: batchPieces(pieces, pieceBytesFor(job)),
  });
  return { textBytes, shards, aliases: people.aliases.length };
}
