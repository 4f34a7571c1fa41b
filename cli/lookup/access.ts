import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { UserError } from '../../shared/errors.ts';

// Who may use `serve`. The token keeps out the machine's other accounts. It is never put in a cookie, which a browser
// would also send to their servers on other ports.

/** The token that the user set, or else a new one. */
export function chooseToken(given: string | undefined): string {
  if (!given) return randomBytes(24).toString('hex');
  if (/^[!-~]+$/.test(given)) return given;
  throw new UserError('WHEREABOUTS_TOKEN cannot be sent in a header, expected ASCII letters, digits and signs.');
}

/** Takes the token out of the request's address, so that the routes never see it, or else finds it in its header. */
function takeToken(request: IncomingMessage): string {
  const { url = '', headers } = request;
  const inHeader = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  const mark = url.indexOf('?');
  if (mark < 0) return inHeader ?? '';
  const pairs = url.slice(mark + 1).split('&');
  const others = pairs.filter((pair) => !pair.startsWith('token='));
  request.url = url.slice(0, mark) + (others.length > 0 ? `?${others.join('&')}` : '');
  // A plus sign is itself here, since no token has a space.
  return inHeader ?? new URLSearchParams(url.slice(mark).replaceAll('+', '%2B')).get('token') ?? '';
}

/** Any port, so that a tunnel or a container may forward another to ours. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/**
 * Listening on loopback does not keep out the pages in the user's own browser. One can point its own name at
 * 127.0.0.1, which Host gives away; send a request, which Origin does; or load an answer as an image or a script to
 * learn whether it exists, which Sec-Fetch-Site does. A link to the explorer itself is harmless.
 */
function foreignSign({ headers, url }: IncomingMessage): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'The Host header names another machine, expected 127.0.0.1 or localhost.';
  const isForeignOrigin = origin !== undefined && origin !== `http://${host}`;
  const isForeignSite = site !== 'none' && site !== 'same-origin' && url !== '/';
  return isForeignOrigin || isForeignSite ? 'The request comes from another site, expected the explorer.' : undefined;
}

const NO_TOKEN =
  'The token is missing or wrong: open the whole address that "whereabouts serve" printed, or send its token as "Authorization: Bearer TOKEN".';

/** Why a request is not answered; undefined if it is. */
export function refusalOf(request: IncomingMessage, token: Buffer): { status: 401 | 403; error: string } | undefined {
  const given = Buffer.from(takeToken(request));
  const error = foreignSign(request);
  if (error !== undefined) return { status: 403, error };
  return given.length === token.length && timingSafeEqual(given, token) ? undefined : { status: 401, error: NO_TOKEN };
}
