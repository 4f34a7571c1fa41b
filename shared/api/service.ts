import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { UserError } from '../errors.ts';
import { createReader, type RunReader } from '../stored/reader.ts';
import { RequestError } from '../stored/request-error.ts';
import type { Dataset, RunStorage } from '../stored/storage.ts';
import { PRIVATE_HEADERS } from './download.ts';
import { openApiDocument } from './openapi.ts';
import { checkInput, readJsonBody, readParameters, refuseLargeBody } from './request.ts';
import { ROUTES, type Route, type Service } from './routes.ts';
import { MAX_BODY_BYTES } from './schemas.ts';

function jsonResponse(value: unknown, status = 200, headers?: Record<string, string>): Response {
  return new Response(JSON.stringify(value), {
    status,
    headers: { 'content-type': 'application/json', ...PRIVATE_HEADERS, ...headers },
  });
}

export function createService(dataset: Dataset): Service {
  const readers = new WeakMap<RunStorage, RunReader>();
  return {
    dataset,
    async reader() {
      const storage = await dataset.published();
      if (storage === undefined) throw new RequestError(409, 'No run has been published yet: see GET /status.');
      let reader = readers.get(storage);
      if (reader === undefined) {
        reader = await createReader(storage, dataset.tombstones);
        readers.set(storage, reader);
      }
      return reader;
    },
  };
}

function handlerOf(route: Route, service: Service): MiddlewareHandler {
  const pathParameter = /\{(\w+)\}$/.exec(route.path)?.[1];
  return async ({ req }) => {
    const input = route.method === 'post' ? await readJsonBody(req.raw) : readParameters(req.url, pathParameter);
    const answer = await route.handle(checkInput(route.input, input), service);
    return answer instanceof Response ? answer : jsonResponse(answer);
  };
}

/** Says which methods the path takes, if it is one of the API's. */
function refuseUnknown(path: string): Response {
  const shape = path.replace(/(?<=^\/\w+\/)[^/]+$/, '{}');
  const known = ROUTES.filter((route) => route.path.replace(/\{\w+\}/, '{}') === shape);
  const allow = known.map(({ method }) => method.toUpperCase()).join(', ');
  if (allow !== '') return jsonResponse({ error: `This path takes only ${allow}.` }, 405, { allow });
  return jsonResponse({ error: 'No such route: see GET /openapi.json. A slash in an id is written as %2F.' }, 404);
}

export interface ApiSettings {
  /** Hears of failures that are not the caller's doing. */
  readonly onFault?: (error: Error) => void;
  /** Whether something in front of the API asks for a bearer token. */
  readonly hasToken?: boolean;
}

/** The API of one dataset. */
export function createApi(dataset: Dataset, settings: ApiSettings = {}, service = createService(dataset)): Hono {
  const app = new Hono();
  const limitBody = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody });
  for (const route of ROUTES) {
    const path = route.path.replace(/\{(\w+)\}/, ':$1');
    if (route.method === 'post') app.post(path, limitBody);
    app[route.method](path, handlerOf(route, service));
  }
  app.get('/openapi.json', () => jsonResponse(openApiDocument(settings.hasToken)));
  app.notFound(({ req }) => refuseUnknown(req.path));
  app.onError((error) => {
    if (error instanceof RequestError) return jsonResponse({ error: error.message }, error.status);
    settings.onFault?.(error);
    return jsonResponse({ error: error instanceof UserError ? error.message : 'The server failed: try again.' }, 500);
  });
  return app;
}
