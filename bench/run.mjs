// Times seawall and its peers in turn, on the same pages and the same browser.
// Usage: node run.mjs SEAWALL BROWSER [ROUNDS] [ONLY,THESE,SERVERS]
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { start } from './client.mjs';
import { remoteBrowser } from './link.mjs';
import { servers } from './servers.mjs';
import { startSite } from './site.mjs';

const [seawall, browser, rounds = 5, only] = process.argv.slice(2);
const REPEATS = 15;
const all = servers(resolve(seawall), browser);
const { home, stop } = await startSite();

async function timed(work) {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

async function inScratch(work) {
  const scratch = mkdtempSync(join(tmpdir(), 'seawall-bench-'));
  await work(scratch);
  rmSync(scratch, { recursive: true, maxRetries: 10 });
}

/** One server's life. Every answer is checked, so that a quick wrong one does not count. */
async function round(server, scratch, note) {
  async function time(row, work) {
    const [ms, result] = await timed(work);
    note(row, ms);
    return result;
  }
  async function repeat(row, work, check = () => true) {
    for (let i = 0; i < REPEATS; i++) assert.ok(check(await time(row, () => work(i))), row);
  }
  const showsForm = ({ text }) => text.includes('Create account');

  let c;
  assert.ok(showsForm(await time('Cold start to first snapshot', async () => server.open(c = await start(server, scratch), home))));
  await repeat('Navigate and snapshot', (i) => server.open(c, `${home}?visit=${i}`), showsForm);
  await repeat('Snapshot, small form', () => server.snapshot(c), showsForm);
  const { text } = await server.snapshot(c);
  const [button, email, nickname] = ['Count', 'Email', 'Nickname'].map((name) => server.ref(text, name));
  await repeat('Click', () => server.click(c, button));
  await repeat('Type', (i) => server.type(c, email, `ada${i}@example.com`));
  await repeat('Type, on a page that reacts', (i) => server.type(c, nickname, `ada${i}`));
  await repeat('Viewport screenshot (seawall: one mask)', () => server.screenshot(c), ({ hasImage }) => hasImage);
  const after = (await server.snapshot(c)).text;
  for (const done of [`Clicks: ${REPEATS}`, `ada${REPEATS - 1}@example.com`, `Hello, ada${REPEATS - 1}`]) assert.ok(after.includes(done), done);
  note('Server memory, small form (MiB)', c.memory());
  for (const rows of [500, 500, 5000]) {
    await server.load(c, `${home}changing-orders?rows=${rows}`);
    const whole = await time(`Snapshot, ${rows.toLocaleString('en')} rows, whole and uncached`, () => server.snapshot(c));
    assert.ok(whole.text.includes(`Order ${rows - 1}`), 'the snapshot is not whole');
  }
  note('Server memory, 5,000 rows (MiB)', c.memory());
  await c.stop();
}

/** What a large page costs seawall after its first read. */
async function largePage(scratch, note) {
  const c = await start(all.seawall, scratch);
  const part = async (cursor) => JSON.parse((await c.call('browser_accessibility_snapshot', { cursor })).text);
  await all.seawall.load(c, `${home}changing-orders?rows=5000`);
  const [read] = await timed(part);
  await all.seawall.load(c, `${home}orders?rows=5000`);
  let last = await part();
  const { ref } = last.tree.find((node) => node.name === 'Count');
  const [rest] = await timed(async () => { while (last.next_cursor) last = await part(last.next_cursor); });
  assert.ok(JSON.stringify(last).includes('Order 4999'));
  const [click, { text }] = await timed(() => all.seawall.click(c, ref));
  assert.ok(text.includes('Clicks: 1'));
  note('First page of the snapshot, uncached', read);
  note('That page and all the others, by cursor', read + rest);
  note('A click', click);
  note('Server memory (MiB)', c.memory());
  await c.stop();
}

async function slowLink(scratch, note) {
  const remote = await remoteBrowser(browser, scratch, 50);
  const c = await start({ ...all.seawall, args: ['mcp', '--viewport', '1280x720', '--cdp-endpoint', remote.url] }, scratch);
  async function count(row, tool, toolArguments) {
    const before = remote.roundTrips();
    const [ms, { text }] = await timed(() => c.call(tool, toolArguments));
    note(row, ms, 0);
    note(row, remote.roundTrips() - before, 1);
    return text;
  }
  for (const keys of [1, 25]) {
    const { text } = await all.seawall.open(c, `${home}keys?rows=${keys}`);
    await count('Snapshot', 'browser_accessibility_snapshot');
    assert.ok((await count('Click', 'browser_click', { ref: all.seawall.ref(text, 'Count') })).includes('Clicks: 1'));
    assert.equal(JSON.parse(await count(`Screenshot, masks: ${keys}`, 'browser_screenshot_full')).masked, keys);
    for (const type of ['fill', 'keys']) {
      const result = await count(`${type}, characters: ${8 * keys}`, 'browser_act', { steps: [{ type, label: 'Note', text: 'the tide'.repeat(keys) }] });
      assert.ok(JSON.parse(result).steps[0].ok, result);
    }
  }
  await c.stop();
  await remote.stop();
}

const median = (values) => values?.toSorted((a, b) => a - b)[values.length >> 1];
const print = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** Runs some rounds, and prints the medians of what they note. */
async function table(title, columns, runRound, lastColumn) {
  const samples = new Map();
  for (let i = 0; i < rounds; i++) {
    await runRound((row, value, column = 0) => {
      if (!samples.has(row)) samples.set(row, columns.map(() => []));
      if (value !== undefined) samples.get(row)[column].push(value);
    });
  }
  console.log();
  print([title, ...columns]);
  print(['---', ...columns.map(() => '--:')]);
  for (const [row, values] of samples) {
    const medians = values.map(median);
    const cells = medians.map((value) => value?.toFixed(value < 20 && !Number.isInteger(value) ? 1 : 0) ?? '');
    print([row, ...lastColumn ? [...cells.slice(0, -1), lastColumn(medians)] : cells]);
  }
}

console.log(`Medians of ${rounds} rounds, in ms unless noted, on ${cpus().length} cores of ${cpus()[0].model.trim()}.`);
const chosen = Object.entries(all).filter(([name]) => !only || only.split(',').includes(name));
for (const fromShell of [false, true]) {
  const group = chosen.filter(([, server]) => Boolean(server.stopArgs) === fromShell);
  if (!group.length) continue;
  await table(fromShell ? 'From a shell' : 'Over MCP', [...group.map(([name]) => name), 'Best peer ÷ seawall'], async (note) => {
    for (const [column, [, server]] of group.entries()) await inScratch((scratch) => round(server, scratch, (row, value) => note(row, value, column)));
  }, ([ours, ...peers]) => (ours && peers[0] ? (Math.min(...peers.filter(Boolean)) / ours).toFixed(2) : ''));
}
if (!only || only.includes('large')) await table('5,000 rows', ['seawall'], (note) => inScratch((scratch) => largePage(scratch, note)));
if (!only || only.includes('link')) await table('Over a 50 ms link', ['ms', 'Round trips'], (note) => inScratch((scratch) => slowLink(scratch, note)));
stop();
