import { UserError } from '../../errors.ts';
import { accountKey } from '../../input/account-key.ts';
import { QUIET_SINK } from '../../input/quiet-sink.ts';
import { readPiece } from '../../input/read-piece.ts';
import type { RecordSink } from '../../input/records.ts';
import { layersOf } from '../../run/layers.ts';
import { pieceBytesFor, shardsFor } from '../../run/sizing.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumOf } from '../../stats/sums.ts';
import { type Federation, federate } from '../federation.ts';
import { chooseBoundaries } from '../key-ranges.ts';
import { joinAccounts } from '../people.ts';
import { loadPieceBytes, loadSplitFiles, PEOPLE, type People, PLACES, PLAN, type PlacedPiece } from './pieces.ts';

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
async function findPeople(run: Run, pieces: readonly PlacedPiece[], federation: Federation): Promise<People> {
  const { job } = run;
  const layers = layersOf(job);
  const pairs = [...federation.pairs];
  for (const placed of pieces.filter(({ file }) => job.inputs[file].kind === 'identities')) {
    const identity: RecordSink['identity'] = (...accounts) => {
      const [first, second] = accounts.map(({ layer, userId }) => {
        const known = layers.find((name) => name.toLowerCase() === layer.toLowerCase());
        if (known !== undefined) return accountKey({ layer: known, userId });
        throw new UserError(
          `${placed.piece.file}: no input is tagged with the layer "${layer}". Tag its files as ${layer}=FILE.`,
        );
      });
      pairs.push([first, second]);
    };
    await readPiece(placed.piece, await loadPieceBytes(run, placed), { ...QUIET_SINK, identity }, job.options);
  }
  return { aliases: [...joinAccounts(pairs)], namesakes: federation.namesakes };
}

/** Decides the shards and the parts of `read`, now that the inputs' true size is known. */
export async function plan(run: Run): Promise<Counts> {
  const { job } = run;
  const files = await loadSplitFiles(run);
  const pieces = files.flatMap((file) => file.pieces);
  const textBytes = sumOf(pieces, (piece) => piece.bytes);
  const keptBytes = sumOf(files, (file) => file.keptBytes);
  const shards = job.options.shards ?? shardsFor(keptBytes, job);
  const boundaries = chooseBoundaries(
    files.flatMap((file) => file.sample),
    shards,
  );
  const people = await findPeople(run, pieces, federate(files.flatMap((file) => file.sightings)));
  await PEOPLE.save(run, people);
  // Where two files describe one place differently, the order of the files must not decide.
  const places = files.flatMap((file) => file.places.map((place) => JSON.stringify(place))).sort();
  await PLACES.save(run, { byId: [...new Set(places)].map((place) => JSON.parse(place)) });
  await PLAN.save(run, {
    textBytes,
    keptBytes,
    shards,
    boundaries,
    batches: batchPieces(pieces, pieceBytesFor(job)),
  });
  return { textBytes, shards, aliases: people.aliases.length };
}
