import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { Call } from './calls.ts';
import { type Listener, listen } from './listen.ts';
import { ACCOUNT, REGION } from './offline.ts';
import { hasTrueSignature } from './signature.ts';
import type { Json, Template } from './template.ts';

const decode = decodeURIComponent;
const lossy = (path: string): string => decode(decode(path).split('?')[0]);

/**
 * What a gateway may make of a path, as the event's `rawPath` and as its parameters. AWS does not say. `lossy` is what
 * has been captured from a real one: it decodes the path, cuts it at a "?", and decodes it again.
 */
export const GATEWAYS = {
  lossy: (path: string) => [lossy(path), lossy(path)],
  decoding: (path: string) => [decode(path), decode(path)],
  raw: (path: string) => [path, decode(path)],
};

export interface HttpApiOptions {
  invoke(functionArn: string, event: Json): Promise<Json>;
  gateway(): keyof typeof GATEWAYS;
  /** Told of each signed request. */
  onCall(call: Call): void;
}

/** Stands in for API Gateway: the template's routes, and version 2.0 of its events. A request may be unsigned. */
export function openHttpApi(template: Template, { invoke, gateway, onCall }: HttpApiOptions): Promise<Listener> {
  const routeKeys: string[] = template
    .resources('AWS::ApiGatewayV2::Route')
    .map(({ properties }) => properties.RouteKey);
  const [{ properties: integration }] = template.resources('AWS::ApiGatewayV2::Integration');
  return listen(
    createServer(async (request, response) => {
      const refuse = (status: number, message: string) =>
        void response.writeHead(status).end(JSON.stringify({ message }));
      const { method, headers, url = '' } = request;
      const [path, rawQueryString = ''] = url.split(/\?(.*)/);
      const routeKey = routeKeys.find((key) => `${method} ${path}`.startsWith(key.replace('{proxy+}', '')));
      if (routeKey === undefined) return refuse(404, 'Not Found');
      const body = await buffer(request);
      if (headers.authorization !== undefined) {
        if (!hasTrueSignature(request, body)) return refuse(403, 'Forbidden');
        const resource = `arn:aws:execute-api:${REGION}:${ACCOUNT}:${integration.ApiId}/$default/${method}${path}`;
        onCall({ action: 'execute-api:Invoke', resource });
      }
      const [rawPath, decoded] = await Promise.resolve(path)
        .then(GATEWAYS[gateway()])
        .catch(() => []);
      if (rawPath === undefined) return refuse(400, 'Bad Request');
      const event = {
        version: '2.0',
        routeKey,
        rawPath,
        rawQueryString,
        pathParameters: { proxy: decoded.slice(routeKey.indexOf('{') - routeKey.indexOf('/')) },
        headers,
        requestContext: { domainName: headers.host, http: { method, path: rawPath }, stage: '$default' },
        body: body.toString('base64') || undefined,
        isBase64Encoded: true,
      };
      const answer = await invoke(integration.IntegrationUri, event).catch(() => undefined);
      if (answer === undefined) return refuse(500, 'Internal Server Error');
      response
        .writeHead(answer.statusCode, answer.headers)
        .end(Buffer.from(answer.body, answer.isBase64Encoded ? 'base64' : 'utf8'));
    }),
  );
}
