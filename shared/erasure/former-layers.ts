import { createHash } from 'node:crypto';
import { UserError } from '../errors.ts';
import type { FormerLayers, InputFile, Job } from '../run/job.ts';
import { layersOf } from '../run/layers.ts';
import type { RunRecord } from '../run/record.ts';
import type { Store } from '../run/store.ts';

// An erasure names a layer, and a later run may call that layer something else. Erasures are never rewritten: each run
// records what the earlier names stand for in it.

/** How `--renamed-layers` spells the layer of inputs that have no tag. */
const UNTAGGED = 'untagged';

/** The layer of this name or else, whatever their letter case, those spelt like it. */
export function layersNamed(layers: readonly string[], name: string): string[] {
  return layers.includes(name) ? [name] : layers.filter((layer) => layer.toLowerCase() === name.toLowerCase());
}

/** The layers of a run on which an erasure made under some name holds. Where that is not known, it holds on all. */
export function reachOf(name: string, layers: readonly string[], former: FormerLayers = {}): readonly string[] {
  if (Object.hasOwn(former, name)) return former[name] ?? layers;
  const named = layersNamed(layers, name);
  return named.length > 0 ? named : layers;
}

function toldBy({ options }: Job, layers: readonly string[], name: string): string[] | undefined {
  const pairs = (options.renamedLayers ?? []).map((pair) => pair.split('='));
  const told = pairs.filter(([old]) => old.toLowerCase() === (name || UNTAGGED).toLowerCase());
  if (told.length === 0) return undefined;
  return told.flatMap(([, now]) => {
    if (now === '') return [];
    const named = layersNamed(layers, now === UNTAGGED && layers[0] === '' ? '' : now);
    if (named.length > 0) return named;
    throw new UserError(`--renamed-layers names "${now}", expected one of: ${layers.join(', ') || UNTAGGED}.`);
  });
}

async function sha256Of(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** Those of the candidates that are given a file which `layer` had in the run before, by its name or its bytes. */
async function heirsOf(
  layer: string,
  previous: RunRecord | undefined,
  candidates: readonly InputFile[],
  open: Store['openInput'],
): Promise<string[]> {
  const earlier = previous?.inputs.filter((file) => file.layer === layer && file.kind !== 'exclude') ?? [];
  const [names, sizes] = [new Set(earlier.map(({ name }) => name)), new Set(earlier.map(({ bytes }) => bytes))];
  const hashes = new Set(earlier.map(({ sha256 }) => sha256));
  const heirs = new Set<string>();
  for (const file of candidates) {
    if (heirs.has(file.layer)) continue;
    if (names.has(file.name) || (sizes.has(file.bytes) && hashes.has(await sha256Of(open(file)))))
      heirs.add(file.layer);
  }
  return [...heirs];
}

function askAbout(name: string, layers: readonly string[]): UserError {
  const [old, now] = [name || UNTAGGED, layers[0] || UNTAGGED];
  const where = name === '' ? 'from inputs that had no tag' : `from the layer "${name}"`;
  return new UserError(
    `People were erased ${where}, and it is not clear which inputs hold them now. Add --renamed-layers ${old}=${now} (or another layer), or --renamed-layers ${old}= if that platform is not in this run.`,
  );
}

/** Follows each earlier name into this job. A guess would bring a person back or drop a stranger, so none is made. */
export async function traceLayers(
  job: Job,
  erasedOn: ReadonlySet<string>,
  previous: RunRecord | undefined,
  open: Store['openInput'],
): Promise<FormerLayers> {
  const [layers, before] = [layersOf(job), previous ? layersOf(previous) : []];
  const history = new Map(Object.entries(previous?.formerLayers ?? {}));
  const added = layers.filter((layer) => before.every((old) => !layersNamed(layers, old).includes(layer)));
  const successorsOf = async (name: string): Promise<string[] | undefined> => {
    const named = layersNamed(layers, name);
    const told = toldBy(job, layers, name);
    if (told || named.length > 0) return told ?? named;
    // A layer that stood beside this one is another platform.
    const candidates = before.includes(name) || history.get(name) ? added : layers;
    if (candidates.length === 0) return [];
    const files = job.inputs.filter((file) => candidates.includes(file.layer) && file.kind !== 'exclude');
    const heirs = await heirsOf(name, previous, files, open);
    return heirs.length > 0 ? heirs : undefined;
  };
  const former: [string, string[] | null][] = [];
  for (const name of [...new Set([...before, ...history.keys(), ...erasedOn])].sort()) {
    const lastNames = history.get(name)?.length && !toldBy(job, layers, name) ? (history.get(name) ?? []) : [name];
    const found = await Promise.all(lastNames.map(successorsOf));
    const named = layersNamed(layers, name);
    const now = [...new Set([...named, ...found.flatMap((some) => some ?? [])])];
    const isKnown = named.length > 0 || !found.includes(undefined);
    if (!isKnown && erasedOn.has(name)) throw askAbout(name, added.length > 0 ? added : layers);
    if (!(now.length === 1 && now[0] === name)) former.push([name, isKnown ? now : null]);
  }
  return Object.fromEntries(former);
}
