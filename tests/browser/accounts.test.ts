import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, OPERATOR, signIn } from '../support/browser';

async function createAccount(page, { name, email, password }) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('E-mail address').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Create account' }).click();
}

const heading = (page, name) => page.getByRole('heading', { name }).waitFor();

describeInBrowser(
  'a new instance',
  (site) => {
    it('sends a visitor to the setup link, and refuses a made-up one', async () => {
      const page = await site.open('/');
      await heading(page, 'Millrace is not set up yet');
      await page.goto('/setup#token=made-up');
      await createAccount(page, OPERATOR);
      await page.getByText('This setup link is not valid').waitFor();
      expect(await page.getByLabel('E-mail address').inputValue()).toBe(OPERATOR.email);
    });

    it('makes the operator from the printed link, once, and lands on the workflows', async () => {
      const link = await site.product.setupUrl();
      const page = await site.open(link);
      await createAccount(page, { ...OPERATOR, password: 'short' });
      await page.getByText('at least 8 characters').waitFor();
      expect(await page.getByLabel('Password').getAttribute('aria-invalid')).toBe('true');
      await expectAccessible(page);
      await createAccount(page, OPERATOR);
      await page.getByRole('link', { name: 'Example: expense check' }).waitFor();
      await page.goto(link);
      await heading(page, 'Millrace is already set up');
    });

    it('explains a wrong password, returns to the page that was asked for, and signs out', async () => {
      const page = await site.open('/runs?status=failed');
      await signIn(page, { ...OPERATOR, password: 'not the password' });
      await page.getByText('The e-mail address or the password is wrong.').waitFor();
      await expectAccessible(page);
      await signIn(page);
      await page.waitForURL('/runs?status=failed');
      await page.getByRole('button', { name: 'Account: Operator' }).click();
      await page.getByRole('menuitem', { name: 'Sign out' }).click();
      await heading(page, 'Sign in');
      expect((await page.request.get('/api/v1/me')).status()).toBe(401);
    });

    it('takes sign-ups only after the operator opens them, and gives a newcomer no say in that', async () => {
      const visitor = await site.open('/sign-up');
      await heading(visitor, 'Sign-up is closed');
      const operator = await site.open('/console/sign-up');
      await signIn(operator);
      await operator.getByRole('switch', { name: 'Open sign-up' }).click();
      await operator.getByText('Sign-up is open.', { exact: true }).waitFor();

      await visitor.reload();
      await createAccount(visitor, { name: 'Newcomer', email: 'newcomer@example.com', password: 'another long one' });
      await visitor.getByRole('link', { name: 'Settings' }).click();
      await visitor.getByRole('definition').getByText("Newcomer's workspace").waitFor();
      expect(await visitor.getByRole('switch').count()).toBe(0);
    });

    it('says so when a page does not exist', async () => {
      const page = await site.open('/nowhere');
      await heading(page, 'No such page');
      await expectAccessible(page);
    });
  },
  { fresh: true },
);
