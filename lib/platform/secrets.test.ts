import { expect, it } from 'vitest';
import { Secrets } from './secrets';

it.each(['a', 'ab', 'abc'])('masks a password that is echoed in the Basic header of the user %s', (user) => {
  const secrets = new Secrets();
  secrets.hide('open-sesame-42');
  expect(secrets.maskText(`Basic ${btoa(`${user}:open-sesame-42`)}`)).toMatch(/^Basic .{3,6}\[secret\].{0,3}$/);
});

it.each(['', '?key=', '#'])('masks a password in an address that has been parsed, after %j', (lead) => {
  const secrets = new Secrets();
  secrets.hide("it's <open>, sesame");
  expect(secrets.maskText(new URL(`https://shop.test/${lead}it's <open>, sesame`).href)).toBe(
    `https://shop.test/${lead}[secret]`,
  );
});
