import { UserError } from '../../errors.ts';
import type { Source } from '../source.ts';
import { WANTED } from '../table/names.ts';

const python = (code: string): string => `convert it with: python -c "${code}"`;

export const graphAdvice = (reader: string): string =>
  python(`import networkx as nx; nx.to_pandas_edgelist(nx.${reader}('FILE')).to_csv('edges.csv', index=False)`);

const pandasAdvice = (orient: string): string =>
  python(
    `import pandas as pd; pd.read_json('FILE', orient='${orient}', dtype=False).to_json('rows.jsonl', orient='records', lines=True)`,
  );

export const WORKBOOK =
  'a spreadsheet workbook (save it as CSV, or convert it with: soffice --headless --convert-to csv:"Text - txt - csv (StarCalc)":44,34,76 FILE)';
export const PERSONAL_ARCHIVE =
  "one person's own Twitter archive, whose tweets name no author and which holds nobody to compare them with (collect the posts of many users instead)";

/** Files that are not read, by their first bytes, each with the step that converts it. */
const FOREIGN: readonly [RegExp, string][] = [
  [/^\xd0\xcf.\xe0/, WORKBOOK],
  [/^\xfd7zXZ/, 'an xz file (unpack it with: xz -dk FILE)'],
  [/^7z\xbc\xaf/, 'a 7z archive (unpack it with: 7z x FILE)'],
  [/^Rar!\p{Cc}/u, 'a RAR archive (unpack it with: unrar x FILE)'],
  [/^%PDF-/, 'a PDF document'],
  [
    /^SQLite format 3/,
    'an SQLite database (export its table with: sqlite3 -header -csv FILE "select * from TABLE" > table.csv)',
  ],
  [/^(RD[AX]\d\n|X\n\0\0\0)/, 'an R data file (load it in R, and save its table with write.csv)'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer (fetch the file itself with: git lfs pull)'],
  [/^\s*<.*<graphml|^\s*<graphml/s, `a GraphML graph (${graphAdvice('read_graphml')})`],
  [/^\s*<.*<gexf|^\s*<gexf/s, `a GEXF graph (${graphAdvice('read_gexf')})`],
  [/^((Creator|Version|#).*\s+)*graph\s+\[/, `a GML graph (${graphAdvice('read_gml')})`],
  [/^(%.*\s+)*\*(vertices|network)\s/i, `a Pajek graph (${graphAdvice('read_pajek')})`],
  [/^\s*<(!doctype|!--|html|head|body|\?xml|table|div)/i, 'an HTML or XML page'],
  [/^(window\.YTD\.|Grailbird\.data\.)/, PERSONAL_ARCHIVE],
  [/^\{\s*"[^"]*": ?\{\s*"0":/, `a table that pandas saved column by column (${pandasAdvice('columns')})`],
  [
    /^\{\s*"columns": ?\[[^\]]*(\],\s*"(index|data)"|$)/,
    `a table that pandas saved as lists (${pandasAdvice('split')})`,
  ],
  [
    /^\[?\{u?'[^']*': /,
    `Python dicts, not JSON (${python("import ast, json; [print(json.dumps(ast.literal_eval(line))) for line in open('FILE')]")} > rows.jsonl)`,
  ],
];

export const foreignFile = ({ name, kind }: Source, what: string): UserError =>
  new UserError(`${name} is ${what.replaceAll('FILE', () => name)}; expected ${WANTED[kind]}.`);

export function refuseForeign(head: Buffer, source: Source): void {
  const start = head.toString('latin1', 0, 1024).replace(/^\xef\xbb\xbf/, '');
  const foreign = FOREIGN.find(([pattern]) => pattern.test(start));
  if (foreign) throw foreignFile(source, foreign[1]);
}
