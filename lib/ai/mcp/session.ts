import { setTimeout as sleep } from 'node:timers/promises';
import { Client, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import { version } from '@/package.json';
import type { Attempt } from './attempt';
import { explain, toolError } from './failure';
import { HttpTransport } from './http-transport';
import { readResult } from './result';
import type { Target } from './target';
import { fetchTools } from './tool-list';
import type { McpResult, McpTool } from './types';

const TOOLS_FRESH_MS = 30_000;
/** A process that ignores the question about its version for this long is taken for an old server. */
const PROBE_MS = 10_000;
const GOODBYE_MS = 2000;
/** Callers keep their own time. */
const PATIENT = { timeout: LIMITS.outboundSeconds * 1000 };

function transportTo(target: Target, outbound: Outbound) {
  if ('url' in target) return new HttpTransport(target, outbound);
  const { command, args, env, secretEnv } = target;
  // Of this process's environment, the SDK passes on only HOME, LOGNAME, PATH, SHELL, TERM and USER.
  return new StdioClientTransport({
    command,
    args,
    env: { ...env, ...secretEnv },
    stderr: 'ignore',
    maxBufferSize: LIMITS.responseBytes,
  });
}

/** One connection to one server, for any number of calls at once. */
export class Session {
  /** It should be given no more work. */
  spent = false;
  private readonly client: Client;
  private readonly transport: HttpTransport | StdioClientTransport;
  private readonly connected: Promise<void>;
  private readonly secrets = new Secrets();
  private established = false;
  private tools: { list: Promise<Tool[]>; until: number } | undefined;
  private pinging: Promise<unknown> | undefined;

  constructor(
    private readonly target: Target,
    outbound: Outbound,
  ) {
    if ('secretEnv' in target) this.secrets.hide(...Object.values(target.secretEnv));
    this.transport = transportTo(target, outbound);
    this.client = new Client(
      { name: 'Millrace', version },
      {
        versionNegotiation: { mode: 'auto', probe: 'url' in target ? {} : { timeoutMs: PROBE_MS } },
        // The SDK would answer a request for more input by sending the call again.
        inputRequired: { autoFulfill: false },
      },
    );
    this.client.onclose = () => {
      this.spent = true;
    };
    this.connected = this.client.connect(this.transport, PATIENT);
    this.connected.then(
      () => {
        this.established = true;
      },
      () => {
        this.spent = true;
      },
    );
  }

  listTools(attempt: Attempt): Promise<McpTool[]> {
    return this.during(attempt, async () => {
      const tools = await attempt.wait(this.currentTools());
      return this.secrets.mask(
        tools.map(({ name, description = '', inputSchema, annotations }) => ({
          name,
          description,
          inputSchema,
          readOnly: annotations?.readOnlyHint === true,
        })),
      );
    });
  }

  callTool(name: string, args: JsonObject, attempt: Attempt): Promise<McpResult> {
    return this.during(attempt, async () => {
      const inputSchema = await attempt.wait(this.prepare(name));
      attempt.signal.throwIfAborted();
      const objection = attempt.options.veto?.();
      if (objection) throw objection;
      attempt.sent = true;
      // Given a definition, the SDK never sends a call again. It has no output schema, whose patterns are a stranger's.
      const options = { ...PATIENT, signal: attempt.signal, toolDefinition: { name, inputSchema } };
      const answer = await this.client.callTool({ name, arguments: args }, options);
      const result = readResult(answer, this.secrets);
      if (answer.isError) throw toolError(attempt.options.mask(result.text));
      return result;
    });
  }

  async close(): Promise<void> {
    if (this.transport instanceof HttpTransport) {
      // A server that misses the goodbye ends the session in its own time.
      const goodbye = this.transport.terminateSession().catch(() => {});
      await Promise.race([goodbye, sleep(GOODBYE_MS, undefined, { ref: false })]);
    }
    await this.transport.close();
    await this.connected.catch(() => {});
  }

  private get inSession(): boolean {
    return this.established && this.transport instanceof HttpTransport && this.transport.sessionId !== undefined;
  }

  /** Gives the schema by which a new server wants some arguments repeated as headers. */
  private async prepare(name: string): Promise<Tool['inputSchema']> {
    if (this.client.getProtocolEra() === 'modern') {
      const tools = await this.currentTools();
      return tools.find((tool) => tool.name === name)?.inputSchema ?? { type: 'object' };
    }
    // A call cannot be sent again, so a ping finds out first whether the session or process is still there.
    if (this.inSession || 'command' in this.target) await this.ping();
    return { type: 'object' };
  }

  private ping(): Promise<unknown> {
    this.pinging ??= this.client
      .ping(PATIENT)
      .catch((error) => {
        // A server that refuses a ping is alive.
        if (!(error instanceof ProtocolError)) throw error;
      })
      .finally(() => {
        this.pinging = undefined;
      });
    return this.pinging;
  }

  private currentTools(): Promise<Tool[]> {
    if (!this.tools || this.tools.until < Date.now()) {
      const list = fetchTools(this.client, this.target.name, PATIENT);
      this.tools = { list, until: Date.now() + TOOLS_FRESH_MS };
      list.catch(() => {
        this.tools = undefined;
      });
    }
    return this.tools.list;
  }

  private async during<Value>(attempt: Attempt, work: () => Promise<Value>): Promise<Value> {
    try {
      await attempt.wait(this.connected);
      return await work();
    } catch (thrown) {
      const { sent, signal, options } = attempt;
      if (options.signal.aborted) throw options.signal.reason;
      const mask = (text: string) => options.mask(this.secrets.maskText(text));
      const { name } = this.target;
      const error = explain(signal.aborted ? signal.reason : thrown, { name, sent, inSession: this.inSession, mask });
      // The refusal may come of a tool that has changed.
      if (thrown instanceof ProtocolError) this.tools = undefined;
      if (!sent || error.code === 'MCP_SESSION_EXPIRED') this.spent = true;
      throw error;
    }
  }
}
