import { DOWNLOADS, PRIVATE_HEADERS } from '../../shared/api/download.ts';
import { renderExplorer } from '../../shared/report/html.ts';
import { labelsOfTowns } from '../../shared/report/places.ts';
import { SOURCE, SOURCES } from '../../shared/run/shards.ts';
import { wroteFile } from '../../shared/stored/checked-storage.ts';
import type { RunReader } from '../../shared/stored/reader.ts';

/** The explorer may zoom anywhere, so it names every town of this size. */
const LABELLED_PEOPLE = 15_000;
/** Some 3,000 rows of `words.csv`. */
const WORD_CHARACTERS = 120_000;
const INFERRED: readonly unknown[] = SOURCES.slice(SOURCE.ties);

/** One of the first users, and if it can be, an author whose home was inferred. */
async function exampleUser(run: RunReader): Promise<string | undefined> {
  for await (const rows of run.rowBatches()) {
    const inferred = rows.filter(({ source, author, feed }) => INFERRED.includes(source) && author && !feed);
    if (rows.length > 0) return (inferred.find(({ place }) => place !== null) ?? inferred[0] ?? rows[0]).user_id;
  }
  return undefined;
}

/** The local words come first in `words.csv`. A word holds no comma or quote. */
async function firstWords({ storage }: RunReader): Promise<string[]> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of (await storage.openFile('words.csv'))?.open() ?? []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length >= WORD_CHARACTERS) break;
  }
  return Array.from(text.slice(0, WORD_CHARACTERS).matchAll(/\n([^,]+),/g), ([, word]) => word);
}

export async function explorerPage(run: RunReader): Promise<Response> {
  const { finishedAt, options, counts, authors, calibration } = run.record;
  const page = await renderExplorer({
    ...{ finishedAt, options, counts, authors, calibration },
    layers: run.layers,
    labels: labelsOfTowns(LABELLED_PEOPLE),
    files: Object.keys(DOWNLOADS).filter((name) => wroteFile(run.record, name)),
    // A damaged run still gets its page, where a lookup then names the damage.
    exampleUser: await exampleUser(run).catch(() => undefined),
    words: await firstWords(run).catch(() => []),
  });
  return new Response(page, {
    headers: { ...PRIVATE_HEADERS, 'content-type': 'text/html; charset=utf-8', 'x-frame-options': 'DENY' },
  });
}
