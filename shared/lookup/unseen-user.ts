import type { PublishedModel } from '../fusion/unseen.ts';
import { roundRadiusKm } from '../run/rows.ts';
import { tokenise } from '../words/tokenise.ts';
import type { UnseenAnswer, UserRow } from './answers.ts';
import { spotAt, toReasoning } from './describe.ts';
import { RequestError } from './request-error.ts';
import type { RunStorage } from './storage.ts';

/** Places someone by their text and by the rows of their friends. The model and its code load when first needed. */
export function unseenLocator(
  storage: RunStorage,
  decimals: number,
): (text: string, friendRows: readonly (UserRow | undefined)[]) => Promise<UnseenAnswer> {
  let model: PublishedModel | undefined;
  return async (text, friendRows) => {
    const { locateUnseen, MODEL_FILE, openModel } = await import('../fusion/unseen.ts');
    if (model === undefined) {
      const bytes = await storage.readFile(MODEL_FILE);
      model = bytes && openModel(bytes);
    }
    if (model === undefined && text !== '' && friendRows.length === 0) {
      throw new RequestError(409, 'This run has no model of words: give friends, or run again with --method fusion.');
    }
    const friends = friendRows.flatMap((row) =>
      row === undefined || row.lat === null || row.lon === null || row.source === null
        ? []
        : [{ lat: row.lat, lon: row.lon, radiusKm: row.radius_km ?? undefined, source: row.source }],
    );
    const found = locateUnseen(model, { text, tokens: tokenise(text), friends });
    const estimate = found && {
      ...spotAt(found, decimals),
      radius_km: found.radiusKm === undefined ? null : roundRadiusKm(found.radiusKm),
      source: found.source,
      support: found.support,
      explanation: toReasoning(found.explanation, decimals),
    };
    return { estimate: estimate ?? null, friends_located: friends.length };
  };
}
