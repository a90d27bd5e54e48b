import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { saying } from '../api/samples';
import { refusal } from '../api/suite';
import { oldServer, using } from '../mcp/servers';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { get, line } from '../support/flows';
import { addMember } from '../support/people';
import { errorOf, latch, outputOf, service } from '../support/scenario';
import { until } from '../support/until';
import { PROOF, withOperator } from './operator';

describeOnSqlite("a workspace's grants", (fresh) => {
  it('open a private host to it alone, even while its connection is open, and end when they are taken away', async () => {
    const { app, api, grant } = await withOperator(fresh);
    const [other, intranet, neighbour] = [await app.workspace(), await service(), await service()];
    const reading = (server) => line([get('read', { url: `http://localhost:${server.port}/` })]);
    await grant(api, { hosts: [`localhost:${intranet.port}`] });

    outputOf(await api.runOnce(reading(intranet)));
    expect(errorOf(await other.runOnce(reading(intranet))).code).toBe('HOST_NOT_ALLOWED');
    expect(errorOf(await api.runOnce(reading(neighbour))).code).toBe('HOST_NOT_ALLOWED');
    const addressFor = ({ id }) => app.server.services.workspace(id).outbound.addressOf('localhost', intranet.port);
    expect(await addressFor(api)).toBe('127.0.0.1');
    await expect(addressFor(other)).rejects.toMatchObject({ code: 'HOST_NOT_ALLOWED' });

    await grant(api, {});
    expect(errorOf(await api.runOnce(reading(intranet))).code).toBe('HOST_NOT_ALLOWED');
    expect([intranet.calls.length, neighbour.calls.length]).toEqual([1, 0]);
  });

  it('hold for MCP servers and commands, and no open session outlasts them', async () => {
    const { app, api, grant } = await withOperator(fresh);
    const [other, server] = [await app.workspace(), await oldServer()];
    const everything = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
    const command = { command: process.execPath, args: [everything, 'stdio'] };
    const flows = [using({ url: server.url, tool: 't' }), using({ ...command, operation: 'list' })];
    const codes = (client) => Promise.all(flows.map(async (flow) => (await client.runOnce(flow)).error?.code));

    for (const proof of [{}, { current: 'a guess' }])
      await expect(grant(api, { mcpCommands: [command], ...proof })).rejects.toThrow('WRONG_PASSWORD');
    await grant(api, { mcpCommands: [command], ...PROOF });
    await grant(api, { hosts: [`127.0.0.1:${server.port}`], mcpCommands: [command] });
    expect(await codes(api)).toEqual([undefined, undefined]);
    expect(await codes(other)).toEqual(['HOST_NOT_ALLOWED', 'COMMAND_NOT_ALLOWED']);
    await grant(api, {});
    expect(await codes(api)).toEqual(['HOST_NOT_ALLOWED', 'COMMAND_NOT_ALLOWED']);
    expect(server.received('tools/call')).toHaveLength(1);
  });
});

describeOnBothDatabases('the console', (fresh) => {
  it('finds workspaces by name or member, with their usage, and refuses bad grants', async () => {
    const { app, operator } = await withOperator(fresh);
    const client = await app.workspace('100% Tea');
    await addMember(client, 'owner', { email: 'buyer@tea.example' });
    await client.runOnce(saying('Hello'));
    const names = async (query) =>
      (await operator.ok('GET', `/console/workspaces?${query}`)).items.map(({ name }) => name);

    for (const search of ['%25', 'TEA', 'buyer@', client.id])
      expect(await names(`search=${search}`)).toEqual(['100% Tea']);
    const { next } = await operator.ok('GET', '/console/workspaces?limit=1');
    expect(await names(`before=${next}`)).toEqual(['Own', 'Tests']);
    const path = `/console/workspaces/${client.id}`;
    expect(await operator.ok('GET', path)).toMatchObject({
      owner: 'buyer@tea.example',
      members: 1,
      usage: { runs: 1 },
    });
    expect(await operator.request('PUT', `${path}/grants`, { hosts: ['http://wiki/'] })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'hosts[0]' }),
    );
    expect(await operator.request('PUT', '/console/workspaces/ws_none/grants', {})).toMatchObject({ status: 404 });

    const { checks } = await operator.ok('GET', '/console/health');
    const statuses = Object.fromEntries(checks.map(({ name, status }) => [name, status]));
    expect(statuses).toMatchObject({ Database: 'ok', Runs: 'ok', Files: 'ok', Mail: 'warning', Erasures: 'ok' });
  });

  it('suspends a workspace: no run starts or reaches out, nothing is lost, and each member dismisses the alert', async () => {
    const { api, operator, grant } = await withOperator(fresh);
    const held = latch();
    const server = await service(() => held.then(() => ({})));
    await grant(api, { hosts: ['127.0.0.1'] });
    const id = await api.publish(line([get('first', server), get('second', server)]));
    const run = await api.begin(id);
    await until(() => server.calls.length === 1, 'the first request');

    const path = `/console/workspaces/${api.id}/suspension`;
    await operator.ok('PUT', path, { reason: 'Unpaid.' });
    held.open();
    expect(errorOf(await api.settled(run))).toMatchObject({ code: 'WORKSPACE_SUSPENDED', node: 'second' });
    const suspended = refusal(403, 'WORKSPACE_SUSPENDED', { message: expect.not.stringContaining('Unpaid.') });
    expect(await api.request('POST', `/workflows/${id}/runs`, { input: {} })).toMatchObject(suspended);
    expect(await api.request('POST', '/workspace/erasure', { name: 'Tests' })).toMatchObject(suspended);

    const [viewer, owner] = [await addMember(api, 'viewer'), await addMember(api, 'owner')];
    expect(await owner.request('POST', '/workspaces', { name: 'Again', copyOf: api.id })).toMatchObject(suspended);
    const { items, suspension } = await viewer.ok('GET', '/alerts');
    expect(suspension).toBe('Unpaid.');
    const { id: alertId } = items.find(({ title }) => title.includes('suspended'));
    await operator.ok('POST', '/alerts/dismissals', { ids: [alertId] });
    await viewer.ok('POST', '/alerts/dismissals', { ids: [alertId] });
    const sees = async (reader) => (await reader.ok('GET', '/alerts')).items.some(({ id }) => id === alertId);
    expect([await sees(viewer), await sees(owner)]).toEqual([false, true]);

    await operator.ok('DELETE', path);
    await api.ok('POST', `/runs/${run.id}/resume`);
    outputOf(await api.settled(run));
    expect(server.calls).toHaveLength(2);
  });
});
