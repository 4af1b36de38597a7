// Just enough of a client to time a server: over MCP on stdio, or by a command for each call.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export const start = (server, cwd) => (server.stopArgs ? commandClient(server, cwd) : mcpClient(server, cwd));

/** Its sockets are in cwd, so it meets no server but its own. */
function commandClient({ command, env, stopArgs }, cwd) {
  const options = { cwd, env: { ...process.env, ...env, XDG_RUNTIME_DIR: cwd, AGENT_BROWSER_SOCKET_DIR: cwd }, maxBuffer: 1 << 26 };
  async function run(...args) {
    const { stdout } = await promisify(execFile)(command, args, options);
    return { text: stdout, hasImage: stdout.includes('.png') };
  }
  return { run, call: (name, toolArguments = {}) => run('call', name, JSON.stringify(toolArguments)), memory: () => undefined, stop: () => run(...stopArgs) };
}

async function mcpClient({ command, args, env }, cwd) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const pending = new Map();
  const write = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if (!message.method) pending.get(message.id)(message);
    else if (message.id !== undefined) write({ id: message.id, error: { code: -32601, message: 'not offered' } });
  });
  const ask = (method, params) => Promise.race([
    new Promise((resolve) => { const id = pending.size + 1; pending.set(id, resolve); write({ id, method, params }); }),
    exited.then(() => { throw new Error(`${command} exited`); }),
  ]);
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } });
  write({ method: 'notifications/initialized' });

  return {
    async call(name, toolArguments = {}) {
      const { result, error } = await ask('tools/call', { name, arguments: toolArguments });
      const text = result?.content.map((block) => block.text ?? '').join('\n');
      if (error || result.isError) throw new Error(`${name}: ${error?.message ?? text}`);
      return { text, hasImage: result.content.some((block) => block.type === 'image') };
    },
    /** Resident memory of the server's own process, without its browser, in MiB. */
    memory: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${child.pid}`])) / 1024,
    async stop() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill(), 5000);
      await exited;
      clearTimeout(timer);
    },
  };
}
