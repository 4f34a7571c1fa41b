import { basename } from 'node:path';
import type { InputRecord } from '../run/record.ts';

type Input = Pick<InputRecord, 'name' | 'kind' | 'sha256'>;

/**
 * Inputs and warnings as a report may show them. A path tells of a machine and its users, so only the file's name is
 * kept. A short list of people who opted out could be guessed from its digest, so that goes too.
 */
export function shareable<T extends Input>(
  inputs: readonly T[],
  warnings: readonly string[],
): { inputs: T[]; warnings: string[] } {
  const paths = inputs.map(({ name }) => name).sort((a, b) => b.length - a.length);
  return {
    inputs: inputs.map((input) => ({
      ...input,
      name: basename(input.name),
      sha256: input.kind === 'exclude' ? '' : input.sha256,
    })),
    warnings: warnings.map((warning) =>
      paths.reduce((text, path) => text.replaceAll(path, () => basename(path)), warning),
    ),
  };
}
