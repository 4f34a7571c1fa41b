const MARKERS = /(^|\/)((\.|README|readme|LICENSE)[^/]*|_SUCCESS|_[^/]*metadata|Thumbs\.db|desktop\.ini|query)$/;
const TOOLS = [
  ...['git', 'svn', 'hg', 'dvc', 'idea', 'vscode', 'venv', 'cache', 'ipynb_checkpoints', String.raw`Rproj\.user`],
  // Copies of earlier files, and what systems leave on a disk.
  ...['snapshots?', 'zfs', 'stversions', 'sync', String.raw`dropbox\.cache`, 'Trash[^/]*', 'AppleDouble'],
  ...['Spotlight-V100', 'fseventsd', 'TemporaryItems', String.raw`[^/]*\.whereabouts-work`],
];
const TOOL_FOLDER = new RegExp(String.raw`(^|/)(__MACOSX|\.(${TOOLS.join('|')}))/`);

/**
 * Whether a path within a folder or an archive is to be read. Hidden files, markers (`_SUCCESS`) and notes
 * (academictwitteR's `query`) are no data, nor is what tools keep in folders of their own. Other hidden folders are read.
 */
export const isData = (path: string): boolean => !MARKERS.test(path) && !TOOL_FOLDER.test(path);
