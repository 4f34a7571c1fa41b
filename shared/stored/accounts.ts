import { layersNamed } from '../erasure/former-layers.ts';
import { accountKey } from '../input/account-key.ts';
import { MAX_ID_BYTES } from '../input/records.ts';
import { RequestError } from './request-error.ts';

/** NUL would pass for the start of a layer, and half a surrogate pair would be looked up as U+FFFD. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const NEVER_IN_AN_ID = /[\u0000-\u001f\p{Cs}]/u;

/** The key of an account that a caller names. An id that no input could hold is refused. */
export function keyOf(userId: string, layer: string): string {
  if (typeof userId !== 'string') throw new RequestError(400, `Got an id of type ${typeof userId}, expected a string.`);
  const bytes = Buffer.byteLength(userId);
  if (bytes === 0 || bytes > MAX_ID_BYTES) {
    throw new RequestError(400, `Got an id of ${bytes} bytes, expected 1 to ${MAX_ID_BYTES}.`);
  }
  if (NEVER_IN_AN_ID.test(userId)) {
    throw new RequestError(400, 'Got an id with a control character or broken Unicode, expected plain text.');
  }
  return accountKey({ userId, layer });
}

/** The layer that a caller means. It may go unsaid where the run has only one. */
export function chooseLayer(layers: readonly string[], asked: string | undefined): string {
  const named = asked === undefined ? layers : layersNamed(layers, asked);
  if (named.length === 1) return named[0];
  const got = asked === undefined ? 'no layer' : `the layer ${JSON.stringify(asked.slice(0, 40))}`;
  const tags = layers.filter((tag) => tag !== '');
  throw new RequestError(400, `Got ${got}, expected ${tags.length === 0 ? 'none' : `one of: ${tags.join(', ')}`}.`);
}
