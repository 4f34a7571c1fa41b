import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { openDataset } from '../../local/open-run.ts';
import { createApi, createService } from '../../shared/api/service.ts';
import { UserError } from '../../shared/errors.ts';
import { explorerPage } from './explorer.ts';
import { withQuickLookups } from './quick-lookups.ts';

export interface Server {
  readonly url: string;
  close(): Promise<void>;
}

/** Any port, so that a tunnel or a container may forward another to ours. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/**
 * Listening on loopback does not keep out the pages in the user's own browser. One can point its own name at
 * 127.0.0.1, which Host gives away; send a request, which Origin does; or load an answer as an image or a script to
 * learn whether it exists, which Sec-Fetch-Site does. A link to the explorer itself is harmless.
 */
function reasonToRefuse({ headers, url }: IncomingMessage): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'The Host header names another machine, expected 127.0.0.1 or localhost.';
  const isForeignOrigin = origin !== undefined && origin !== `http://${host}`;
  const isForeignSite = site !== 'none' && site !== 'same-origin' && url !== '/';
  return isForeignOrigin || isForeignSite ? 'The request comes from another site, expected the explorer.' : undefined;
}

export async function startServer(folder: string, port: number, onFault: (error: Error) => void): Promise<Server> {
  const dataset = await openDataset(folder);
  const service = createService(dataset);
  const app = createApi(dataset, onFault, service);
  app.get('/', async () => explorerPage(await service.reader()));
  const answer = withQuickLookups(service, getRequestListener(app.fetch));
  const server = createServer((request, response) => {
    const error = reasonToRefuse(request);
    if (error === undefined) answer(request, response);
    else response.writeHead(403, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    await dataset.close();
    const reason = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be opened';
    throw new UserError(`Port ${port} ${reason}: choose another with --port.`, { cause });
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await dataset.close();
    },
  };
}
