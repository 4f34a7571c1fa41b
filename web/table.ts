import { sort } from 'd3';
import { button, type Child, fill, html, onWidth } from './dom.ts';
import { count } from './format.ts';
import { note } from './page.ts';

export interface Column<Row> {
  readonly title: string;
  readonly isText?: boolean;
  cell(row: Row): Child;
  /** With this, the heading sorts the rows. Those with no value go last. */
  sortBy?(row: Row): number | string | null | undefined;
}

/** Where its columns do not fit, each row becomes a block of named figures. It shows the first `most` rows. */
export function createTable<Row>(
  fields: readonly Column<Row>[],
  most = Infinity,
): { element: HTMLElement; show(rows: readonly Row[]): void } {
  const kind = ({ isText }: Column<Row>): { class: string } => ({ class: isText ? 'text' : 'number' });
  const heads = fields.map((field) =>
    html('th', { ...kind(field), scope: 'col' }, field.sortBy ? button(field.title, () => sortBy(field)) : field.title),
  );
  const [body, rest] = [html('tbody'), note('')];
  const element = html(
    'div',
    { class: 'table' },
    html('table', {}, html('thead', {}, html('tr', {}, ...heads)), body),
    rest,
  );
  let [rows, order, isRising]: [readonly Row[], Column<Row> | undefined, boolean] = [[], undefined, false];

  function fit(): void {
    element.classList.remove('stacked');
    element.classList.toggle('stacked', element.scrollWidth > element.clientWidth);
  }

  function compare(a: Row, b: Row): number {
    const [first, second] = [order?.sortBy?.(a), order?.sortBy?.(b)];
    if (first == null || second == null) return Number(first == null) - Number(second == null);
    return (isRising ? 1 : -1) * (order?.isText ? `${first}`.localeCompare(`${second}`) : +first - +second);
  }

  function show(given: readonly Row[]): void {
    rows = given;
    const cell = (field: Column<Row>, row: Row): HTMLElement =>
      html('td', { ...kind(field), 'data-title': field.title }, field.cell(row));
    const first = sort(rows, compare).slice(0, most);
    fill(body, ...first.map((row) => html('tr', {}, ...fields.map((field) => cell(field, row)))));
    const more = `These are the first ${count(most)} of ${count(rows.length)} rows. Search or sort for the others.`;
    rest.textContent = rows.length > most ? more : rows.length === 0 ? 'There is no such row.' : '';
    fit();
  }

  function sortBy(field: Column<Row>): void {
    [order, isRising] = [field, field === order ? !isRising : Boolean(field.isText)];
    for (const [at, head] of heads.entries())
      head.ariaSort = fields[at] === field ? (isRising ? 'ascending' : 'descending') : null;
    show(rows);
  }

  onWidth(element, fit);
  return { element, show };
}

export function table<Row>(fields: readonly Column<Row>[], rows: readonly Row[]): HTMLElement {
  const { element, show } = createTable(fields);
  show(rows);
  return element;
}
