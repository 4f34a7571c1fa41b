import { printLine } from '../stdout.ts';
import { startServer } from './server.ts';

export async function serve(folder: string, port: number): Promise<void> {
  const { url } = await startServer(folder, port, ({ message }) => console.error(`whereabouts: ${message}`));
  printLine(url);
  console.error(`Open that address to explore ${folder}. The API is described at /openapi.json. Ctrl-C stops it.`);
}
