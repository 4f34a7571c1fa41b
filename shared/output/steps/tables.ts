import { csvCell } from '../../bytes/csv.ts';
import type { StepWork } from '../../run/step.ts';
import { csvChunks } from '../csv-rows.ts';
import { geoJsonChunks, jsonLinesChunks } from '../json-rows.ts';
import { textFormats } from './formats.ts';
import { loadLayout, streamRows } from './load.ts';

/** Streams the shards' rows into one text file. Each format is a part. */
export const writeTable: StepWork = async (run, part) => {
  const format = textFormats(run)[part];
  const write = { csv: csvChunks.bind(null, csvCell), jsonl: jsonLinesChunks, geojson: geoJsonChunks }[format];
  await run.store.putResult(`locations.${format}`, write(await loadLayout(run), streamRows(run)));
  return {};
};
