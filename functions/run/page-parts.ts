import type { Cloud } from '../aws/connect.ts';
import { noteMistakable } from '../stores/mistakable.ts';
import { listPageFiles, loadPages, pagePace, writePages } from '../stores/pages.ts';
import type { FanOut } from './state.ts';

/** A part is a shard's pages, or the words', copied to the table. Nothing reads them until the run is committed. */
export async function pageParts(cloud: Cloud, fanOut: FanOut): Promise<(part: number) => Promise<void>> {
  const files = await listPageFiles(cloud, fanOut);
  const pace = pagePace(fanOut.laneCount);
  return async (part) => {
    const pages = await loadPages(cloud, fanOut, files[part]);
    await noteMistakable(cloud, fanOut, files[part], pages);
    await writePages(cloud, fanOut, files[part], pages, pace);
  };
}
