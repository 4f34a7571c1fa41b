// AWS does not say what API Gateway does to a path. Captured events show that it decodes it, cuts it at a "?", and
// decodes it again. Nothing here relies on that: a path is used only where it means one thing, whatever was done to it.

/** The part of an HTTP API's event that holds the path. The route is `/datasets/{proxy+}`. */
export interface PathEvent {
  readonly rawPath: string;
  readonly pathParameters?: { readonly proxy?: string } | null;
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/**
 * The dataset, the route and the route's parameter, as plain text. An event has the path twice, and where one is the
 * other decoded, that one is meant. Undefined if they differ in any other way.
 */
export function readPath({ rawPath, pathParameters }: PathEvent): string[] | undefined {
  const raw = rawPath.slice('/datasets/'.length);
  const proxy = pathParameters?.proxy ?? raw;
  const path = proxy === raw || proxy === decoded(raw) ? proxy : raw === decoded(proxy) ? raw : undefined;
  const [dataset, route = '', ...parameter] = path?.split('/') ?? [];
  return path === undefined ? undefined : [dataset, route, ...(parameter.length > 0 ? [parameter.join('/')] : [])];
}

/** The other ids that a gateway may turn this one into. Only an id with "%" or "?" has any. */
export function mangledForms(id: string): string[] {
  const [cut] = id.split('?');
  return [cut, decoded(cut), decoded(id)].filter((form): form is string => form !== undefined && form !== id);
}
