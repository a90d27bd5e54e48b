import fc from 'fast-check';

type Place = [holder: object, key: string];

function placesIn(value: unknown): Place[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[value, key] as Place, ...placesIn(part)]);
}

const AWKWARD = [
  ...['', ' ', '__proto__', 'constructor', 'toString', 'begin', 'loop', 'class', 'out', 'error', '0', '-1', '1e999'],
  ...['=', '{{', '}}', '{{#', '#}}', '{%', '%}', '${', '}', '"', "'", '\\', '`', '.', '[', '\n', '\0', '\ud83d', '名'],
  ...['${credential.KEY}', '{{#env.KEY#}}', '{{#s.n#}}', "={{ $('Hook').item.json }}", '={{ $input.all() }}'],
  ...['{{ a ( }}', 'a'.repeat(5000), '('.repeat(3000), '{{ 1 }}'.repeat(2000)],
];
const awkward = fc.constantFrom(...AWKWARD);
const odd = fc.constantFrom<unknown>(null, true, 0, -1, 0.5, 1e15, [], {}, [null], [[]], [{}], { toString: 1 });
const index = fc.noBias(fc.nat(1e6));
const among = <Item>(list: Item[], at: number) => list[at % list.length];

/** One of the samples with a few members removed, renamed, repeated, retyped, misspelt or taken from another. */
export function mutated(samples: object[]): fc.Arbitrary<unknown> {
  const donors = samples.flatMap(placesIn);
  const edit = fc.record({ at: index, way: index, other: index, text: awkward, value: fc.oneof(odd, awkward) });
  return fc.tuple(index, fc.array(edit, { minLength: 1, maxLength: 4 })).map(([which, edits]) => {
    const document = JSON.parse(JSON.stringify(among(samples, which)));
    for (const { at, way, other, text, value } of edits) {
      const [holder, key] = among(placesIn(document), at) ?? [{}, ''];
      const old = holder[key];
      // Unlike an assignment, this makes a member of `__proto__`.
      const put = (part: unknown, name = key) =>
        Object.defineProperty(holder, name, {
          value: structuredClone(part),
          enumerable: true,
          configurable: true,
          writable: true,
        });
      const borrow = (places: Place[]) => put(Reflect.get(...among(places.length > 0 ? places : donors, other)));
      const cut = other % (String(typeof old === 'string' && old).length + 1);
      among<() => unknown>(
        [
          () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
          () => (Array.isArray(holder) ? holder.push(structuredClone(old)) : put(old, text)),
          () => put(value),
          () => put(typeof old === 'string' ? old.slice(0, cut) + text + old.slice(cut) : value),
          () => borrow(donors.filter(([, name]) => name === key)),
          () => borrow(donors),
        ],
        way,
      )();
    }
    return document;
  });
}

/** One of the texts with a few stretches of bytes cut out or written over. */
export function torn(texts: string[]): fc.Arbitrary<Buffer> {
  const patch = fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.constantFrom(...':-&*!|>#,{}[]"\t\n', '<<: *a'));
  const tear = fc.tuple(index, fc.constantFrom(0, 1, 5, 100, 1e6), patch);
  return fc.tuple(index, fc.array(tear, { minLength: 1, maxLength: 3 })).map(([which, tears]) =>
    tears.reduce(
      (bytes, [at, length, written]) => {
        const from = at % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, from), Buffer.from(written), bytes.subarray(from + length)]);
      },
      Buffer.from(among(texts, which)),
    ),
  );
}
