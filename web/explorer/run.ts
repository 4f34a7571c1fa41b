import type { ExplorerData } from '../../shared/report/data.ts';
import { loadBackdrop } from '../map/backdrop.ts';
import { pageData } from '../page.ts';

export const run = pageData<ExplorerData>();
export const backdrop = await loadBackdrop(run.labels);

export const MAP_HEIGHTS = [400, 480] as const;

/** Only fusion keeps a model of words, and only if the input had text. */
export const hasWordModel = run.options.method === 'fusion' && run.files.includes('words.csv');

/** A layer as forms and addresses give it. No tag can be this, since none has brackets. */
export const layerName = (layer: string): string => layer || '(untagged)';

/** All the run's layers, unless one is asked for. */
export function layersNamed(name: string | undefined): readonly string[] {
  return name ? [name === layerName('') ? '' : name] : run.layers;
}
