import { type Child, fill, html } from './dom.ts';

/** What shared/report/html.ts put in the page. */
export function pageData<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? 'null');
}

export function showPage(title: string, subtitle: Child, footer: string, ...sections: Child[]): void {
  const header = html(
    'header',
    {},
    html('p', { class: 'brand' }, 'Whereabouts'),
    html('h1', {}, title),
    html('p', { class: 'subtitle' }, subtitle),
  );
  fill(document.querySelector('main') ?? document.body, header, ...sections, html('footer', {}, footer));
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return html('section', {}, html('h2', {}, title), ...children);
}

/** Side by side where there is room. */
export function columns(...children: Child[]): Child {
  return children.some(Boolean) && html('div', { class: 'columns' }, ...children);
}

export const note = (text: string | undefined): HTMLElement => html('p', { class: 'note' }, text);

export function headlines(figures: readonly (readonly [value: string, label: string])[]): HTMLElement {
  const tiles = figures.map(([value, label]) => html('div', {}, html('dt', {}, label), html('dd', {}, value)));
  return html('dl', { class: 'headlines' }, ...tiles);
}

export function warnings(messages: readonly string[]): Child {
  return messages.length > 0 && html('ul', { class: 'warnings' }, ...messages.map((text) => html('li', {}, text)));
}
