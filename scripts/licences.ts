import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// Others' code and data that the build copies into `dist` must travel with their notices.

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|third.party)/i;
/** Each part of the build notes here what it bundled, so that it can be run by itself. */
const BUNDLED = 'node_modules/.cache/whereabouts-bundled';

const packagesOf = (files: readonly string[]): string[] =>
  [...new Set(files.flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []))].sort();

/** A package's own notices or, if it ships none, the licence and the author that it names. */
function noticeOf(folder: string): { title: string; text: string } {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && NOTICE_FILE.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and names no licence.`);
  const text = texts.join('\n\n') || `Under the ${license} licence${author ? `, by ${author.name ?? author}` : ''}.`;
  return { title: `${name} ${version}${license ? ` (${license})` : ''}`, text };
}

/** The notices of the packages that hold these files. A text that several have stands once. */
export function licences(files: readonly string[]): string {
  const titlesOf = new Map<string, Set<string>>();
  for (const { title, text } of packagesOf(files).map(noticeOf))
    titlesOf.set(text, (titlesOf.get(text) ?? new Set<string>()).add(title));
  return Array.from(titlesOf, ([text, titles]) => `${'='.repeat(80)}\n${[...titles].join('\n')}\n\n${text}\n`).join(
    '\n',
  );
}

/** Notes what one part of the build bundled, and writes `dist/NOTICES.txt` for all the parts. */
export function writeNotices(part: string, files: readonly string[]): void {
  mkdirSync(BUNDLED, { recursive: true });
  writeFileSync(join(BUNDLED, part), packagesOf(files).join('\n'));
  const bundled = readdirSync(BUNDLED).flatMap((name) => readFileSync(join(BUNDLED, name), 'utf8').split('\n'));
  const preface = readFileSync(join(import.meta.dirname, 'notices.txt'), 'utf8');
  writeFileSync('dist/NOTICES.txt', `${preface}\n${licences(bundled)}`);
}
