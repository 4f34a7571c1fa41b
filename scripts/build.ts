// The whole build. The gazetteer takes as long as all the rest, so they are made side by side.

import { spawn } from 'node:child_process';
import { once } from 'node:events';

async function inTurn(...parts: string[]): Promise<void> {
  for (const part of parts) {
    const [code] = await once(spawn(`npm run --silent build:${part}`, { shell: true, stdio: 'inherit' }), 'exit');
    if (code !== 0) throw new Error(`npm run build:${part} failed.`);
  }
}

await Promise.all([inTurn('places'), inTurn('kernels', 'code', 'korean')]);
await inTurn('web');
