import { COLLECTORS, type Collector } from '../collectors.ts';
import { cellOfAny, isObject, type JsonObject } from '../json/values.ts';
import { TextRow } from '../table/cells.ts';
import { type PostReader, postReader } from '../table/read-post.ts';
import type { Findings } from './findings.ts';

type Path = readonly string[];

const pathsIn = (list = ''): Path[] => (list.match(/\S+/g) ?? []).map((path) => path.split('.'));

/** Through a list, a path leads to a list of values. */
function follow(value: unknown, keys: Path, depth = 0): unknown {
  if (depth === keys.length) return value;
  if (Array.isArray(value)) return value.map((item) => follow(item, keys, depth));
  return isObject(value) ? follow(value[keys[depth]], keys, depth + 1) : undefined;
}

function firstAt(line: JsonObject, paths: readonly Path[]): unknown {
  for (const path of paths) {
    const value = follow(line, path);
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

/** Recognises and reads the JSON of a collector whose layout names all of its fields. */
export function collectedJson(collector: Collector): {
  matches(line: JsonObject): boolean;
  read(line: JsonObject, findings: Findings): void;
} {
  const signs = collector.signs.map((names) => names.split(' '));
  const entries = Object.entries(collector.fields);
  const paths = entries.map(([, list]) => pathsIn(list));
  // Fields with one path have one column, by which the reader knows that users go by their handles.
  const columns = Object.fromEntries(
    entries.map(([field, list]) => [field, entries.findIndex(([, other]) => other === list)]),
  );
  const embedded = pathsIn(collector.embedded);
  const row = new TextRow();
  let readRow: PostReader | undefined;

  const matches = (line: JsonObject): boolean =>
    signs.some((names) => names.every((name) => name in line)) && firstAt(line, paths[columns.user_id]) !== undefined;

  function read(line: JsonObject, findings: Findings, isEmbedded?: true): void {
    readRow ??= postReader({ columns, collector: COLLECTORS.indexOf(collector) });
    row.texts = paths.map((alternatives) => cellOfAny(firstAt(line, alternatives)));
    readRow(row, 0, findings, isEmbedded);
    for (const path of embedded) {
      const inner = follow(line, path);
      if (isObject(inner) && matches(inner)) read(inner, findings, true);
    }
  }
  return { matches, read };
}
