/** Kept equal to package.json by a test; a constant, so that bundles need no file. */
export const VERSION = '0.3.0';
