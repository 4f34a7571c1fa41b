import type { Command } from 'commander';
import * as z from 'zod';
import { addFlags, readFlags } from '../flags.ts';

const serveSchema = z.object({
  port: z.int().min(0).max(65535).default(8787).describe('the port on 127.0.0.1, or 0 for any free one'),
});

const EXAMPLES = `
Examples:
  whereabouts serve run
  curl 'http://127.0.0.1:8787/users/1234?token=TOKEN'
  curl -H 'Authorization: Bearer TOKEN' http://127.0.0.1:8787/locate -d '{"text": "hella cold by the bay", "friends": ["1234"]}'
  curl -H 'Authorization: Bearer TOKEN' -X DELETE http://127.0.0.1:8787/users/1234

It answers this machine only, and only with the token in the address that it prints.
WHEREABOUTS_TOKEN sets that token, which is otherwise new at each start. Every route is described at /openapi.json.`;

export function registerServe(program: Command): void {
  addFlags(program.command('serve'), serveSchema)
    .description('explore a finished run in the browser, and answer lookups over HTTP')
    .argument('<dir>', "the run's folder")
    .addHelpText('after', EXAMPLES)
    .action(async (folder, flags) => {
      const { port } = readFlags(serveSchema, flags);
      await (await import('../lookup/serve.ts')).serve(folder, port);
    });
}
