import type { UserRow } from '../../shared/stored/answers.ts';
import { describeBasis, isKnownHome, whyUnlocated } from '../../shared/stored/explanation.ts';
import { type Child, html } from '../dom.ts';
import { note, warnings } from '../page.ts';
import { eraseControl, saveButton } from './actions.ts';
import { type Asked, linkTo } from './address.ts';
import { findUsers } from './client.ts';
import { showEstimate } from './estimate.ts';
import { layerName, layersNamed, run } from './run.ts';

function howPlaced(who: string, source: string, row: UserRow): string {
  const { feed, area } = row;
  const known = isKnownHome(source) ? ', so the home is known and not inferred' : '';
  const inArea = area ? ` The point is in your area “${area}”.` : '';
  return `${who}${feed ? ', a feed,' : ''} was placed by ${describeBasis({ ...row, source })}${known}.${inArea}`;
}

function showAccount(row: UserRow): HTMLElement {
  const { user_id: id, lat, lon, source } = row;
  const layer = row.layer ?? '';
  const who = `“${id}”${run.layers.length > 1 ? ` on ${layerName(layer)}` : ''}`;
  const shown =
    lat === null || lon === null || source === null
      ? [
          html('h2', {}, 'Not located'),
          note(`${who} is in the run, but has no best guess. ${whyUnlocated(row, run.options)}`),
        ]
      : showEstimate({ ...row, lat, lon, source }, note(howPlaced(who, source, row)));
  return html('article', { class: 'stack' }, ...shown, saveButton('user', row), eraseControl(id, layer, who));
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
