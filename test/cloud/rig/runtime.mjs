// Stands in for Lambda's Node.js runtime: loads a handler once, and calls it for one event at a time.
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const [file, name] = process.argv[2].split('.');
const loading = import(pathToFileURL(`${file}.js`).href);
const context = { memoryLimitInMB: process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE };

/** On Linux, `maxRSS` begins at that of the parent process. */
function peakKb() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
}

process.on('disconnect', () => process.exit());
process.on('message', async (event) => {
  const handler = (await loading)[name];
  // This starts the peak afresh, so that it is this call's own.
  if (process.platform === 'linux') writeFileSync('/proc/self/clear_refs', '5');
  const [startedMs, cpuBefore] = [performance.now(), process.cpuUsage()];
  const outcome = await Promise.resolve(handler(JSON.parse(event), context)).then(
    (result) => ({ result: JSON.stringify(result ?? null) }),
    (error) => ({ error: { errorType: error.name, errorMessage: error.message, trace: error.stack?.split('\n') } }),
  );
  const { user, system } = process.cpuUsage(cpuBefore);
  const seconds = (performance.now() - startedMs) / 1000;
  process.send({
    ...outcome,
    seconds,
    cpuSeconds: (user + system) / 1e6,
    peakMb: peakKb() / 1024,
  });
});
