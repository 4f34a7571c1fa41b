import { readFileSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { unpack } from '../bytes/pack.ts';

/** A loader of one of the files that `scripts/build-places.ts` makes. It reads the file when first called. */
export function lazyAsset<T extends object>(name: string): () => T {
  let loaded: T | undefined;
  return () => {
    loaded ??= unpack<T>(readFileSync(assetPath(name)));
    return loaded;
  };
}
