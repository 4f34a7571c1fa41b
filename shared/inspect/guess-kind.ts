import { UserError } from '../errors.ts';
import { openFiles } from '../input/open-file.ts';
import type { FileFormat } from '../input/piece.ts';
import type { InputKind } from '../input/records.ts';
import type { ReadOptions, Source } from '../input/source.ts';
import { nameColumns } from '../input/table/names.ts';

/** Kinds that look like another, or like anything, are tried only when the file's name speaks for them. */
const NAME_HINTS: readonly [RegExp, InputKind][] = [
  [/follow/i, 'follows'],
  [/exclu|opt.?out/i, 'exclude'],
  [/identit|people/i, 'identities'],
  [/truth/i, 'truth'],
  [/post|tweet|check.?in/i, 'posts'],
];
const BY_CONTENT: readonly InputKind[] = ['posts', 'edges', 'seeds', 'profiles'];

/** A table of nothing but users and points could be posts, but far more often holds homes. */
function holdsOnlyPoints({ layout }: FileFormat): boolean {
  const fields = layout?.isFlattened ? undefined : layout?.columns;
  return fields !== undefined && [fields.text, fields.created_at, fields.post_id].every((field) => field === undefined);
}

async function holdsText(source: Source, options: ReadOptions): Promise<boolean> {
  try {
    for await (const { format } of openFiles(source, { ...options, columns: undefined })) {
      const { columns = {}, names = [] } = format.layout ?? {};
      return (
        columns.text !== undefined &&
        nameColumns(
          names.filter((_, at) => at !== columns.user_id),
          'edges',
        ).columns.target === undefined
      );
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return false;
}

/** The first kind of input that a file can be read as. If there is none, throws what reading it as posts said. */
export async function guessKind(sourceAs: (kind: InputKind) => Source, options: ReadOptions): Promise<InputKind> {
  const fileName = sourceAs('posts').name.replace(/^.*[/\\]/s, '');
  const hinted = NAME_HINTS.filter(([hint]) => hint.test(fileName)).map(([, kind]) => kind);
  const named = Object.keys(options.columns ?? {}) as InputKind[];
  // The posts of someone's followers are no follows, whatever their file is called.
  if (hinted[0] === 'follows' && (await holdsText(sourceAs('posts'), options))) return 'posts';
  const attempts = [
    ...[...hinted, ...BY_CONTENT].map((kind) => ({ kind, columns: undefined })),
    ...named.map((kind) => ({ kind, columns: options.columns })),
  ];
  let refusal: unknown;
  for (const { kind, columns } of attempts) {
    try {
      for await (const { format } of openFiles(sourceAs(kind), { ...options, columns })) {
        if (kind !== 'posts' || columns) return kind;
        return !hinted.includes(kind) && holdsOnlyPoints(format) ? 'seeds' : (format.suits ?? kind);
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (kind === 'posts' || columns) refusal = error;
    }
  }
  throw refusal;
}
