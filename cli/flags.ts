import { type Command, Option } from 'commander';
import * as z from 'zod';
import { UserError } from '../shared/errors.ts';
import { parseWith } from '../shared/run/options.ts';

const flagOf = (field: string): string => `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The schema under any `.optional()` and `.default()`. */
function core(schema: z.ZodType): z.ZodType {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault
    ? core(schema.unwrap() as z.ZodType)
    : schema;
}

/** Text that is no number stays text, so that the schema's message can quote it. */
const toNumber = (text: string): number | string => (text.trim() !== '' && Number.isFinite(+text) ? +text : text);

function addEntry(text: string, earlier: object = {}): object {
  const [, key, list] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined)
    throw new UserError(`Expected KIND=NAME,NAME (as in posts=user_id,lat,lon,text), got "${text}".`);
  return { ...earlier, [key]: list.split(',') };
}

function toOption(field: string, schema: z.ZodType): Option {
  const type = core(schema);
  const item = type instanceof z.ZodArray ? type.element : type;
  const fallback = schema.safeParse(undefined).data;
  const notes = [
    item instanceof z.ZodEnum ? `: ${item.options.join(', ')}` : '',
    fallback === undefined || fallback === false || `${fallback}` === '' ? '' : ` (default: ${fallback})`,
  ];
  const help = `${schema.description ?? ''}${notes.join('')}`;
  if (type instanceof z.ZodBoolean) return new Option(flagOf(field), help);
  const value =
    schema.meta()?.value ?? (type instanceof z.ZodNumber ? 'n' : type instanceof z.ZodArray ? 'a,b' : 'name');
  const option = new Option(`${flagOf(field)} <${value}>`, help);
  if (type instanceof z.ZodNumber) return option.argParser(toNumber);
  if (type instanceof z.ZodRecord) return option.argParser(addEntry);
  if (type instanceof z.ZodArray) return option.argParser((text, all: string[] = []) => [...all, ...text.split(',')]);
  if (value !== 'file' || type instanceof z.ZodString) return option;
  // A list of files takes every word up to the next flag, so that a glob expanded by the shell works.
  return new Option(`${flagOf(field)} <file...>`, help);
}

/** Gives a command one flag for each field of a schema. */
export function addFlags(command: Command, schema: z.ZodObject): Command {
  for (const [field, type] of Object.entries(schema.shape)) command.addOption(toOption(field, type));
  return command;
}

/** Checks the flags that belong to a schema, and fills in its defaults. */
export function readFlags<Schema extends z.ZodObject>(
  schema: Schema,
  flags: Record<string, unknown>,
): z.output<Schema> {
  return parseWith(schema, Object.fromEntries(Object.keys(schema.shape).map((field) => [field, flags[field]])), flagOf);
}
