import type { Erasure } from '../../shared/erasure/erasures.ts';
import { button, fill, html, saveAs } from '../dom.ts';
import { note, warnings } from '../page.ts';
import { ask, request, withToken } from './client.ts';
import { run } from './run.ts';

export function saveButton(name: string, answer: object): HTMLElement {
  const save = (): void =>
    saveAs(`${name}.json`, new Blob([`${JSON.stringify(answer, null, 2)}\n`], { type: 'application/json' }));
  return button('Save this answer as JSON', save, { class: 'link' });
}

/** The run's files. A browser would hide the API's reason for refusing one, so each is asked for first. */
export function downloads(): HTMLElement {
  const refusal = html('div', { role: 'alert' });
  const download = (name: string): Promise<unknown> =>
    request(`files/${name}`).then(
      async ({ body }) => {
        await body?.cancel();
        html('a', { href: withToken(`files/${name}`), download: name }).click();
        fill(refusal);
      },
      ({ message }: Error) => fill(refusal, warnings([message])),
    );
  const buttons = run.files
    .filter((name) => name !== 'report.html')
    .map((name) => button(name, () => download(name), { class: 'link' }));
  return html('div', {}, html('div', { class: 'links' }, 'Download:', ...buttons), refusal);
}

/** Takes two clicks, and says between them what it will do. The page hears of an erasure as an `erased` event. */
export function eraseControl(id: string, layer: string, who: string): HTMLElement {
  const refusal = html('div', { role: 'alert' });
  async function erase(): Promise<void> {
    const { erased, warning } = await ask<Erasure>(`users?${new URLSearchParams({ id, layer })}`, 'DELETE');
    const done = `Erased ${who}${erased > 1 ? `, with all ${erased} of their accounts` : ''}.`;
    dispatchEvent(new CustomEvent('erased', { detail: warning ?? done }));
  }
  const content = html(
    'div',
    { class: 'stack' },
    note(
      'They and their linked accounts will be gone from every answer, from the files of this folder, and from later runs into it. It cannot be undone from this page.',
    ),
    button(`Erase ${who}`, () => erase().catch(({ message }: Error) => fill(refusal, warnings([message]))), {
      class: 'danger',
    }),
    refusal,
  );
  return html(
    'details',
    {},
    html('summary', {}, `Erase this user${run.layers.length > 1 ? `, ${who}` : ''}…`),
    content,
  );
}
