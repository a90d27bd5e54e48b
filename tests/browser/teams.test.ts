import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { saying, startingWith } from '../api/samples';
import { describeInBrowser, expectAccessible, OPERATOR, PHONE, signIn } from '../support/browser';
import { startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';

const SIGNED_OUT = { storageState: undefined };
const GUEST = { name: 'Guest', email: 'guest@example.com', password: 'the guest’s password' };

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const heading = (page, name) => page.getByRole('heading', { name }).waitFor();
const inWorkspace = (page, name) => page.getByRole('button', { name: `Workspace: ${name}` }).waitFor();
const buttons = (page) => page.getByRole('main').getByRole('button').allInnerTexts();

async function expectFit(page) {
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await expectAccessible(page);
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
}

describeWithProgram('mailpit', 'with mail and an OpenID provider', (program) => {
  const settings = {
    MILLRACE_OIDC_CLIENT_ID: 'millrace',
    MILLRACE_OIDC_CLIENT_SECRET: 'secret',
    MILLRACE_OIDC_NAME: 'Acme ID',
  };
  const provider = new OAuth2Server();
  let mailpit;
  let claims;

  beforeAll(async () => {
    mailpit = await startMailpit(program);
    await provider.issuer.keys.generate('RS256');
    await provider.start(0, '127.0.0.1');
    provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
    provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, { sub: claims.sub }));
    provider.service.on('beforeUserinfo', (answer) => Object.assign(answer, { body: claims }));
    Object.assign(settings, mailpit.env, { MILLRACE_OIDC_ISSUER: provider.issuer.url });
  });
  afterAll(() => Promise.all([mailpit.stop(), provider.stop()]));

  async function signOnAs(page, who, button = 'Continue with Acme ID') {
    claims = who;
    const returned = page.waitForResponse(/\/api\/auth\/callback\/oidc/);
    await press(page, button);
    await returned;
  }

  async function signOut(page) {
    await page.getByRole('button', { name: /^Account:/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await heading(page, 'Sign in');
  }

  describeInBrowser(
    'teams',
    (site) => {
      it('runs only scripts that carry the page’s own nonce', async () => {
        const page = await site.open('/sign-in');
        await page.addInitScript(() => {
          window.blocked = [];
          addEventListener('securitypolicyviolation', ({ effectiveDirective }) =>
            window.blocked.push(effectiveDirective),
          );
        });
        const policies = [];
        for (const path of ['/nowhere', `/workflows/${await site.api.publish(saying('Hello'))}`])
          policies.push((await page.goto(path)).headers()['content-security-policy']);
        await page.getByRole('button', { name: 'Test', exact: true }).waitFor();
        for (const policy of policies)
          expect(policy).toMatch(/script-src 'nonce-\S+' 'strict-dynamic';.*frame-ancestors 'none'/);
        expect(policies[0]).not.toBe(policies[1]);
        await page.evaluate(() =>
          document.body.insertAdjacentHTML('beforeend', '<img src="/none" onerror="window.ran = true">'),
        );
        await expect
          .poll(() => page.evaluate(() => [window.blocked, window.ran]))
          .toEqual([['script-src-attr'], undefined]);
      });

      it('takes a guest from a mailed invitation through each role to their removal', async () => {
        const waiting = await site.api.runOnce({
          ...startingWith('ask-person', { prompt: 'Pay it?' }),
          name: 'Payment',
        });
        const owner = await site.open('/members');
        await press(owner, 'Invite');
        await owner.getByLabel('E-mail address').fill(GUEST.email);
        await expectAccessible(owner);
        await press(owner, 'Send invitation');
        await owner.getByRole('table', { name: 'Open invitations' }).getByText(GUEST.email).waitFor();

        const guest = await site.open((await mailpit.mailTo(GUEST.email)).links[0], SIGNED_OUT);
        await guest.getByLabel('Name').fill(GUEST.name);
        await guest.getByLabel('Password').fill(GUEST.password);
        await expectFit(guest);
        await press(guest, 'Create account');
        await guest.getByRole('link', { name: 'Payment' }).waitFor();
        expect((await buttons(guest)).join()).not.toMatch(/New|Import/);
        const refused = [];
        guest.on('response', (answer) => answer.status() === 403 && refused.push(answer.url()));
        await guest.getByRole('link', { name: 'Payment' }).click();
        await guest.getByText('Read only').waitFor();
        await guest.locator('.react-flow__node[data-id="say"]').click();
        await guest.getByRole('region', { name: 'Settings' }).getByText('Pay it?').waitFor();
        await expectFit(guest);
        await guest.goto(`/runs/${waiting.id}`);
        await guest.getByText('Pay it?').first().waitFor();
        expect((await buttons(guest)).join()).not.toMatch(/Cancel|Approve|Re-run/);
        const pages = await guest
          .getByRole('navigation', { name: 'Main' })
          .getByRole('link')
          .evaluateAll((links) => links.map(({ pathname }) => pathname));
        for (const path of [...pages, '/members']) {
          await guest.locator(`nav a[href="${path}"]`).first().click();
          await guest.waitForURL(path);
          await guest.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
          expect
            .soft(
              (await buttons(guest)).filter((name) => /^(New|Invite|Approve|Rename)/.test(name)),
              path,
            )
            .toEqual([]);
        }
        expect(refused).toEqual([]);
        await guest.goto('/keys');
        await heading(guest, 'Your role does not open this page');

        await owner.reload();
        await owner.getByLabel('Role of Guest').selectOption('Approver');
        await owner.getByText('Guest is now approver.', { exact: true }).waitFor();
        await expectFit(owner);
        await guest.goto('/approvals');
        await press(guest, 'Approve');
        await heading(guest, 'Nothing is waiting for you');

        await press(owner, 'Remove Guest');
        await press(owner, 'Remove');
        await owner.getByText(GUEST.email).waitFor({ state: 'detached' });
        await guest.getByRole('link', { name: 'Runs' }).click();
        await heading(guest, 'You are in no workspace');
        await expectFit(guest);

        await press(owner, 'Invite');
        await owner.getByRole('dialog').getByLabel('Role').selectOption('Editor');
        await press(owner, 'Create link');
        const link = await owner.getByRole('dialog').locator('pre').innerText();
        await guest.goto(link);
        await press(guest, 'Join the workspace');
        await guest.getByRole('button', { name: 'New workflow' }).waitFor();
        await guest.goto(link);
        await heading(guest, 'This invitation no longer works');
      });

      it('resets a password by mail, changes it, and lets the member leave', async () => {
        const page = await site.open('/sign-in', SIGNED_OUT);
        await page.getByRole('link', { name: 'Forgot your password?' }).click();
        await heading(page, 'Reset your password');
        await page.getByLabel('E-mail address').fill(GUEST.email);
        await press(page, 'Send the link');
        await heading(page, 'Check your mail');
        await page.goto((await mailpit.mailTo(GUEST.email, /Reset/)).links[0]);
        await page.getByLabel('New password').fill('a second password');
        await expectFit(page);
        await press(page, 'Save and sign in');

        await page.getByRole('link', { name: 'Settings' }).click();
        await press(page, 'Change password');
        await page.getByLabel('Current password').fill(GUEST.password);
        await page.getByLabel('New password').fill('a third password');
        await page.keyboard.press('Enter');
        await page.getByText('This is not your current password.').waitFor();
        await expectAccessible(page);
        await page.getByLabel('Current password').fill('a second password');
        await page.keyboard.press('Enter');
        await page.getByText('Your password is changed.', { exact: true }).waitFor();
        await press(page, 'Leave workspace');
        await press(page, 'Leave');
        await heading(page, 'You are in no workspace');
      });

      it('links single sign-on to an account only by an address that both sides have verified', async () => {
        const page = await site.open('/sign-in', SIGNED_OUT);
        const guest = { sub: 'guest', email: GUEST.email, email_verified: true };
        for (const [who, words] of [
          [{ ...guest, email_verified: false }, 'has not verified'],
          [{ sub: 'operator', email: OPERATOR.email, email_verified: true }, 'An account with your address exists'],
          [{ sub: 'new', email: 'new@example.com', email_verified: true }, 'sign-up is closed'],
        ]) {
          await signOnAs(page, who);
          await page.getByText(words).waitFor();
          expect((await page.request.get('/api/v1/account')).status()).toBe(401);
        }
        await expectFit(page);
        await signOnAs(page, guest);
        await page.getByText(`Ask someone to invite ${GUEST.email}`).waitFor();
        await press(page, 'Sign out');
        await signOnAs(page, { ...guest, sub: 'given the same address later' });
        await page.getByText('An account with your address exists').waitFor();
      });

      it('connects single sign-on for whoever knows the password, and admits an invited newcomer by it', async () => {
        const page = await site.open('/sign-in?next=/settings', SIGNED_OUT);
        await signIn(page);
        await press(page, 'Connect Acme ID');
        await page.getByLabel('Current password').fill(OPERATOR.password);
        await signOnAs(page, { sub: 'operator' }, 'Continue');
        await page.getByText('Connected to Acme ID.').waitFor();
        await signOut(page);
        await signOnAs(page, { sub: 'operator' });
        await page.getByRole('button', { name: 'Account: Operator' }).waitFor();
        await signOut(page);

        await page.goto((await site.api.ok('POST', '/invitations', { role: 'editor' })).path);
        await signOnAs(page, { sub: 'new', name: 'Newcomer', email: 'New@example.com', email_verified: true });
        await inWorkspace(page, "Operator's workspace");
        expect((await site.api.ok('GET', '/members')).items[0]).toMatchObject({
          email: 'new@example.com',
          role: 'editor',
        });
      });

      it('makes a key with scopes and an end, and finds that in the audit log and its export', async () => {
        const page = await site.open('/keys', { colorScheme: 'dark', ...PHONE });
        await press(page, 'New key');
        await page.getByLabel('Name').fill('Till');
        await page.getByRole('checkbox', { name: /^read/ }).uncheck();
        await page.getByLabel('Expires').selectOption('In 7 days');
        await expectAccessible(page);
        await press(page, 'Create key');
        await press(page, 'Done');
        await page.getByRole('row', { name: /Till.*· run in \d ?d/ }).waitFor();
        await expectFit(page);

        await page.goto('/audit');
        await page.getByRole('row', { name: /Remove a member/ }).waitFor();
        await expectFit(page);
        await page.getByLabel('Action').selectOption('Create an API key');
        await expect
          .poll(() => page.locator('tbody tr').allInnerTexts())
          .toEqual([expect.stringContaining('scopes: run')]);
        const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()]);
        const lines = Buffer.concat(await (await download.createReadStream()).toArray())
          .toString()
          .trim()
          .split('\r\n');
        expect(lines).toEqual([expect.stringContaining('actor'), expect.stringContaining('Till')]);
        await page.getByRole('radio', { name: 'The instance' }).click();
        await page
          .getByRole('row', { name: /Connect single sign-on/ })
          .first()
          .waitFor();
      });

      it('lets someone who joined by a link decide what is assigned to their address once an admin confirms it', async () => {
        const email = 'treasurer@example.com';
        await site.api.runOnce({
          ...startingWith('ask-person', { prompt: 'Release the funds?', assignTo: [email] }),
          name: 'Funds',
        });
        const guest = await site.open(
          (await site.api.ok('POST', '/invitations', { role: 'approver' })).path,
          SIGNED_OUT,
        );
        await guest.getByLabel('Name').fill('Treasurer');
        await guest.getByLabel('E-mail').fill(email);
        await guest.getByLabel('Password').fill(GUEST.password);
        await press(guest, 'Create account');
        await guest
          .getByRole('link', { name: /^Approvals/ })
          .first()
          .click();
        await guest.getByText('not yet confirmed to be your address').waitFor();

        const owner = await site.open('/members', PHONE);
        await expectFit(owner);
        await press(owner, 'Confirm address of Treasurer');
        await press(owner, 'Confirm address');
        await owner
          .getByRole('button', { name: 'Confirm address of Treasurer', includeHidden: true })
          .waitFor({ state: 'detached' });
        await guest.reload();
        await press(guest, 'Approve');
        await guest.getByText('Release the funds?').waitFor({ state: 'detached' });
      });

      it('keeps two tabs in two workspaces, each writing into its own', async () => {
        const first = await site.open('/variables');
        await inWorkspace(first, "Operator's workspace");
        const second = await first.context().newPage();
        await second.goto('/workflows');
        await press(second, "Workspace: Operator's workspace");
        await second.getByRole('menuitem', { name: 'New workspace…' }).click();
        await second.getByLabel('Name').fill('Bakery');
        await second.getByLabel('Start with').selectOption("The workflows of Operator's workspace");
        await expectAccessible(second);
        await press(second, 'Create workspace');
        await inWorkspace(second, 'Bakery');
        await second.getByRole('row', { name: /Payment Draft/ }).waitFor();

        for (const [page, name] of [
          [first, 'Agency'],
          [second, 'Baker & Sons'],
        ]) {
          await page.getByRole('link', { name: 'Settings' }).click();
          await press(page, 'Rename');
          await page.getByRole('dialog').getByLabel('Name').fill(name);
          await page.keyboard.press('Enter');
          await inWorkspace(page, name);
        }
        await first.reload();
        await inWorkspace(first, 'Agency');

        // A test run's events come by an address, which can carry no header.
        await second.goto('/workflows');
        await second.getByRole('link', { name: 'Greeting' }).click();
        await press(second, 'Test');
        await second.getByText('Succeeded').first().waitFor();
        await press(second, 'Workspace: Baker & Sons');
        await second.getByRole('menuitemradio', { name: 'Agency' }).click();
        await inWorkspace(second, 'Agency');
        await second.waitForURL('/workflows');
      });
    },
    { settings },
  );
});
