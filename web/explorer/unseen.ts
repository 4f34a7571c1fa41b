import { MAX_ID_BYTES } from '../../shared/input/records.ts';
import type { UnseenAnswer, UserRow } from '../../shared/stored/answers.ts';
import { describeBasis } from '../../shared/stored/explanation.ts';
import { type Child, html } from '../dom.ts';
import { count, shortened } from '../format.ts';
import { note, warnings } from '../page.ts';
import { saveButton } from './actions.ts';
import type { Asked } from './address.ts';
import { ask, findUsers } from './client.ts';
import { showEstimate } from './estimate.ts';
import { hasWordModel, layerName, layersNamed, run } from './run.ts';

export const NO_WORD_MODEL =
  'This run has no model of words, so text counts only where it names a place, as in “I live in Little Rock, Arkansas”.';

const DEFAULT_MODEL = `The ${run.options.method} method cannot place someone new, so this is fusion’s answer with its default settings. Its radius and probabilities were not checked on this run.`;

/** An id may itself hold a comma or a space, so text is cut at each of these in turn only while it is nobody's id. */
const SEPARATORS = [/\r?\n/, /\s*[,;\t]\s*/, /[\s"'[\]]+/];

interface Friends {
  readonly layer: string;
  readonly known: readonly UserRow[];
  readonly unknown: readonly string[];
}

const couldBeId = (text: string): boolean => new Blob([text]).size <= MAX_ID_BYTES && !/\p{Cc}/u.test(text);

async function findFriends(typed: string, layer: string): Promise<Friends> {
  const known = new Map<string, UserRow>();
  let unknown = [typed];
  for (const separator of SEPARATORS) {
    const pieces = [...new Set(unknown.flatMap((text) => text.split(separator)))].filter(Boolean);
    const ids = pieces.filter(couldBeId);
    for (const row of ids.length > 0 ? await findUsers(ids, layer) : []) known.set(row.user_id, row);
    unknown = pieces.filter((piece) => !known.has(piece));
  }
  return { layer, known: [...known.values()], unknown };
}

const listed = (ids: readonly string[]): string => ids.map((id) => `“${shortened(id, 60)}”`).join(', ');

/** What was given and did not count, and why. */
function passedOver({ text, location, bio }: Asked, friends: Friends, { estimate }: UnseenAnswer): string[] {
  const { words = 0, profile = 0 } = estimate?.explanation.weights ?? {};
  const unlocated = friends.known.filter(({ lat }) => lat === null).map(({ user_id }) => user_id);
  const on = run.layers.length > 1 ? ` on ${layerName(friends.layer)}` : '';
  const reasons = [
    friends.unknown.length > 0 && `Not in the run${on}: ${listed(friends.unknown)}.`,
    unlocated.length > 0 && `In the run, but not located: ${listed(unlocated)}.`,
    text?.trim() &&
      words === 0 &&
      `The text gave no real support to ${estimate ? 'this answer' : 'any place'}.${hasWordModel ? '' : ` ${NO_WORD_MODEL}`}`,
    (location?.trim() || bio?.trim()) &&
      profile === 0 &&
      `The profile gave no real support to ${estimate ? 'this answer' : 'any place'}.`,
  ];
  return reasons.flatMap((reason) => reason || []);
}

const NOWHERE: UnseenAnswer = { estimate: null, friends_located: 0 };

export async function answerUnseen(asked: Asked): Promise<Child[]> {
  const { text, location, bio } = asked;
  const onEachLayer = await Promise.all(
    layersNamed(asked.layer).map((layer) => findFriends(asked.friends ?? '', layer)),
  );
  const friends = onEachLayer.reduce((most, other) => (other.known.length > most.known.length ? other : most));
  const person = { text, location, bio, layer: friends.layer, friends: friends.known.map(({ user_id }) => user_id) };
  const isBlank = person.friends.length === 0 && ![text, location, bio].some((typed) => typed?.trim());
  const answer = isBlank
    ? NOWHERE
    : await ask<UnseenAnswer>('locate', 'POST', person).catch((refusal: Error) => {
        // The text names no place, and there is no model to read the rest of it.
        if (refusal.cause === 409 && !hasWordModel) return NOWHERE;
        throw refusal;
      });
  const unused = warnings(passedOver(asked, friends, answer));
  if (answer.estimate === null) return [html('h2', {}, 'Nothing here points to a place'), unused];
  const how = `Placed by ${describeBasis(answer.estimate)}.${asked.friends ? ` Located friends: ${count(answer.friends_located)}.` : ''}`;
  const unchecked = run.options.method !== 'fusion' && note(DEFAULT_MODEL);
  return [...showEstimate(answer.estimate, note(how), unchecked, unused), saveButton('estimate', answer)];
}
