import { sqlName, sqlText } from '../duckdb.ts';
import type { FileFormat } from '../piece.ts';
import { isTwarcTable } from '../platforms/twarc-csv.ts';
import type { ReadOptions, Source } from '../source.ts';
import { nameKeys } from '../table/naming.ts';
import type { Field } from '../table/vocabulary.ts';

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
  source: Source,
  options: ReadOptions,
): { sql: string; format?: FileFormat } {
  const names = [...types.keys()];
  const asJson = (pairs: string[][]): string =>
    `json_object(${pairs.map(([key, value]) => `${sqlText(key)}, ${value}`).join(', ')})::VARCHAR`;
  const holdsPosts = source.kind === 'posts' || source.kind === 'profiles';
  if (holdsPosts && (isTwarcTable(names) || [...types.values()].some((type) => type.startsWith('STRUCT')))) {
    return { sql: asJson(names.map((name) => [name, sqlName(name)])) };
  }
  const shapes = [...types.values()].map((type) => (type.endsWith('[]') ? '[]' : ''));
  const { description: readAs, ...naming } = nameKeys(names, [shapes], source, options);
  const { keys } = naming;
  const entries = keys ? (Object.entries(keys) as [Field, string][]) : names.map((name) => ['user_id', name]);
  const cells = entries.map(([field, name]) => [name, asText(name, types.get(name) ?? '', isIdField(field))]);
  // Two fields may be one column.
  if (!keys || holdsPosts)
    return { sql: asJson([...new Map(cells.toReversed() as [string, string][])]), format: { readAs, ...naming } };
  // Ties and seeds come in far greater numbers, and delimited text reads several times faster than JSON.
  const quoted = cells.map(
    ([name, cell]) => `coalesce(${/^\w*(INT|DOUBLE|FLOAT)/.test(types.get(name) ?? '') ? cell : asTsvCell(cell)}, '')`,
  );
  const columns = Object.fromEntries(entries.map(([field], column) => [field, column]));
  const table = { separator: '\t', width: cells.length, columns, textFirst: true };
  return { sql: quoted.join(' || chr(9) || '), format: { readAs, ...naming, keys: undefined, table } };
}
