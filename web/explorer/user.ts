import type { UserRow } from '../../shared/stored/answers.ts';
import { describeSource } from '../../shared/stored/wording.ts';
import { type Child, html } from '../dom.ts';
import { count } from '../format.ts';
import { note, warnings } from '../page.ts';
import { eraseControl, saveButton } from './actions.ts';
import { type Asked, linkTo } from './address.ts';
import { findUsers } from './client.ts';
import { isKnownHome, showEstimate } from './estimate.ts';
import { layerName, layersNamed, run } from './run.ts';

const NO_EVIDENCE: Readonly<Record<string, string>> = {
  fusion:
    "Nothing in their posts or profile tells of a place, and no tie led to a located user within the run's rounds.",
  words: 'The words method needs a local word in their posts, and they wrote none.',
  'friend-words': "The friend-words method needs a local word in their own posts or their friends', and there is none.",
};

/** A run does not record the cause for each user, so this gives all that its options allow. */
function whyUnlocated({ author, feed }: UserRow): string {
  const { method, maxRadius, maxDispersion } = run.options;
  const causes = [
    !author && 'The input only mentions this account, and has none of its posts.',
    feed && 'It is a feed, such as a bot or a news account, so its posts are not taken to tell of a home.',
    NO_EVIDENCE[method] ??
      `The ${method} method needs a chain of ties to a known home, and none reached them within the run's rounds.`,
    maxDispersion !== undefined &&
      `Or else their neighbours are more spread out than the run's --max-dispersion of ${count(maxDispersion)} km.`,
    maxRadius !== undefined &&
      `Or else their radius was unknown, or wider than the run's --max-radius of ${count(maxRadius)} km.`,
  ];
  return causes.filter(Boolean).join(' ');
}

function howPlaced(who: string, source: string, { feed, area }: UserRow): string {
  const known = isKnownHome(source) ? ', so the home is known and not inferred' : '';
  const inArea = area ? ` The point is in your area “${area}”.` : '';
  return `${who}${feed ? ', a feed,' : ''} was placed by ${describeSource(source)}${known}.${inArea}`;
}

function showAccount(row: UserRow): HTMLElement {
  const { user_id: id, lat, lon, source } = row;
  const layer = row.layer ?? '';
  const who = `“${id}”${run.layers.length > 1 ? ` on ${layerName(layer)}` : ''}`;
  const shown =
    lat === null || lon === null || source === null
      ? [html('h2', {}, 'Not located'), note(`${who} is in the run, but has no location. ${whyUnlocated(row)}`)]
      : showEstimate({ ...row, lat, lon, source }, note(howPlaced(who, source, row)));
  return html('article', { class: 'stack' }, ...shown, saveButton('user', row), eraseControl(id, layer));
}

async function accountsOf(id: string, layers: readonly string[]): Promise<UserRow[]> {
  return (await Promise.all(layers.map((layer) => findUsers([id], layer, true)))).flat();
}

function offerOf({ user_id: id, layer }: UserRow): HTMLElement {
  const asked = { tab: 'user', id, layer: run.layers.length > 1 ? layerName(layer ?? '') : undefined };
  return html('p', {}, 'Did you mean ', linkTo(asked, `“${id}”${layer ? ` on ${layer}` : ''}`), '?');
}

/** An id is taken exactly as typed, since " bob" may be someone else than "bob". One that is near it is only offered. */
export async function answerUser({ id = '', layer }: Asked): Promise<Child[]> {
  const accounts = await accountsOf(id, layersNamed(layer));
  if (accounts.length > 0) return accounts.map(showAccount);
  const bare = id.trim().replace(/^['@](?=.)/, '') || id;
  const offers = (await accountsOf(bare, run.layers)).map(offerOf);
  const hint = offers.length === 0 && note('Give the user_id as the input has it. A handle is not an id.');
  return [warnings([`The run has no such user${layer ? ` on ${layer}` : ''}: “${id}”.`]), ...offers, hint];
}
