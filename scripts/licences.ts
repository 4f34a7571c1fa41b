import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the bundled packages, which ask to travel with their code. */
export function licences(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...folders]
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `${folder.split('node_modules/').at(-1)}\n${readFileSync(join(folder, name), 'utf8')}`),
    )
    .join('\n');
}
