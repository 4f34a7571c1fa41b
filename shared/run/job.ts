import { UserError } from '../errors.ts';
import { INPUT_KINDS, type InputKind } from '../input/records.ts';
import { checkLayers } from './layers.ts';
import type { Inputs, Options } from './options.ts';

/** One of the user's files, pinned, so that a later change to it is noticed. */
export interface StoredFile {
  /** As the user would know it, for messages and `run.json`. */
  readonly name: string;
  /** A path, or an object's key. */
  readonly location: string;
  readonly bytes: number;
  /** A file's time of change, or an object's version. */
  readonly version: string;
}

export interface InputFile extends StoredFile {
  readonly kind: InputKind;
  /** Empty when the input has no tag. */
  readonly layer: string;
  /** An exclusion file written from erasures. Its ids are exact, are never refused, and may match no one. */
  readonly isErasure?: true;
}

/** For each name that a layer had in earlier runs, the layers that it stands for now; null if that is not known. */
export type FormerLayers = Readonly<Record<string, readonly string[] | null>>;

/** The run of `--model`. */
export interface EarlierRun {
  /** As the user gave it; and its folder, in full and from the new run's. */
  readonly name: string;
  readonly folders: readonly string[];
  /** Its record, model, catalogue and pages, by their names in its folder. */
  readonly files: Readonly<Record<string, StoredFile>>;
}

/** A request with its files found. It is plain JSON, and the same for every step of a run. */
export interface Job {
  readonly inputs: readonly InputFile[];
  readonly areas?: StoredFile;
  readonly feedApps?: StoredFile;
  readonly model?: EarlierRun;
  readonly options: Options;
  readonly formerLayers?: FormerLayers;
  /** How many parts can run at once, where that is known. It changes no result. */
  readonly threads?: number;
  /** From this many users, ends of ties and posts, fusion uses its schedule for large runs. Only tests set it. */
  readonly largeRunSize?: number;
}

/** The files that a name, folder, prefix or glob stands for; none if there are none. */
export type FindFiles = (pattern: string) => Promise<StoredFile[]>;

const LAYER_TAG = /^([A-Za-z][\w-]{0,31})=(.+)$/s;

async function findInputs(kind: InputKind, entry: string, find: FindFiles): Promise<InputFile[]> {
  // A path may hold "=" too (day=1/part.csv), so it is a tag only when the whole entry names nothing.
  const untagged = await find(entry);
  const [, layer = '', pattern = entry] = (untagged.length === 0 && LAYER_TAG.exec(entry)) || [];
  const files = layer === '' ? untagged : await find(pattern);
  if (files.length === 0) throw new UserError(`${pattern}: no such file (given as ${kind}).`);
  return files.map((file) => ({ ...file, kind, layer }));
}

async function findOne(name: string | undefined, find: FindFiles): Promise<StoredFile | undefined> {
  if (name === undefined) return undefined;
  const files = await find(name);
  if (files.length === 1) return files[0];
  throw new UserError(
    files.length === 0 ? `${name}: no such file.` : `${name}: found ${files.length} files, expected one.`,
  );
}

export async function resolveJob(
  inputs: Inputs & { readonly truth?: readonly string[] },
  options: Options,
  find: FindFiles,
): Promise<Job> {
  const found = new Map<string, InputFile>();
  for (const kind of INPUT_KINDS) {
    for (const entry of inputs[kind] ?? []) {
      for (const file of await findInputs(kind, entry, find)) found.set(`${kind} ${file.layer} ${file.location}`, file);
    }
  }
  if (found.size === 0) throw new UserError('No input: give --posts, or --edges or --follows with --seeds.');
  checkLayers([...found.values()]);
  const [areas, feedApps] = [await findOne(inputs.areas, find), await findOne(inputs.feedApps, find)];
  return { inputs: [...found.values()], areas, feedApps, options };
}
