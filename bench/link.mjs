// A browser of our own behind a slow link, as a provider's is.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export async function remoteBrowser(browser, folder, roundTripMs) {
  const child = spawn(browser, ['--headless', '--no-sandbox', '--disable-background-networking', '--disable-component-update', '--no-proxy-server',
    '--remote-debugging-port=0', `--user-data-dir=${folder}`, 'about:blank'], { stdio: 'ignore', detached: true });
  const portFile = join(folder, 'DevToolsActivePort');
  while (!existsSync(portFile) || !readFileSync(portFile, 'utf8').includes('\n')) await sleep(50);
  const port = parseInt(readFileSync(portFile, 'utf8'));

  // A message that is sent after an answer to an earlier one has come is one round trip deeper than that one.
  let answered = 0, arrived = 0;
  function delay(from, to, onSent, onArrival) {
    from.setNoDelay().on('error', () => {}).on('close', () => to.destroy()).on('data', (data) => {
      const depth = onSent();
      setTimeout(() => { onArrival(depth); to.write(data); }, roundTripMs / 2);
    });
  }
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    delay(near, far, () => answered + 1, (depth) => { arrived = Math.max(arrived, depth); });
    delay(far, near, () => arrived, (depth) => { answered = Math.max(answered, depth); });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    roundTrips: () => answered,
    async stop() {
      server.close();
      process.kill(-child.pid, 'SIGKILL');
      await once(child, 'exit');
    },
  };
}
