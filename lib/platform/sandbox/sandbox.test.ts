import { expect, it } from 'vitest';
import { sandbox } from '.';

const run = (code: string, options = {}) =>
  sandbox.run({
    workspaceId: 'a',
    code,
    input: {},
    timeoutSeconds: 20,
    signal: new AbortController().signal,
    onConsole() {},
    ...options,
  });

it('gives the input to the code, and back what it returns', async () => {
  const input = { text: 'é\u0000😀\ud800', list: [1, null] };
  expect(await run('return await Promise.resolve(args === $json && args)', { input })).toEqual(input);
  expect(await run('const args = 1; // nothing')).toBeNull();
});

it('reports what was thrown, with its line', async () => {
  await expect(run('const a = 1;\nthrow new Error("No stock")')).rejects.toThrow('Error: No stock (line 2)');
  await expect(run('\n\nargs.a.b')).rejects.toThrow(/^TypeError.*\(line 3\)$/);
  await expect(run('\nreturn 1 +* 2')).rejects.toThrow(/^SyntaxError.*\(line 2\)$/);
  await expect(run('throw { why: 1 }')).rejects.toThrow('{"why":1}');
  await expect(run('const a = {}; a.a = a; return a')).rejects.toThrow(/circular/);
  await expect(run('await new Promise(() => {})')).rejects.toThrow(/promise/);
});

it('has no way out, and keeps nothing from one call to the next', async () => {
  const names = ['fetch', 'process', 'require', 'setTimeout', 'std', 'os', 'WebAssembly', 'left'];
  await run('globalThis.left = Object.prototype.left = 1');
  expect(await run('return args.filter((name) => name in globalThis)', { input: names })).toEqual([]);
  await expect(run('await import("node:fs")')).rejects.toMatchObject({ code: 'CODE_ERROR' });
});

it.each([
  ['for (;;) {}', 'CODE_TIMEOUT', 0.2],
  ['for (;;) await 0', 'CODE_TIMEOUT', 0.2],
  ['/(a+)+$/.test("a".repeat(99) + "!")', 'CODE_TIMEOUT', 0.2],
  ['const all = []; for (;;) all.push(new Uint8Array(1e6))', 'CODE_OUT_OF_MEMORY', 20],
  ['let list; for (;;) list = { list }', 'CODE_OUT_OF_MEMORY', 20],
  ['return Array(34).fill("x".repeat(1e6))', /VALUE_TOO_LARGE|CODE_OUT_OF_MEMORY/, 20],
  ['const again = () => again() + 1; again()', 'CODE_ERROR', 20],
  ['JSON.parse("[".repeat(1e6))', 'CODE_ERROR', 20],
])('stops %s, and runs the calls behind it', async (code, expected, timeoutSeconds) => {
  const [error, next] = await Promise.all([run(code, { timeoutSeconds }).catch((thrown) => thrown), run('return 1')]);
  expect(error.code).toMatch(expected);
  expect(next).toBe(1);
});

it('keeps a bounded amount of console output, even from code that never ends', async () => {
  const lines: string[] = [];
  const onConsole = (line: string) => lines.push(line);
  await expect(run('for (;;) console.log("n", { n: 1 })', { onConsole, timeoutSeconds: 1 })).rejects.toThrow(/limit/);
  expect([lines[0], lines.at(-1)]).toEqual(['n {"n":1}', '… (the rest is left out)']);
  expect(lines.length).toBeLessThan(1000);
});

it("serves others while one workspace's functions spin, and frees their threads when they are cancelled", async () => {
  const controllers = Array.from({ length: 50 }, () => new AbortController());
  const spinning = controllers.map(({ signal }) => run('for (;;) {}', { signal, timeoutSeconds: 60 }).catch(String));
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(await run('return 1', { workspaceId: 'b' })).toBe(1);
  for (const controller of controllers) controller.abort('cancelled');
  expect(new Set(await Promise.all(spinning))).toEqual(new Set(['cancelled']));
  expect(await run('return 2')).toBe(2);
});

it('gives each of many calls its own result, with slow ones among them', async () => {
  const code = 'const end = Date.now() + (args % 100 ? 0 : 150); while (Date.now() < end); return args';
  const inputs = Array.from({ length: 500 }, (_, n) => n);
  expect(await Promise.all(inputs.map((input) => run(code, { input, workspaceId: `w${input % 9}` })))).toEqual(inputs);
});
