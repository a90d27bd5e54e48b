import { useState } from 'react';
import { chatEntry, isToolForPrograms } from '@/lib/graph/callable';
import { compile } from '@/lib/graph/compile';
import { toolNameOf } from '@/lib/nodes/ai/ai-agent/tool-names';
import { catalogue } from '@/lib/nodes/catalogue';
import type { ProgramPanelProps } from '../publish/panel';
import { curlCommand } from '../studio/call-example';
import { Snippet } from '../ui/copy';
import { Link } from '../ui/link';
import { Notice } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';

function Snippets({ snippets }: { snippets: Record<string, string> }) {
  const names = Object.keys(snippets);
  const [shown, show] = useState(names[0]);
  return (
    <Tabs value={shown} onValueChange={show} className="grid grid-cols-1 gap-3">
      <TabList aria-label="Client">
        {names.map((name) => (
          <Tab key={name} value={name}>
            {name}
          </Tab>
        ))}
      </TabList>
      {Object.entries(snippets).map(([name, text]) => (
        <TabPanel key={name} value={name}>
          <Snippet text={text} label={`Copy the ${name} snippet`} />
        </TabPanel>
      ))}
    </Tabs>
  );
}

const KEY = (
  <Link href="/keys" className="link">
    API key
  </Link>
);

function chatSnippets(base: string, model: string) {
  const messages = [{ role: 'user', content: 'Hello' }];
  return {
    Python: `import os
from openai import OpenAI

client = OpenAI(base_url="${base}", api_key=os.environ["MILLRACE_KEY"])
answer = client.chat.completions.create(
    model="${model}",
    messages=[{"role": "user", "content": "Hello"}],
)
print(answer.choices[0].message.content)`,
    JavaScript: `import OpenAI from 'openai';

const client = new OpenAI({ baseURL: '${base}', apiKey: process.env.MILLRACE_KEY });
const stream = await client.chat.completions.create({
  model: '${model}',
  messages: [{ role: 'user', content: 'Hello' }],
  stream: true,
});
for await (const chunk of stream) process.stdout.write(chunk.choices[0]?.delta.content ?? '');`,
    curl: curlCommand('POST', `${base}/chat/completions`, { model, messages }),
  };
}

export function OpenAiPanel({ workflowId, file }: ProgramPanelProps) {
  if (!chatEntry(compile(file, catalogue))) {
    return (
      <Notice tone="warning">
        A chat gives only <code>message</code>, <code>messages</code> and <code>sessionId</code>. To use this workflow
        as a model, add a Web Chat trigger, or a Start that requires no other variable.
      </Notice>
    );
  }
  const base = `${location.origin}/v1`;
  return (
    <div className="grid grid-cols-1 gap-3">
      <p className="text-muted">
        Any client of OpenAI’s chat API can use this workflow as a model, with the base URL{' '}
        <code className="wrap-anywhere">{base}</code> and an {KEY} that has the scope “run”.
      </p>
      <Snippets snippets={chatSnippets(base, workflowId)} />
      <p className="text-muted">
        An agent takes the earlier messages as its history. To use its own memory, name a session in the header{' '}
        <code>X-Session-Id</code>.
      </p>
    </div>
  );
}

export function McpPanel({ file }: ProgramPanelProps) {
  if (!isToolForPrograms({ ...compile(file, catalogue), file })) {
    return (
      <Notice tone="warning">
        This workflow is no MCP tool. It needs a Start or Web Chat trigger, and must not be switched off as a tool in
        its settings.
      </Notice>
    );
  }
  const url = `${location.origin}/mcp`;
  const server = { type: 'http', url, headers: { Authorization: 'Bearer YOUR_KEY' } };
  const snippets = {
    'Settings file': JSON.stringify({ mcpServers: { millrace: server } }, null, 2),
    'Claude Code': `claude mcp add --transport http millrace ${url} \\\n  --header "Authorization: Bearer $MILLRACE_KEY"`,
  };
  return (
    <div className="grid grid-cols-1 gap-3">
      <p className="text-muted">
        With an {KEY} that has the scope “run”, an MCP client sees this workflow as the tool{' '}
        <code>{toolNameOf(file.name)}</code>, or with a number after that if the name is taken. Its Start variables are
        the arguments.
      </p>
      <Snippets snippets={snippets} />
      {!file.description && (
        <Notice tone="warning">Give the workflow a description. A model chooses its tools by that.</Notice>
      )}
      <p className="text-muted">A key with more scopes also gets tools to read, edit, test and publish workflows.</p>
    </div>
  );
}
