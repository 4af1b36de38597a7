// How each server is started, and how it is asked for the same things.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';

const bin = (name) => join(import.meta.dirname, 'node_modules', '.bin', name);
const asRoot = process.getuid?.() === 0;
const lineOf = (text, name) => text.split('\n').find((line) => line.includes(`"${name}"`));

// The native program itself, without the Node.js script that npm puts in front of it. Its install script, which is not run, would set its mode.
const agentBrowser = join(import.meta.dirname, 'node_modules', 'agent-browser', 'bin', `agent-browser-${process.platform}-${process.arch}`);
chmodSync(agentBrowser, 0o755);

const seawallTools = {
  open: (c, url) => c.call('browser_navigate', { url }),
  load: (c, url) => c.call('browser_navigate', { url, snapshot: false }),
  // With its text, as the peers' snapshots have it, and in one piece.
  snapshot: (c) => c.call('browser_accessibility_snapshot', { include_text: true, max_bytes: 8388608 }),
  ref: (text, name) => JSON.parse(text).tree.find((node) => node.name === name).ref,
  click: (c, ref) => c.call('browser_click', { ref }),
  type: (c, ref, text) => c.call('browser_type', { ref, text }),
  screenshot: (c) => c.call('browser_screenshot_full'),
};

export const servers = (seawall, browser) => ({
  seawall: { ...seawallTools, command: seawall, args: ['mcp', '--headless', '--viewport', '1280x720', '--browser', browser] },
  'seawall call': { ...seawallTools, command: seawall, env: { SEAWALL_HEADLESS: 'true', SEAWALL_BROWSER: browser }, stopArgs: ['call', '--stop'] },
  'agent-browser': {
    command: agentBrowser,
    env: { AGENT_BROWSER_EXECUTABLE_PATH: browser, AGENT_BROWSER_ARGS: ['--disable-component-update', '--disable-quic', ...asRoot ? ['--no-sandbox'] : []].join() },
    stopArgs: ['close'],
    async open(c, url) { await this.load(c, url); return this.snapshot(c); },
    load: (c, url) => c.run('open', url),
    snapshot: (c) => c.run('snapshot'),
    ref: (text, name) => `@${text.split('\n').find((line) => line.includes(`"${name}`) && line.includes('ref=')).match(/ref=(\w+)/)[1]}`,
    click: (c, ref) => c.run('click', ref),
    type: (c, ref, text) => c.run('fill', ref, text),
    screenshot: (c) => c.run('screenshot', 'screenshot.png'),
  },
  'Playwright MCP': {
    command: bin('playwright-mcp'),
    args: ['--headless', '--isolated', '--viewport-size', '1280x720', '--executable-path', browser,
      '--snapshot-mode', 'none', '--timeout-settle', '0', ...asRoot ? ['--no-sandbox'] : []],
    async open(c, url) { await this.load(c, url); return this.snapshot(c); },
    load: (c, url) => c.call('browser_navigate', { url }),
    snapshot: (c) => c.call('browser_snapshot'),
    ref: (text, name) => lineOf(text, name).match(/\[ref=(\w+)\]/)[1],
    click: (c, target) => c.call('browser_click', { target }),
    type: (c, target, text) => c.call('browser_type', { target, text }),
    screenshot: (c) => c.call('browser_take_screenshot', { type: 'png' }),
  },
  'Chrome DevTools MCP': {
    command: bin('chrome-devtools-mcp'),
    args: ['--headless', '--isolated', '--viewport', '1280x720', '--executablePath', browser, '--no-usageStatistics', '--no-performanceCrux',
      '--no-pageIdRouting', '--chromeArg=--disable-component-update', '--chromeArg=--disable-quic', ...asRoot ? ['--chromeArg=--no-sandbox'] : []],
    env: { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    async open(c, url) { await this.load(c, url); return this.snapshot(c); },
    load: (c, url) => c.call('navigate_page', { type: 'url', url }),
    snapshot: (c) => c.call('take_snapshot'),
    ref: (text, name) => text.split('\n').find((line) => line.includes(`"${name}"`) && !line.includes('StaticText')).match(/uid=(\w+)/)[1],
    click: (c, uid) => c.call('click', { uid }),
    type: (c, uid, value) => c.call('fill', { uid, value }),
    screenshot: (c) => c.call('take_screenshot', { format: 'png' }),
  },
});
