// Declines and then accepts an approval through the TypeScript SDK's client, and prints what happened.
// Usage: node approve.mjs SITE_URL SEAWALL ARGS...
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const [site, command, ...args] = process.argv.slice(2);
const answers = ['decline', 'accept'];
const client = new Client({ name: 'approve', version: '1.0.0' }, { capabilities: { elicitation: {} } });
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  console.log('asked:', params.message);
  return { action: answers.shift() };
});
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.callTool({ name: 'browser_navigate', arguments: { url: site } });
for (let i = 0; i < 2; i++) {
  const { content } = await client.callTool({ name: 'browser_act', arguments: { steps: [{ type: 'click', label: 'Pay' }] } });
  console.log(content[0].text);
}
await client.close();
