import type { Stack } from './session.ts';

export interface ApiRequest {
  readonly method?: 'GET' | 'POST' | 'DELETE';
  /** Escaped, and from the dataset's own folder. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly body?: object;
}

const TIMEOUT_MS = 40_000;

/** Calls a dataset's API through the gateway, signed with the credentials that the other clients have. */
export async function callApi(cloud: Stack, dataset: string, request: ApiRequest): Promise<Response> {
  const { method = 'GET', query = {} } = request;
  const search = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  const url = new URL(`${cloud.apiUrl}/datasets/${dataset}${request.path}?${search.join('&')}`);
  const body = request.body && JSON.stringify(request.body);
  const { protocol, hostname, pathname: path, host } = url;
  const unsigned = { method, protocol, hostname, path, query, body, headers: { host } };
  const { headers } = await (await cloud.dynamo.config.signer()).sign(unsigned, { signingService: 'execute-api' });
  return fetch(url, { method, headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
}
