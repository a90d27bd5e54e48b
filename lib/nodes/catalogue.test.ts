import { expect, it } from 'vitest';
import { compile } from '@/lib/graph/compile';
import { withDefaults } from '@/lib/graph/fields';
import { listedIn } from '@/lib/graph/node';
import { workflowFile } from '@/lib/graph/workflow';
import { flow, node } from '@/tests/support/flows';
import { catalogue } from './catalogue';
import { runners } from './runners';

it('has a runner for every node that runs', () => {
  const lacking = listedIn(catalogue).filter((definition) => !definition.carries && !runners.has(definition));
  expect(lacking.map(({ type }) => type)).toEqual([]);
});

const UNPRINTABLE = { toString: 1, valueOf: 1 };

/** The value in a field's place, and in the place of each of its parts. */
const placings = ({ fields = [] }) =>
  [UNPRINTABLE, ...fields.flatMap((part) => placings(part).map((value) => ({ [part.name]: value })))].flatMap(
    (value) => [value, [value]],
  );

it('checks and draws a draft with a value that cannot be made text, in any field of any node', () => {
  for (const { type, fields, essentials } of catalogue.values()) {
    for (const entry of fields) {
      for (const value of placings(entry)) {
        const config = { [entry.name]: value };
        const judge = () => {
          compile(workflowFile.parse(flow([node('a', type, config)], 'begin>a')), catalogue);
          essentials?.(withDefaults(fields, config));
        };
        expect(judge, `${type} ${JSON.stringify(config)}`).not.toThrow();
      }
    }
  }
});
