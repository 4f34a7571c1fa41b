import { UserError } from '../../errors.ts';
import type { Source } from '../source.ts';
import { foreignFile, graphAdvice } from '../stream/foreign.ts';
import type { TableStart } from './header.ts';
import type { Naming } from './layout.ts';
import { WANTED } from './names.ts';
import type { Sample } from './sample.ts';

/** A sparse matrix is an edge list below a line that gives its size. Its users are the rows' numbers, from 1. */
export function matrixMarket(
  head: Buffer,
  samples: readonly Sample[],
  file: string,
): { start: TableStart; naming: Naming } | undefined {
  const banner = /^%%?MatrixMarket\s+matrix\s+(\w+)\s+(\w+)\s+(\S+)/i.exec(head.toString('latin1', 0, 200));
  if (!banner) return undefined;
  const [storage, values, symmetry] = banner.slice(1).map((word) => word.toLowerCase());
  const { separator, data } = samples.find((sample) => sample.separator === ' ') as Sample;
  const [size, ...body] = data.filter(({ text }) => !text.startsWith('%'));
  if (storage !== 'coordinate' || body.length === 0 || size.cells[0] !== size.cells[1]) {
    throw new UserError(
      `${file} is a Matrix Market file, but no square matrix of coordinates; expected ${WANTED.edges}.`,
    );
  }
  const width = values === 'pattern' ? 2 : 3;
  const columns = { source: 0, target: 1, ...(width === 3 && { weight: 2 }) };
  return {
    start: { separator, width, titles: [], body },
    naming: { name: 'Matrix Market', columns, isSymmetric: symmetry !== 'general' },
  };
}

/** Each row is a user and all of their friends, so rows differ in width and no user opens two. */
export function refuseAdjacencyList({ header, titles, body }: TableStart, source: Source): void {
  const rows = [...titles, ...body];
  const widths = new Set(rows.map(({ filled }) => filled));
  const isEachUserOnce = new Set(rows.map(({ cells }) => cells[0])).size === rows.length;
  if (header || widths.size < 3 || !isEachUserOnce || rows.some(({ text }) => text.includes('{'))) return;
  throw foreignFile(source, `an adjacency list (${graphAdvice('read_adjlist')})`);
}
