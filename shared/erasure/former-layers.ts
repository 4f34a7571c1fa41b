import { UserError } from '../errors.ts';
import { accountOf } from '../input/account-key.ts';
import type { FormerLayers, Job } from '../run/job.ts';
import { layersOf } from '../run/layers.ts';
import type { InputRecord, RunRecord } from '../run/record.ts';

// An erasure names a layer, and a later run may tag that platform's files otherwise. A guess would bring a person back
// or drop a stranger, so whenever the tags differ the user is asked. Erasures are never rewritten: each run records
// what the earlier names stand for in it. An answer only adds layers, so repeating it can bring nobody back.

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

type File = Pick<InputRecord, 'name' | 'kind' | 'layer' | 'bytes'>;

/** What a layer's files can be known by again: their paths, and their own names and sizes in case they were moved. */
function signsOf(files: readonly File[], layer: string): Set<string> {
  const own = files.filter((file) => file.kind !== 'exclude' && file.layer.toLowerCase() === layer.toLowerCase());
  return new Set(
    own.flatMap(({ name, kind, bytes }) => [`path ${name}`, `name ${name.split(/[\\/]/).at(-1)}`, `${kind} ${bytes}`]),
  );
}

/** Whether a layer has gained a file that another had in the run before, or one like a file that the other has lost. */
function tookFile(earlier: readonly File[], { inputs }: Job, from: string, to: string): boolean {
  const [had, kept, own] = [signsOf(earlier, from), signsOf(inputs, from), signsOf(earlier, to)];
  const isTaken = (sign: string): boolean => had.has(sign) && (sign.startsWith('path ') || !kept.has(sign));
  return [...signsOf(inputs, to)].some((sign) => !own.has(sign) && isTaken(sign));
}

function hasChanged(earlier: readonly File[], { inputs }: Job, layer: string): boolean {
  const own = signsOf(earlier, layer);
  return [...signsOf(inputs, layer)].some((sign) => !own.has(sign));
}

function askAbout(name: string, doubtful: readonly string[]): UserError {
  const [old, now] = [name || UNTAGGED, doubtful[0] || UNTAGGED];
  const where = name === '' ? 'from inputs that had no tag' : `from the layer "${name}"`;
  return new UserError(
    `People were erased ${where}, and the inputs are now tagged otherwise. Put the tags back, or add --renamed-layers ${old}=${now} if that tag holds files of their platform, or --renamed-layers ${old}= if no other tag does.`,
  );
}

/** Follows each earlier name into this job, and asks if it is not sure of one under which people were erased. */
export function traceLayers(job: Job, erased: Iterable<string>, previous: RunRecord | undefined): FormerLayers {
  const erasedOn = new Set(Array.from(erased, (key) => accountOf(key).layer));
  const [layers, earlier] = [layersOf(job), previous?.inputs ?? []];
  const before = previous ? layersOf(previous) : [...erasedOn];
  const history = new Map(Object.entries(previous?.formerLayers ?? {}));
  const heirsOf = (name: string): string[] => [...layersNamed(layers, name), ...(toldBy(job, layers, name) ?? [])];
  const known = before.flatMap(heirsOf);

  /** The layers that may hold what the run before had under this name, beside those that are known to. */
  function doubtsAbout(name: string): string[] {
    if (toldBy(job, layers, name)) return [];
    const own = layersNamed(layers, name);
    const others = layers.filter((layer) => !own.includes(layer));
    const hasGone = own.length === 0;
    if (history.get(name) === null || (hasGone && !before.includes(name) && !history.has(name))) return others;
    const mayHaveMerged = (layer: string): boolean =>
      hasGone && before.includes(name) && hasChanged(earlier, job, layer);
    const takers = others.filter((layer) => tookFile(earlier, job, name, layer));
    return [...takers, ...others.filter((layer) => !known.includes(layer)), ...others.filter(mayHaveMerged)];
  }

  const former: [string, string[] | null][] = [];
  for (const name of [...new Set([...before, ...history.keys(), ...erasedOn])].sort()) {
    const lastNames = history.get(name)?.length ? (history.get(name) ?? []) : [name];
    const unsure = lastNames.find((last) => doubtsAbout(last).length > 0);
    if (unsure !== undefined && erasedOn.has(name)) throw askAbout(unsure, doubtsAbout(unsure));
    const now = [...new Set([name, ...lastNames].flatMap(heirsOf))];
    if (now.length !== 1 || now[0] !== name) former.push([name, now.length === 0 && unsure !== undefined ? null : now]);
  }
  return Object.fromEntries(former);
}

/**
 * Asks what the job did not have to ask at its start, now that more people have been erased. An erasure that holds on
 * every layer needs no answer.
 */
export function checkLateErasures(job: Job, erased: Iterable<string>, previous: RunRecord | undefined): void {
  const layers = layersOf(job);
  const isLimited = (key: string): boolean =>
    reachOf(accountOf(key).layer, layers, job.formerLayers).length < layers.length;
  traceLayers(job, [...erased].filter(isLimited), previous);
}
