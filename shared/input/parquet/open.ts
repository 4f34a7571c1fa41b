import type { DuckDBBlobValue, DuckDBConnection } from '@duckdb/node-api';
import { UserError } from '../../errors.ts';
import { openDuckDb, sqlPath } from '../duckdb.ts';
import type { FileFormat } from '../piece.ts';
import type { ReadOptions, Source } from '../source.ts';
import { type Backlog, CutOff } from '../stream/backlog.ts';
import { onDisk } from '../stream/on-disk.ts';
import { SAMPLE_ROWS } from '../table/sample.ts';
import { planLine } from './plan-line.ts';

export interface ParquetRows {
  readonly format?: FileFormat;
  /** One line a row. */
  readonly lines: AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

type Chunks = AsyncIterable<Uint8Array>;

const ROWS_A_QUERY = 2 ** 20;

export function isParquet(head: Buffer): boolean {
  return /^PAR1[^\t\r\n -~]/.test(head.toString('latin1', 0, 5));
}

function unreadable({ name }: Source, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const cause = error instanceof CutOff ? 'it is cut off' : (error as Error).message.split('\n')[0].slice(0, 160);
  return new UserError(`${name} cannot be read as Parquet (${cause}).`, { cause: error });
}

/** Short lines are joined inside DuckDB, since handing over a string costs more than reading its row. */
async function* joinedLines(connection: DuckDBConnection, line: string, from: string, rows: number): Chunks {
  for (let first = 0; first < rows; first += ROWS_A_QUERY) {
    const result = await connection.runAndReadAll(
      `SELECT encode(string_agg(${line} || chr(10), '')) ${from}
       WHERE file_row_number >= ${first} AND file_row_number < ${first + ROWS_A_QUERY}`,
    );
    yield (result.value(0, 0) as DuckDBBlobValue).bytes;
  }
}

async function* streamedLines(connection: DuckDBConnection, line: string, from: string, rows: number): Chunks {
  let read = 0;
  for await (const chunk of await connection.stream(`SELECT ${line} ${from}`)) {
    read += chunk.rowCount;
    yield Buffer.from(`${chunk.getColumnValues(0).join('\n')}\n`);
  }
  if (read !== rows) throw new Error(`only ${read} of its ${rows} rows are sound`);
}

async function* blamingFile(lines: Chunks, source: Source): Chunks {
  try {
    yield* lines;
  } catch (error) {
    throw unreadable(source, error);
  }
}

/** Converts Parquet to lines of text, so that only splitting needs DuckDB. */
export async function openParquet(
  bytes: Backlog,
  verbatim: boolean,
  source: Source,
  options: ReadOptions,
): Promise<ParquetRows> {
  const { path, release } = await onDisk(bytes, verbatim, source).catch((error) =>
    Promise.reject(error instanceof CutOff ? unreadable(source, error) : error),
  );
  const { connection, close: closeDatabase } = await openDuckDb();
  const close = (): Promise<void> => {
    closeDatabase();
    return release();
  };
  try {
    const from = `FROM read_parquet(${sqlPath(path)}, binary_as_string = true, hive_partitioning = false)`;
    const described = (await connection.runAndReadAll(`DESCRIBE ${from}`)).getRows();
    const [[rows]] = (await connection.runAndReadAll(`SELECT count(*) ${from}`)).getRows();
    const types = new Map(described.map(([name, type]) => [`${name}`, `${type}`]));
    const sample = await connection.runAndReadAll(
      `SELECT coalesce(COLUMNS(*)::VARCHAR, '') ${from} LIMIT ${SAMPLE_ROWS}`,
    );
    const { sql, format } = planLine(types, sample.getRows() as string[][], source, options);
    const lines = (format?.table ? joinedLines : streamedLines)(connection, sql, from, Number(rows));
    return { format, lines: blamingFile(lines, source), close };
  } catch (error) {
    await close();
    throw unreadable(source, error);
  }
}
