import { packChunks, unpack } from '../bytes/pack.ts';
import type { Run, Scope } from './step.ts';
import { readParts } from './store.ts';

/** What follows an object's name in its key, such as a shard's number. */
type Address = readonly (number | string)[];

/** A kind of working object. Its name and its type are declared together, so a reader gets what the writer stored. */
export interface WorkingObject<T> {
  save(run: Run, value: T, ...at: Address): Promise<void>;
  load(run: Run, ...at: Address): Promise<T>;
  /** Those numbered from 0 up to `count`, in order. */
  loadAll(run: Run, count: number, ...before: Address): Promise<T[]>;
  /** Like `load`, for an object that every part needs: a process keeps the last that it was asked for. */
  recall(run: Run, ...at: Address): Promise<T>;
  exists(run: Run, ...at: Address): Promise<boolean>;
}

/** Trials that agree on the scope share the key. */
export function scopedKey({ trial }: Run, scope: Scope, ...names: Address): string {
  const fold = `folds/${trial.fold ?? 'all'}/`;
  return { input: '', fold, trial: `${fold}${trial.method}/` }[scope] + names.join('/');
}

export function workingObject<T extends object>(scope: Scope, name: string): WorkingObject<T> {
  const keyOf = (run: Run, at: Address): string => scopedKey(run, scope, name, ...at);
  const load = async (run: Run, ...at: Address): Promise<T> => unpack<T>(await run.store.get(keyOf(run, at)));
  return {
    save: (run, value, ...at) => run.store.put(keyOf(run, at), packChunks(value)),
    load,
    loadAll: (run, count, ...before) => readParts(count, (part) => load(run, ...before, part)),
    recall: (run, ...at) => run.remember(name, keyOf(run, at), () => load(run, ...at)),
    exists: (run, ...at) => run.store.has(keyOf(run, at)),
  };
}
