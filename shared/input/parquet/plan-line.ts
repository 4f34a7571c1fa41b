import { sqlName, sqlText } from '../duckdb.ts';
import type { FileFormat } from '../piece.ts';
import type { ReadOptions, Source } from '../source.ts';
import { decideKeys } from '../table/decide.ts';
import type { Rows } from '../table/layout.ts';

const isIdField = (field: string): boolean => /_id$|^(source|target|person)$/.test(field);

/** pandas stores whole numbers as floats if one is missing. Those too large to be exact are shown as rounded. */
function asText(name: string, type: string, isId: boolean): string {
  const column = sqlName(name);
  const exactBelow = { FLOAT: 2 ** 24, DOUBLE: 2 ** 53 }[type];
  if (!isId || !exactBelow) return `${column}::VARCHAR`;
  return `CASE WHEN isnan(${column}) THEN NULL WHEN ${column} = floor(${column}) AND abs(${column}) < ${exactBelow}
    THEN ${column}::BIGINT::VARCHAR ELSE printf('%.2e', ${column}) END`;
}

/** Keeps a row on one line: a tab or a line break becomes another control character, which no id may hold. */
function asTsvCell(text: string): string {
  return String.raw`CASE WHEN regexp_matches(${text}, '["\t\r\n]')
    THEN '"' || replace(regexp_replace(${text}, '[\t\r\n]', chr(1), 'g'), '"', '""') || '"' ELSE ${text} END`;
}

/** The SQL that writes a row as a line, and how that line is then read. Nested rows are left to be told as JSON is. */
export function planLine(
  types: Map<string, string>,
  rows: Rows,
  source: Source,
  options: ReadOptions,
): { sql: string; format?: FileFormat } {
  const names = [...types.keys()];
  const asJson = (pairs: string[][]): string =>
    `json_object(${pairs.map(([key, value]) => `${sqlText(key)}, ${value}`).join(', ')})::VARCHAR`;
  const holdsPosts = source.kind === 'posts' || source.kind === 'profiles';
  const whole = { sql: asJson(names.map((name) => [name, sqlName(name)])) };
  if (holdsPosts && [...types.values()].some((type) => type.startsWith('STRUCT'))) return whole;
  const format = decideKeys(names, rows, source, options, 'columns');
  const { columns: named = {}, layers, isFlattened, listed } = format.layout ?? {};
  if (isFlattened) return whole;
  const entries = layers ? names.map((_, at) => ['user_id', at] as const) : Object.entries(named);
  const cells = entries.map(([field, at]) => [
    names[at],
    asText(names[at], types.get(names[at]) ?? '', isIdField(field)),
  ]);
  // Two fields may be one column.
  if (layers || holdsPosts) return { sql: asJson([...new Map(cells.toReversed() as [string, string][])]), format };
  // Ties and seeds come in far greater numbers, and delimited text reads several times faster than JSON.
  const quoted = cells.map(
    ([name, cell]) => `coalesce(${/^\w*(INT|DOUBLE|FLOAT)/.test(types.get(name) ?? '') ? cell : asTsvCell(cell)}, '')`,
  );
  const columns = Object.fromEntries(entries.map(([field], column) => [field, column]));
  const table = { separator: '\t', width: cells.length, textFirst: true };
  return { sql: quoted.join(' || chr(9) || '), format: { ...format, layout: { columns, listed }, table } };
}
