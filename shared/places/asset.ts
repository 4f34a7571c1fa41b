import { closeSync, fstatSync, openSync, read, readFileSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { unpack } from '../bytes/pack.ts';

/** By name. A file that is still being read ahead has an empty entry. */
const files = new Map<string, Uint8Array | undefined>();

/** Starts to read the gazetteer's largest files, off this thread. One that is wanted sooner is read then. */
export function readAhead(): void {
  for (const name of ['towns.bin', 'area-tree.bin', 'borders.bin', 'names.bin'].filter((own) => !files.has(own))) {
    const file = openSync(assetPath(name), 'r');
    const bytes = Buffer.allocUnsafeSlow(fstatSync(file).size);
    files.set(name, undefined);
    read(file, bytes, (_, length) => {
      closeSync(file);
      if (length === bytes.length) files.set(name, files.get(name) ?? bytes);
    });
  }
}

/** A loader of one of the files that `scripts/build-places.ts` makes. It reads the file when first called. */
export function lazyAsset<T extends object>(name: string): () => T {
  let loaded: T | undefined;
  function load(): T {
    const bytes = files.get(name) ?? readFileSync(assetPath(name));
    files.set(name, bytes);
    return unpack<T>(bytes);
  }
  return () => {
    loaded ??= load();
    return loaded;
  };
}
