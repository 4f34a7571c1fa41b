import type { UserRow } from '../../shared/stored/answers.ts';

const tokenQuery = /[?&](token=[^&]*)/.exec(location.search)?.[1] ?? '';

/** A path with this page's token, which stays in its address so that a reload still has it. */
export const withToken = (path: string): string => `${path}${path.includes('?') ? '&' : '?'}${tokenQuery}`;

/** Asks the API that served this page. A refusal is thrown with the API's own sentence, and its status as the cause. */
export async function request(path: string, method = 'GET', body?: object): Promise<Response> {
  const response = await fetch(withToken(path), { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error('The server does not answer: is "whereabouts serve" still running?');
  });
  if (response.ok) return response;
  // Node refuses an overlong address before the API sees it.
  const { error } = response.status === 431 ? { error: 'That is too long to look up.' } : await response.json();
  throw new Error(error, { cause: response.status });
}

export const ask = async <Answer>(...question: Parameters<typeof request>): Promise<Answer> =>
  (await request(...question)).json();

export async function findUsers(ids: readonly string[], layer: string, explain = false): Promise<UserRow[]> {
  return (await ask<{ users: UserRow[] }>('users', 'POST', { ids, layer, explain })).users;
}
