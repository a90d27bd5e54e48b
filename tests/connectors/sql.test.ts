import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { agent, callsOnce } from '../support/agent';
import { makeCertificate } from '../support/certificate';
import { describeOnPostgresql, describeOnSqlite } from '../support/database';
import { flow, line, node, withModel } from '../support/flows';
import { startMysql } from '../support/mysql';
import { describeWithProgram } from '../support/programs';
import { failing, useConnectors } from './suite';

const HOSTILE = `O'Brien\\'; DROP TABLE orders; -- ? $1 {{ 1 }}`;

/** `prepare` gives the login of an empty database. */
function behavesAsSql(engine, fresh, prepare) {
  const { suite, run } = useConnectors(fresh);
  const read = (query, input?, more?) => run('sql', { credential: 'DB', query, ...more }, input);
  const write = (query, input?, more?) => read(query, input, { operation: 'write', ...more });
  const rows = async (query, input?) => {
    const { output, error } = await read(query, input);
    expect(error ?? undefined).toBeUndefined();
    return output.rows;
  };
  let login;
  const save = (name, more) =>
    suite.api.ok('PUT', `/credentials/${name}`, { type: 'database', engine, tls: 'off', ...login, ...more });

  beforeAll(async () => {
    login = await prepare();
    await save('DB');
    await write('CREATE TABLE orders (id INT PRIMARY KEY, name VARCHAR(200), details JSON)');
    await write("INSERT INTO orders (id, name) VALUES (1, 'first'), (2, 'second'), (3, '0')");
  }, 120_000);

  it('binds values, in quotes or not, and stores them as they are', async () => {
    const input = { name: HOSTILE, details: [{ a: "'" }] };
    const stored = await write("INSERT INTO orders VALUES ({{ 10 }}, '{{ $json.name }}', {{ $json.details }})", input);
    expect(stored.output).toEqual({ rows: [], rowCount: 1 });
    expect(await rows('SELECT * FROM orders WHERE name = {{ $json.name }}', input)).toEqual([{ id: 10, ...input }]);
    expect(
      await rows("SELECT id FROM orders WHERE name LIKE '%{{ $json.part }}%' -- {{ 1 }} isn't one", { part: 'econ' }),
    ).toEqual([{ id: 2 }]);
    expect(await rows('SELECT id FROM orders WHERE name = {{ 0 }} LIMIT {{ 5 }}')).toEqual([{ id: 3 }]);
  });

  it('matches no row by reading a text as a number, or a boolean as one', async () => {
    expect(await rows('SELECT id FROM orders WHERE id < 3 AND name = {{ false }}')).toEqual([]);
    expect(await read('SELECT id FROM orders WHERE id = {{ "2abc" }}')).toMatchObject(failing('SQL_ERROR', /2abc/));
  });

  it('keeps the long numbers in JSON, and takes a value in a date or an interval', async () => {
    await write(`INSERT INTO orders VALUES (11, '', '{"id": 9007199254740993}'), (12, '', 'null')`);
    expect(await rows('SELECT details FROM orders WHERE id > 10 ORDER BY id')).toEqual([
      { details: { id: '9007199254740993' } },
      { details: null },
    ]);
    const days = engine === 'mysql' ? "'{{ 2 }}' DAY" : "'{{ 2 }} days'";
    const [{ due }] = await rows(`SELECT DATE '{{ $json.day }}' + INTERVAL ${days} AS due`, { day: '2030-02-27' });
    expect(due).toMatch(/^2030-03-01/);
  });

  it('stores every character, on a connection that was used before too', async () => {
    const name = 'Zoë żółw 😀';
    await write('INSERT INTO orders (id, name) VALUES (20, {{ $json.name }})', { name });
    expect(await rows("SELECT name, CHAR_LENGTH(name) AS n, 'ż' AS z FROM orders WHERE id = 20")).toEqual([
      { name, n: 10, z: 'ż' },
    ]);
  });

  it('takes a time in each spelling of ISO 8601 as that moment, and as it is for a text', async () => {
    await write(`CREATE TABLE events (at ${engine === 'mysql' ? 'DATETIME(3)' : 'TIMESTAMPTZ'}, said VARCHAR(40))`);
    const times = ['2030-01-05T10:00:00.000Z', '2030-01-05T10:00Z', '2030-01-05T05:00-05:00'];
    for (const time of times) await write('INSERT INTO events VALUES ({{ $json.time }}, {{ $json.time }})', { time });
    for (const time of ['2030-01-05T10:00:00+00:00', times[0]]) {
      const found = await rows('SELECT said FROM events WHERE at = {{ $json.time }}', { time });
      expect(found.map(({ said }) => said)).toEqual(times);
    }
  });

  it('takes a list after IN, an empty one too', async () => {
    const ids = async (test, list) =>
      (await rows(`SELECT id FROM orders WHERE id < 4 AND id ${test} ({{ $json.list }}) ORDER BY id`, { list })).map(
        ({ id }) => id,
      );
    expect([
      await ids('IN', [1, 3]),
      await ids('not in', [1, 3]),
      await ids('IN', []),
      await ids('NOT IN', []),
    ]).toEqual([[1, 3], [2], [], [1, 2, 3]]);
  });

  it('gives exact numbers, dates as they are stored, and every column of one name', async () => {
    const time = engine === 'mysql' ? 'DATETIME' : 'TIMESTAMP';
    const query = `SELECT 9007199254740993 AS big, COUNT(*) AS n, CAST(12.50 AS DECIMAL(10,2)) AS price, 0.12345678901234567891 AS fine,
      CAST('2030-03-31' AS DATE) AS d, CAST('2030-03-31 02:30:00' AS ${time}) AS t, 1 AS a, 2 AS a, NULL AS none FROM orders WHERE id = 1`;
    expect(await rows(query)).toEqual([
      {
        big: '9007199254740993',
        n: 1,
        price: 12.5,
        fine: '0.12345678901234567891',
        d: '2030-03-31',
        t: '2030-03-31T02:30:00',
        a: 1,
        a_2: 2,
        none: null,
      },
    ]);
  });

  it('lets a read change nothing, and a step run only one statement', async () => {
    expect(await read('DELETE FROM orders')).toMatchObject(failing('SQL_ERROR', /Change data/));
    expect(await read('DROP TABLE orders')).toMatchObject(failing('SQL_ERROR', /Change data/));
    expect(await read('COMMIT; DELETE FROM orders')).toMatchObject(failing('SQL_ERROR'));
    expect(await rows('SELECT id FROM orders WHERE id = 1')).toHaveLength(1);
    expect((await write('UPDATE orders SET name = name WHERE id = 1')).output.rowCount).toBe(1);
  });

  it('refuses a statement that is a template, and a value in a name', async () => {
    const { id } = await suite.api.ok(
      'POST',
      '/workflows',
      line([node('it', 'sql', { credential: 'DB', query: '{{ $json.sql }}' })]),
    );
    expect((await suite.api.request('POST', `/workflows/${id}/publish`)).status).toBe(422);
    const name = engine === 'mysql' ? '`{{ "orders" }}`' : '"{{ "orders" }}"';
    expect(await read(`SELECT * FROM ${name}`)).toMatchObject(failing('INVALID_PARAMETER', /quoted name/));
  });

  it('fails on a result past the limit, and on a statement out of time', async () => {
    const many = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 320) SELECT`;
    expect(await read(`${many} a.i FROM n a, n b`)).toMatchObject(failing('RESULT_TOO_LARGE', /100000 rows/));
    expect(await read(`${many} REPEAT('x', 1000000) FROM n`)).toMatchObject(failing('RESULT_TOO_LARGE', /larger than/));
    const slow = await read(`SELECT ${engine === 'mysql' ? 'SLEEP' : 'pg_sleep'}(20)`, {}, { timeoutSeconds: 0.05 });
    expect(slow.error.message).toMatch(/timeout|no answer within/);
  });

  it('does not repeat a write whose commit got no answer', async () => {
    const relay = createServer((client) => {
      const server = connect(login.port, login.host);
      let committing = false;
      client.on('data', (bytes) => {
        committing ||= bytes.includes('COMMIT');
        server.write(bytes);
      });
      server.on('data', (bytes) => (committing ? server.end() && client.destroy() : client.write(bytes)));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void relay.close());
    await once(relay, 'listening');
    await save('CUT', { port: relay.address().port });
    const config = {
      credential: 'CUT',
      operation: 'write',
      query: "UPDATE orders SET name = CONCAT(name, '!') WHERE id = 1",
    };
    expect(await run('sql', config, {}, { onError: { retries: 3 } })).toMatchObject(failing('OUTCOME_UNKNOWN'));
    expect(await rows('SELECT name FROM orders WHERE id = 1')).toEqual([{ name: 'first!' }]);
  });

  it('runs a hundred statements side by side', async () => {
    const each = node('each', 'for-each', { items: '{{ $json.items }}', concurrency: 100 });
    const select = node('one', 'sql', { credential: 'DB', query: 'SELECT 1 + {{ $json }} AS n' }, { parent: 'each' });
    const items = [...Array(100).keys()];
    const { output } = await suite.api.runOnce(flow([each, select], 'begin>each'), { items });
    expect(output.items.map(({ rows }) => rows[0].n)).toEqual(items.map((n) => n + 1));
  });

  it('serves an agent, which needs no approval to read', async () => {
    const model = await callsOnce(['order', { id: 2 }]);
    const config = { credential: 'DB', query: 'SELECT name FROM orders WHERE id = {{ $json.id }}' };
    const tools = [{ type: 'node', name: 'order', nodeType: 'sql', config }];
    const { output } = await suite.api.runOnce(withModel(agent({ tools }), model.config));
    expect(output.reply).toBe('GOT:[{"name":"second"}]');
  });

  it('reaches no private address that the operator has not allowed', async () => {
    await save('PRIVATE', { host: '127.0.0.2' });
    expect(await read('SELECT 1', {}, { credential: 'PRIVATE' })).toMatchObject(
      failing('HOST_NOT_ALLOWED', /MILLRACE_ALLOW_HOSTS/),
    );
  });

  return { suite, read, save };
}

describeOnPostgresql('the SQL node', (fresh) => {
  const { read, save } = behavesAsSql('postgresql', fresh, async () => {
    const { hostname, port, pathname, username, password } = new URL((await fresh()).DATABASE_URL);
    return { host: hostname, port: Number(port), database: pathname.slice(1), user: username, password };
  });

  it('gives arrays, zoned times and bytes as JSON', async () => {
    const query = `SELECT {{ $json.ids }}::bigint[] AS ids, '\\x6869'::bytea AS bytes, 'NaN'::float AS nan, now() AS at`;
    const [row] = (await read(query, { ids: [1, null] })).output.rows;
    expect(row).toEqual({
      ids: [1, null],
      bytes: 'aGk=',
      nan: 'NaN',
      at: expect.stringMatching(/T.*(Z|[+-]\d\d:\d\d)$/),
    });
  });

  it('leaves no setting behind for the next statement', async () => {
    await read("SELECT set_config('search_path', 'nowhere', false)");
    expect((await read('SELECT id FROM orders WHERE id = 1')).status).toBe('succeeded');
  });

  it("sends no start-up options, neither the operator's nor any that a pooler would refuse", async () => {
    const said = [];
    const pooler = createServer((client) => client.once('data', (bytes) => said.push(String(bytes)) && client.end()));
    await once(pooler.listen(0, '127.0.0.1'), 'listening');
    await save('POOLED', { port: pooler.address().port });
    vi.stubEnv('PGOPTIONS', '-c work_mem=9MB');
    onTestFinished(() => {
      vi.unstubAllEnvs();
      pooler.close();
    });
    await read('SELECT 1', {}, { credential: 'POOLED' });
    expect(said).toEqual([expect.not.stringContaining('options')]);
  });

  it('never falls back from TLS', async () => {
    await save('TLS', { tls: 'verify' });
    expect(await read('SELECT 1', {}, { credential: 'TLS' })).toMatchObject(failing('CONNECTION_FAILED'));
  });
});

describeWithProgram('mysql', 'the SQL node on MySQL', (program) =>
  describeOnSqlite('a server', (fresh) => {
    let [server, certificate] = [];
    afterAll(async () => {
      await server?.stop();
      certificate?.remove();
    });
    const { suite, read, save } = behavesAsSql('mysql', fresh, async () => {
      certificate = makeCertificate('IP:127.0.0.1');
      server = await startMysql(program, certificate);
      return server.login;
    });

    it('checks the certificate unless told not to, and says when the password is wrong', async () => {
      const through = async (name, more) => {
        await save(name, more);
        return read("SHOW SESSION STATUS LIKE 'Ssl_cipher'", {}, { credential: name });
      };
      expect((await through('ANY', { tls: 'require' })).output.rows[0].Value).toMatch(/\w/);
      expect((await through('KNOWN', { tls: 'verify', ca: certificate.pem })).error).toBeNull();
      expect(await through('CHECKED', { tls: 'verify' })).toMatchObject(failing('CONNECTION_FAILED', /certificate/));
      expect(await through('WRONG', { password: 'not-the-password' })).toMatchObject(
        failing('SQL_ERROR', /Access denied/),
      );
      const verdicts = ['ANY', 'CHECKED', 'WRONG'].map((name) => suite.api.ok('POST', `/credentials/${name}/test`));
      expect((await Promise.all(verdicts)).map(({ passed }) => passed)).toEqual([true, false, false]);
    });
  }),
);
