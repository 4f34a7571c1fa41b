import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { PRIVATE_HEADERS } from '../../shared/api/download.ts';
import { checkInput, readParameters } from '../../shared/api/request.ts';
import { NO_USER, type Service } from '../../shared/api/routes.ts';
import { userParameters } from '../../shared/api/schemas.ts';

/** `/users/{id}` and its query, but for the ids "." and "..", which the general route takes as steps in the path. */
const ONE_USER = /^\/users\/(?!(?:\.|%2e){1,2}(?:\?|$))([^/\\?#]+)(\?[^#]*)?$/i;

const HEADERS = Object.entries({ 'content-type': 'application/json', ...PRIVATE_HEADERS }).flat();
const NOT_FOUND = JSON.stringify({ error: NO_USER });

interface Lookup {
  readonly escapedId: string;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
}

/**
 * Answers `GET /users/{id}` without the web framework, which costs more than the lookup. The requests that arrive in
 * one turn of the event loop are looked up together, after the last of them, so one look at the folder serves them all
 * and still sees every erasure made before any was sent. Other requests, and any that fail, go to `general`.
 */
export function withQuickLookups(service: Service, general: RequestListener): RequestListener {
  let byQuery = new Map<string, Lookup[]>();

  async function answer(query: string, lookups: readonly Lookup[]): Promise<void> {
    let bodies: string[];
    try {
      const options = query === '' ? undefined : checkInput(userParameters, readParameters(`/id${query}`, 'id'));
      const ids = lookups.map(({ escapedId }) => decodeURIComponent(escapedId));
      const rows = await (await service.reader()).users(ids, options);
      bodies = rows.map((row) => (row ? JSON.stringify(row) : NOT_FOUND));
    } catch {
      for (const { request, response } of lookups) general(request, response);
      return;
    }
    bodies.forEach((body, at) => {
      const headers = [...HEADERS, 'content-length', Buffer.byteLength(body)];
      lookups[at].response.writeHead(body === NOT_FOUND ? 404 : 200, headers).end(body);
    });
  }

  function answerAll(): void {
    for (const [query, lookups] of byQuery) answer(query, lookups);
    byQuery = new Map();
  }

  return (request, response) => {
    const match = request.method === 'GET' && ONE_USER.exec(request.url ?? '');
    if (!match) return void general(request, response);
    if (byQuery.size === 0) setImmediate(answerAll);
    const [, escapedId, query = ''] = match;
    const lookups = byQuery.get(query) ?? [];
    lookups.push({ escapedId, request, response });
    byQuery.set(query, lookups);
  };
}
