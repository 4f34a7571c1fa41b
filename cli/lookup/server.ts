import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { openDataset } from '../../local/open-run.ts';
import { createApi, createService } from '../../shared/api/service.ts';
import { UserError } from '../../shared/errors.ts';
import { chooseToken, refusalOf } from './access.ts';
import { explorerPage } from './explorer.ts';
import { withQuickLookups } from './quick-lookups.ts';

export interface Server {
  readonly origin: string;
  readonly token: string;
  /** Ends once those who were erased have left the files. */
  close(): Promise<void>;
}

export interface ServerSettings {
  readonly port: number;
  readonly token?: string;
  /** Hears of failures that are not a caller's doing, and of what erasing could not reach. */
  onNotice(notice: string): void;
}

export async function startServer(folder: string, { port, onNotice, ...settings }: ServerSettings): Promise<Server> {
  const token = chooseToken(settings.token);
  const dataset = await openDataset(folder, onNotice);
  const service = createService(dataset);
  const app = createApi(dataset, { onFault: ({ message }) => onNotice(message), hasToken: true }, service);
  app.get('/', async () => explorerPage(await service.reader()));
  const answer = withQuickLookups(service, getRequestListener(app.fetch));
  const expected = Buffer.from(token);
  const server = createServer((request, response) => {
    const refusal = refusalOf(request, expected);
    if (refusal === undefined) return void answer(request, response);
    const headers = { 'content-type': 'application/json', 'www-authenticate': 'Bearer' };
    response.writeHead(refusal.status, headers).end(JSON.stringify({ error: refusal.error }));
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    await dataset.close();
    const reason = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be opened';
    throw new UserError(`Port ${port} ${reason}: choose another with --port.`, { cause });
  }
  // An earlier server may have been killed before it got to the files. Damage is named when it is asked about.
  const held = await service
    .reader()
    .then((run) => run.erasedKeys())
    .catch(() => undefined);
  if (held?.size) dataset.removal.soon();
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async close() {
      server.close().closeAllConnections();
      await dataset.close();
    },
  };
}
