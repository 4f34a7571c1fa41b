import * as z from 'zod';
import { VERSION } from '../version.ts';
import { DOWNLOADS } from './download.ts';
import { ROUTES, type Route } from './routes.ts';
import { errorAnswer, MAX_BODY_BYTES } from './schemas.ts';

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema);
  return rest;
}

const asJson = (schema: z.ZodType): object => ({ 'application/json': { schema: jsonSchema(schema) } });

function parameters({ input, path }: Route): object[] {
  const { properties = {}, required = [] } = jsonSchema(input);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: path.includes(`{${name}}`) ? 'path' : 'query',
    required: required.includes(name),
    schema,
  }));
}

function operation(route: Route): object {
  const hasBody = route.method === 'post';
  const refusals = {
    400: 'The request is malformed.',
    ...(hasBody && { 413: `The body is over ${MAX_BODY_BYTES} bytes.` }),
    ...route.refusals,
  };
  const files = Object.fromEntries(Object.values(DOWNLOADS).map((type) => [type, {}]));
  return {
    operationId: route.name,
    summary: route.summary,
    ...(hasBody
      ? { requestBody: { required: true, content: asJson(route.input) } }
      : { parameters: parameters(route) }),
    responses: {
      200: { description: 'The answer.', content: route.answer ? asJson(route.answer) : files },
      ...Object.fromEntries(
        Object.entries(refusals).map(([status, description]) => [
          status,
          { description, content: asJson(errorAnswer) },
        ]),
      ),
    },
  };
}

/** The API's description, made from the schemas that check its requests. */
export function openApiDocument(hasToken = false): object {
  const paths: Record<string, object> = {};
  for (const route of ROUTES) paths[route.path] = { ...paths[route.path], [route.method]: operation(route) };
  return {
    openapi: '3.1.0',
    info: { title: 'Whereabouts', version: VERSION, description: 'Where the users of a finished run live.' },
    // Relative to this document, so that it is right under any prefix.
    servers: [{ url: '.' }],
    paths,
    ...(hasToken && {
      security: [{ token: [] }],
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    }),
  };
}
