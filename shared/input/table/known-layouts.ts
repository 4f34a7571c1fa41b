import type { InputKind } from '../records.ts';
import { isTime } from '../values/time.ts';
import type { TableStart } from './header.ts';
import { type Naming, POST_JOINER } from './layout.ts';
import { isRowNumber, nameColumns } from './names.ts';
import { holdsLists } from './naming.ts';
import { isNumber, mostly } from './sample.ts';

type KnownLayout = Naming & { readonly name: string };

type CellTest = (cell: string) => boolean;
const anything: CellTest = () => true;
const isFraction: CellTest = (cell) => /^[-+−]?\d{1,3}[.,]\d+$/.test(cell);
const isId: CellTest = (cell) => cell !== '' && !isFraction(cell) && !isTime(cell) && cell.split(' ').length <= 4;
export const isJoined: CellTest = (cell) => cell.includes(POST_JOINER);

function startsWith({ body }: TableStart, tests: readonly CellTest[]): boolean {
  return mostly(body, ({ cells }) => tests.every((test, column) => column < cells.length && test(cells[column])));
}

const fits = (start: TableStart, ...tests: CellTest[]): boolean =>
  mostly(start.body, ({ filled }) => filled <= tests.length) && startsWith(start, tests);

function knownPosts(start: TableStart): KnownLayout | undefined {
  if (fits(start, isId, isTime, isNumber, isNumber, (cell) => /^[0-9a-f]+$/.test(cell))) {
    return { name: 'SNAP check-ins', columns: { user_id: 0, created_at: 1, lat: 2, lon: 3 } };
  }
  if (fits(start, isId, isTime, (cell) => !isNumber(cell), isNumber, isNumber, anything)) {
    return { name: 'GeoText posts', columns: { user_id: 0, created_at: 1, lat: 3, lon: 4, text: 5 } };
  }
  if (fits(start, isId, isNumber, isNumber, isJoined)) {
    return { name: 'GeoText users', columns: { user_id: 0, lat: 1, lon: 2, text: 3 } };
  }
  return undefined;
}

/** An id and two numbers are seeds only where the numbers themselves show which is the longitude. */
function knownSeeds(start: TableStart): KnownLayout | undefined {
  if (knownPosts(start)?.name === 'GeoText users') {
    return { name: 'GeoText users', columns: { user_id: 0, lat: 1, lon: 2 } };
  }
  if (!fits(start, isId, isFraction, isFraction)) return undefined;
  const passes90 = (column: number): boolean =>
    start.body.some(({ cells }) => Math.abs(Number(cells[column]?.replace(',', '.'))) > 90);
  return passes90(2) && !passes90(1) ? { name: 'homes', columns: { user_id: 0, lat: 1, lon: 2 } } : undefined;
}

/** A third column of seconds since 1970 is no weight, nor is one of signs. */
const isWeight: CellTest = (cell) => isNumber(cell) && !/^[-−]|^\d{9}/.test(cell);

function headerlessTies(start: TableStart): KnownLayout | undefined {
  const { body, width } = start;
  const [name, columns] = ['an edge list', { source: 0, target: 1 }];
  const rows = body.map(({ cells }) => cells);
  if (width === 2 && holdsLists(rows, 1, 0)) return { name, columns, listed: 'target' };
  if (!startsWith(start, [isId, isId])) return undefined;
  if (width === 3 && body.every(({ cells }) => !cells[2] || isWeight(cells[2])))
    return { name, columns: { ...columns, weight: 2 } };
  const isAllRead = body.every(({ cells, filled }) => filled <= 2 || cells[2] === '{}');
  const warning = 'only its first two columns are read; if another holds weights, name them all with --columns';
  return { name, columns, warnings: isAllRead ? [] : [warning] };
}

function knownTies(start: TableStart): KnownLayout | undefined {
  if (!start.header) return headerlessTies(start);
  const { cells } = start.header;
  const {
    source,
    target,
    weight = cells.at(-1) === '2' ? cells.length - 1 : undefined,
  } = nameColumns(cells, 'edges').columns;
  const named = cells.flatMap((name, column) => (name === '' || column === weight ? [] : [column]));
  const ends = named.length > 2 ? named.filter((column) => !isRowNumber(cells[column])) : named;
  const { user_id: _, ...foreign } = {
    ...nameColumns(cells, 'posts').columns,
    ...nameColumns(cells, 'profiles').columns,
  };
  if (ends.length !== 2 || Object.keys(foreign).some((field) => field !== 'app')) return undefined;
  const isEachUserOnce = new Set(start.body.map((row) => row.cells[ends[0]])).size === start.body.length;
  const areCounts =
    /^(friends|followers|.*count)$/i.test(cells[ends[1]]) &&
    mostly(start.body, (row) => isNumber(row.cells[ends[1]] ?? ''));
  if (isEachUserOnce && areCounts) return undefined;
  if (/^followers$/i.test(cells[ends[1]])) ends.reverse();
  if (source === ends[1] || target === ends[0]) ends.reverse();
  return {
    name: 'an edge list',
    columns: { source: ends[0], target: ends[1], ...(weight !== undefined && { weight }) },
  };
}

/** The layouts that need no column names. */
export function knownLayout(start: TableStart, kind: InputKind): KnownLayout | undefined {
  if (kind === 'edges' || kind === 'follows') return knownTies(start);
  if (kind === 'exclude') return start.width === 1 ? { name: 'a list of ids', columns: { user_id: 0 } } : undefined;
  if (start.header) return undefined;
  if (kind === 'posts') return knownPosts(start);
  return kind === 'seeds' || kind === 'truth' ? knownSeeds(start) : undefined;
}
