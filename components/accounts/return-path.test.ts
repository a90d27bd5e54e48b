import { expect, it } from 'vitest';
import { returnUrl, signInPath } from './return-path';

const ORIGIN = 'http://millrace.test';

it('returns to the page that asked for a sign-in, with its query', () => {
  expect(returnUrl(ORIGIN + signInPath('/runs?status=failed&workflowId=a'))).toBe(
    `${ORIGIN}/runs?status=failed&workflowId=a`,
  );
});

it.each(['https://other.test', '//other.test', '/\\other.test', '/\t/other.test', 'javascript:void 0', '//', ''])(
  'goes to the workflow list instead of %j',
  (next) => expect(returnUrl(ORIGIN + signInPath(next))).toBe(`${ORIGIN}/workflows`),
);
