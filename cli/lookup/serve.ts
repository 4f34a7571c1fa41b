import { printLine } from '../stdout.ts';
import { startServer } from './server.ts';

export async function serve(folder: string, port: number): Promise<void> {
  const onNotice = (notice: string): void => console.error(`whereabouts: ${notice}`);
  const { origin, token, close } = await startServer(folder, { port, token: process.env.WHEREABOUTS_TOKEN, onNotice });
  // An erasure that was just acknowledged reaches the files first. The same signal again stops at once.
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => close().finally(() => process.kill(process.pid, signal)));
  printLine(`${origin}/?token=${encodeURIComponent(token)}`);
  console.error(`Open that address to explore ${folder}. The API is described at /openapi.json. Ctrl-C stops it.`);
}
