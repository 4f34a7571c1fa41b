import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { COUNT_STUDIES } from './studies/counts.ts';
import { EVENT_STUDIES } from './studies/events.ts';
import { type Figure, scoreboard } from './studies/figures.ts';
import { LOCATION_STUDIES } from './studies/locations.ts';
import { MODEL_STUDIES } from './studies/models.ts';
import { RATE_STUDIES } from './studies/rates.ts';
import { createBench } from './studies/run.ts';

// The scoreboard: the built command on every real collection, each figure beside the plain answer.

const STUDIES = { ...EVENT_STUDIES, ...LOCATION_STUDIES, ...COUNT_STUDIES, ...RATE_STUDIES, ...MODEL_STUDIES };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    command: { type: 'string', default: join(import.meta.dirname, '../dist/cli/main.js') },
    keep: { type: 'string' },
  },
});
const [dataFolder, ...wanted] = positionals;
if (dataFolder === undefined || wanted.some((name) => !(name in STUDIES))) {
  console.error(`Usage: npm run bench:studies -- DATA_DIR [STUDY...] [--command MAIN.js] [--keep DIR]
  --command  another build of the command, such as the last release
  --keep     a folder to keep the runs in. Those that it holds are not made again, which suits work on aggregate.
The studies are ${Object.keys(STUDIES).join(', ')}. docs/accuracy.md lists the files.`);
  process.exit(1);
}

const runsFolder = resolve(values.keep ?? mkdtempSync(join(tmpdir(), 'whereabouts-studies-')));
try {
  const bench = createBench(resolve(dataFolder), resolve(values.command), runsFolder);
  const figures: Figure[] = [];
  for (const name of wanted.length > 0 ? wanted : Object.keys(STUDIES)) {
    console.error(`${name}…`);
    figures.push(...(await STUDIES[name](bench)));
  }
  console.log(scoreboard(figures));
} finally {
  if (values.keep === undefined) rmSync(runsFolder, { recursive: true });
}
