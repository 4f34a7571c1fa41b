export const MEGABYTE = 2 ** 20;

/** Several times the largest page that the Twitter API returns. A row whose quoted cells hold line breaks is one line. */
export const MAX_LINE_BYTES = 16 * MEGABYTE;
export const LINE_TOO_LONG = `the line is longer than the limit of ${MAX_LINE_BYTES / MEGABYTE} MB`;

export const MAX_COLUMNS = 4096;

export const MAX_JSON_DEPTH = 256;
/** Objects and arrays in one line. Each costs some 60 bytes once parsed, however short its text. */
export const MAX_JSON_CONTAINERS = 500_000;

/** Real captures compress about tenfold. The ratio is checked once a file has given `FREE_EXPANSION_BYTES`. */
export const MAX_EXPANSION = 500;
export const FREE_EXPANSION_BYTES = 64 * MEGABYTE;
export const EXPANDS_TOO_FAR = `expands to more than the limit of ${MAX_EXPANSION} times its size; unpack it first`;
/** The most that the `zstd` command writes, and what the Reddit dumps use. */
export const MAX_ZSTD_WINDOW_BYTES = 2048 * MEGABYTE;
/** A zip file of tar files has two. */
export const MAX_ARCHIVE_DEPTH = 2;

/** A person's rows may lie anywhere in a long identities table, so it is read whole. */
export const MAX_WHOLE_FILE_BYTES = 256 * MEGABYTE;
