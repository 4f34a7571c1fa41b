import type { Store } from '../shared/run/store.ts';

const MOST_BYTES = 2 ** 26;

export interface HeldStore extends Store {
  /** Hands what is held to the store underneath, which takes every later object too. */
  release(): Promise<void>;
}

/** Holds working objects in memory for as long as they are few. A small run would else make and delete 400 files and folders. */
export function holdInMemory(store: Store): HeldStore {
  const held = new Map<string, Uint8Array>();
  let bytesLeft = MOST_BYTES;

  async function release(): Promise<void> {
    bytesLeft = -1;
    // In the order of writing, so that no receipt is stored before its part's work.
    for (const [key, bytes] of held) await store.put(key, [bytes]).then(() => held.delete(key));
  }

  return {
    ...store,
    release,
    async put(key, chunks) {
      held.delete(key);
      for (const { length } of chunks) bytesLeft -= length;
      if (bytesLeft >= 0) held.set(key, Buffer.concat(chunks));
      else await release().then(() => store.put(key, chunks));
    },
    async get(key, range, room) {
      const bytes = held.get(key)?.subarray(range?.start, range?.end);
      // Readers may change what they get.
      return bytes ? Buffer.copyBytesFrom(bytes) : store.get(key, range, room);
    },
    has: async (key) => held.has(key) || store.has(key),
  };
}
