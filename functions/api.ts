import { Hono } from 'hono';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import { createApi } from '../shared/api/service.ts';
import type { Cloud } from './aws/connect.ts';
import { type PathEvent, readPath } from './gateway.ts';
import { type CloudDataset, openDataset } from './stores/dataset.ts';
import { isDatasetName } from './stores/layout.ts';

/** Lambda answers with at most 6 MB, in which a file may travel as base64. */
const MAX_DOWNLOAD_BYTES = 4 * 2 ** 20;

/** Each holds its run's index and model. */
const OPEN_DATASETS = 4;

const UNCLEAR = 'The gateway changes "%" and "?" in a path, so it is not clear who is meant: use /users?id=ID.';

const refusal = (status: number, error: string): Hono =>
  new Hono().all('*', () => Response.json({ error }, { status }));

/** The API of every dataset, each under `/datasets/NAME`. */
export function createCloudApi(cloud: Cloud): (event: LambdaEvent & PathEvent) => Promise<unknown> {
  const open = new Map<string, { readonly dataset: CloudDataset; readonly api: Hono }>();
  const apiFor = async (name: string, [route, parameter]: readonly string[]): Promise<Hono> => {
    if (!isDatasetName(name)) return refusal(404, 'No such dataset: paths begin with /datasets/NAME.');
    const dataset = open.get(name)?.dataset ?? { ...openDataset(cloud, name), maxDownloadBytes: MAX_DOWNLOAD_BYTES };
    const api = open.get(name)?.api ?? createApi(dataset, { onFault: console.error });
    open.delete(name);
    open.set(name, { dataset, api });
    if (open.size > OPEN_DATASETS) open.delete([...open.keys()][0]);
    const isUnclear = route === 'users' && parameter !== undefined && (await dataset.isMistakable(parameter));
    return isUnclear ? refusal(400, UNCLEAR) : api;
  };
  return async (event) => {
    const [name, ...path] = readPath(event) ?? [];
    const api = name === undefined ? refusal(400, UNCLEAR) : await apiFor(name, path);
    return handle(api)({ ...event, rawPath: `/${path.map(encodeURIComponent).join('/')}` });
  };
}
