import { createHash } from 'node:crypto';
import { accountOf } from '../input/account-key.ts';
import type { InputFile, Job, StoredFile } from '../run/job.ts';
import { layersOf } from '../run/layers.ts';
import type { RunRecord } from '../run/record.ts';
import { reachOf, traceLayers } from './former-layers.ts';

/** The list of erased accounts in a run folder, and what a run calls the exclusions that it makes from them. */
export const ERASED_FILE = 'erased.jsonl';

/** Stores an input that is made for the job, under the digest of its bytes. */
type SaveInput = (digest: string, bytes: Uint8Array) => Promise<Pick<StoredFile, 'location' | 'version'>>;

/** The job with erased accounts as `--exclude` files, one for each layer. `previous` is the run that it will replace. */
export async function withErasures(
  job: Job,
  erased: ReadonlySet<string>,
  previous: RunRecord | undefined,
  save: SaveInput,
): Promise<Job> {
  const accounts = [...erased].sort().map(accountOf);
  const formerLayers = traceLayers(job, erased, previous);
  const layers = layersOf(job);
  const exclusions: InputFile[] = [];
  for (const layer of layers) {
    const reached = accounts.filter((account) => reachOf(account.layer, layers, formerLayers).includes(layer));
    if (reached.length === 0) continue;
    const bytes = Buffer.from(reached.map(({ userId }) => `${JSON.stringify({ user_id: userId })}\n`).join(''));
    const stored = await save(createHash('sha256').update(bytes).digest('hex'), bytes);
    exclusions.push({ ...stored, name: ERASED_FILE, bytes: bytes.length, kind: 'exclude', layer, isErasure: true });
  }
  const inputs = [...job.inputs, ...exclusions];
  return { ...job, inputs, ...(Object.keys(formerLayers).length > 0 && { formerLayers }) };
}
