// The pages that every server is timed on.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const form = `<h1>Create account</h1><form><p><label>Email <input name="email"></label>
<p><label>Password <input name="password" type="password" value="quiet walnut bicycle"></label>
<p><label>Nickname <input oninput="requestAnimationFrame(() => greeting.textContent = 'Hello, ' + this.value)"></label> <span id="greeting"></span>
<p><label>Plan <select><option>Free<option>Pro</select></label> <label><input type="checkbox"> Send me news</label>`;
const counter = `<p><button type="button" onclick="clicks.textContent = 'Clicks: ' + ++this.value">Count</button> <span id="clicks"></span>`;
const rows = (count, row) => Array.from({ length: count }, (_, i) => `<tr>${row(i)}`).join('');
const pages = {
  '/': () => `${form}${counter}</form>`,
  '/orders': (count) => `<h1>Orders</h1>${counter}<table><tr><th>Order<th>Customer<th>Total<th>Status<th>Action${rows(count, (i) =>
    `<td><a href="/order/${i}">Order ${i}</a><td>Customer ${i % 97}<td>${(i * 7) % 500}.00<td>Shipped<td><button>Edit</button>`)}</table>`,
  // It changes all the time, though not visibly, so no server can answer from an earlier read.
  '/changing-orders': (count) => `${pages['/orders'](count)}<script>setInterval(() => document.body.dataset.tick = Date.now(), 10)</script>`,
  '/keys': (count) => `<label>Note <textarea></textarea></label>${counter}<table><tr><th>Name<th>API key${rows(count, (i) =>
    `<td>Key ${i}<td>${randomBytes(16).toString('hex')}`)}</table>`,
};

export async function startSite() {
  const site = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' });
    response.end(`<!doctype html><html lang="en"><title>Shop</title><link rel="icon" href="data:,">${pages[pathname]?.(Number(searchParams.get('rows')))}`);
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  return { home: `http://127.0.0.1:${site.address().port}/`, stop: () => site.close() };
}
