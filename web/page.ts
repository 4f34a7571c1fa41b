import { type Child, fill, html, onWidth } from './dom.ts';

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

export interface Column<Row> {
  readonly title: string;
  readonly isText?: boolean;
  cell(row: Row): Child;
}

/** Where its columns do not fit, each row becomes a block of named figures. */
export function table<Row>(fields: readonly Column<Row>[], rows: readonly Row[]): HTMLElement {
  const kind = ({ isText }: Column<Row>): { class: string } => ({ class: isText ? 'text' : 'number' });
  const head = html('tr', {}, ...fields.map((field) => html('th', { ...kind(field), scope: 'col' }, field.title)));
  const cell = (field: Column<Row>, row: Row): HTMLElement =>
    html('td', { ...kind(field), 'data-title': field.title }, field.cell(row));
  const body = rows.map((row) => html('tr', {}, ...fields.map((field) => cell(field, row))));
  const box = html('div', { class: 'table' }, html('table', {}, html('thead', {}, head), html('tbody', {}, ...body)));
  onWidth(box, () => {
    box.classList.remove('stacked');
    box.classList.toggle('stacked', box.scrollWidth > box.clientWidth);
  });
  return box;
}
