import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'esbuild';
import { labelsOfTowns } from '../shared/report/places.ts';
import { licences, writeNotices } from './licences.ts';
import { SOURCE_PATHS } from './places/sources.ts';

// Makes the shell of each page in dist/assets: one HTML file with its code, styles and outlines, to which
// shared/report/html.ts appends the data. It needs the gazetteer to be built.

const PAGES = [
  { name: 'run', title: 'Whereabouts: where the authors live', connect: "'none'" },
  { name: 'evaluation', title: 'Whereabouts: evaluation', connect: "'none'" },
  { name: 'counts', title: 'Whereabouts: counts by area', connect: "'none'" },
  { name: 'explorer', title: 'Whereabouts explorer', connect: "'self'" },
];

const LANDMARK_PEOPLE = 300_000;

/** The atlases are a quarter of the size gzipped, and browsers can undo that themselves. */
const gzippedAtlases: Plugin = {
  name: 'gzipped-atlases',
  setup({ onLoad }) {
    onLoad({ filter: /(world|us)-atlas.*\.json$/ }, ({ path }) => ({
      contents: gzipSync(readFileSync(path), { level: 9 }),
      loader: 'base64',
    }));
  },
};

/** What the other files in dist/assets are made from. The kernels hold some of AssemblyScript's library. */
const bundled = [...Object.values(SOURCE_PATHS), 'node_modules/garu-ko', 'node_modules/assemblyscript'];

mkdirSync('dist/assets', { recursive: true });
for (const { name, title, connect } of PAGES) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`web/${name}/main.ts`, 'web/style.css'],
    outdir: 'dist/assets',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    legalComments: 'none',
    define: { LANDMARKS: JSON.stringify(labelsOfTowns(LANDMARK_PEOPLE)) },
    metafile: true,
    write: false,
    plugins: [gzippedAtlases],
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  const inPage = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  bundled.push(...inPage);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    `connect-src ${connect}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  writeFileSync(
    `dist/assets/${name}.html`,
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<main><noscript>This page draws its figures with JavaScript.</noscript></main>
<!--\n${licences(inPage).replace(/-{2,}/g, '-')}-->
<script type="module">${script}</script>
`,
  );
}
writeNotices('assets', bundled);
