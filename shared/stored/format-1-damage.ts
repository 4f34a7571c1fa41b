import { DamageError } from './checked-storage.ts';
import type { RunReader } from './reader.ts';

function asDamage(error: unknown): never {
  const isUndecodable = [TypeError, RangeError, SyntaxError].some((type) => error instanceof type);
  throw isUndecodable ? new DamageError('lookup folder or model', error) : error;
}

async function* guarded<T>(items: AsyncIterable<T>): AsyncIterable<T> {
  try {
    yield* items;
  } catch (error) {
    asDamage(error);
  }
}

/** Format 1 has no checksums, so damage shows only as bytes that cannot be decoded. They get the same message. */
export function reportingDamage(run: RunReader): RunReader {
  return {
    ...run,
    user: (id, options) => run.user(id, options).catch(asDamage),
    users: (ids, options) => run.users(ids, options).catch(asDamage),
    word: (word) => run.word(word).catch(asDamage),
    locate: (person) => run.locate(person).catch(asDamage),
    hide: (ids, options) => run.hide(ids, options).catch(asDamage),
    erasedKeys: () => run.erasedKeys().catch(asDamage),
    rows: () => guarded(run.rows()),
    rowBatches: () => guarded(run.rowBatches()),
  };
}
