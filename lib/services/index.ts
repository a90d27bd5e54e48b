import { LRUCache } from 'lru-cache';
import type { Platform } from '@/lib/platform';
import { createAccounts } from './accounts';
import { createAlerts } from './alerts';
import { createApprovals } from './approvals';
import { createApprovalLinks } from './approvals/links';
import { createAuditLog } from './audit';
import { nameOf } from './audit/names';
import { createRecorder } from './audit/record';
import { createCollection } from './billing';
import type { StripeAccount } from './billing/stripe';
import { createBilling } from './billing/workspace';
import { createCaps } from './caps';
import { createChannels } from './channels';
import type { ManagedChannels } from './channels/managing';
import type { SecretOf } from './channels/secret';
import { createConversations } from './conversations';
import { createCopilot } from './copilot';
import { createFiles } from './files';
import { createSeeding } from './gallery/demos';
import { createKeys } from './keys';
import { createKeyHolders, type ForgetKeys } from './keys/holders';
import { createKnowledge } from './knowledge';
import type { Whereabouts } from './knowledge/erasing';
import { createMail, type MailService } from './mail';
import { createMembers } from './members';
import { createInvitations } from './members/invitations';
import { createMemory } from './memory';
import { createModels } from './models';
import { createMeter } from './models/meter';
import { createOfferings } from './offerings';
import { createDirectory } from './operator/directory';
import { createOffers } from './operator/offers';
import { createPolicies, type Policies } from './operator/policies';
import { createPacing } from './pacing';
import { createReplies } from './replies';
import { createRuns } from './runs';
import { createStatements } from './statements';
import { createStore, type Store } from './store';
import { createStoredValues } from './stored-values';
import { createTestSets } from './test-sets';
import { createTrials } from './test-sets/trials';
import { createTools } from './tools';
import { createUsage } from './usage';
import { createUses } from './uses';
import { createVariables } from './variables';
import { createVault } from './vault';
import { createVersions } from './versions';
import { createWorkflows } from './workflows';
import { createWorkspaces, describeWorkspace, renameWorkspace } from './workspaces';
import { createFounding } from './workspaces/founding';

export type { CompiledVersion } from './versions';

const MAX_BUNDLES = 1000;

/** What all workspaces of the process share. */
interface Shared {
  platform: Platform;
  knowledge: ReturnType<typeof createKnowledge>;
  forgetKeys: ForgetKeys;
  mail: MailService;
  policies: Policies;
  offers: ReturnType<typeof createOffers>;
  channels: { forWorkspace(store: Store): ManagedChannels; secretOf: SecretOf };
  stripe: StripeAccount | undefined;
}

function bundle(store: Store, { platform, knowledge, forgetKeys, mail, policies, offers, channels, stripe }: Shared) {
  const policy = policies.forWorkspace(store.workspaceId);
  const variables = createVariables(store);
  const versions = createVersions(store, variables);
  const vault = createVault(store, platform, policy.outbound);
  const alerts = createAlerts(store, platform.database.sql, mail);
  const caps = createCaps(store, platform, alerts);
  const statements = createStatements(store, platform.database.sql);
  const billing = createBilling({ store, platform, stripe, statements, alerts });
  const admitRun = () => policy.inForce().then(billing.standing.check);
  const runs = createRuns(store, platform.database.sql, admitRun);
  const withMeter = createMeter(store.workspaceId, platform.database.sql, caps, billing.standing.check);
  const models = createModels(store, variables, vault, withMeter, offers.forWorkspace(policy));
  return {
    id: store.workspaceId,
    programs: store.programs,
    policy,
    /** The one gate on new runs. It fails while the workspace is suspended, or its subscription has lapsed. */
    admitRun,
    /** The way out for every connection that this workspace aims. */
    outbound: policy.outbound,
    describe: () => describeWorkspace(store),
    rename: (name: string) => renameWorkspace(store, name),
    nameOf: (id: string) => nameOf(store, id),
    workflows: createWorkflows(store, versions.forgetPublished),
    seedDemos: createSeeding(store, platform.database.sql),
    versions,
    testSets: createTestSets(store, platform.database.sql),
    trials: createTrials(store, platform.database.sql, { versions, models, admitRun }),
    tools: createTools(store, versions),
    channels: channels.forWorkspace(store),
    copilot: createCopilot(store, platform.database.sql, models),
    offerings: createOfferings(store, versions),
    runs,
    conversations: createConversations(store, platform, { runs, versions }, channels.secretOf),
    approvals: createApprovals(store),
    alerts,
    caps,
    statements,
    billing,
    variables,
    vault,
    uses: createUses(store),
    pacing: createPacing(store.workspaceId, platform.database.sql),
    models,
    knowledge: knowledge.forWorkspace(store, models),
    replies: createReplies(store, platform.database.sql),
    storedValues: createStoredValues(store, platform.database.sql),
    files: createFiles(store, platform.database.sql, platform.files),
    keys: createKeys(store, forgetKeys),
    members: createMembers(store, forgetKeys),
    invitations: createInvitations(store, platform.database.sql, mail),
    audit: createAuditLog(store, platform.database.sql, store.workspaceId),
    usage: createUsage(store, platform.database.sql),
  };
}

/** Only accounts, workspaces and key authentication see more than one workspace. */
export function createServices(platform: Platform) {
  const { database } = platform;
  const programs = platform.settings.chromium ? ['chromium'] : [];
  const memory = createMemory();
  const mail = createMail(platform, memory);
  const policies = createPolicies(platform, memory);
  const offers = createOffers(platform, memory, policies);
  const keyHolders = createKeyHolders(platform, memory);
  const audit = createRecorder(platform);
  const workspace = (id: string): WorkspaceServices => bundles.get(id) ?? bundles.memo(id);
  const knowledge = createKnowledge(platform, (id) => workspace(id).vault);
  const channels = createChannels(platform, memory, workspace);
  const billing = createCollection(platform, workspace);
  const shared: Shared = {
    platform,
    knowledge,
    forgetKeys: keyHolders.forget,
    mail,
    policies,
    offers,
    channels,
    stripe: billing.stripe,
  };
  // A bundle keeps no state of its own, so one that is still in use after it was dropped here stays right.
  const bundles = new LRUCache<string, WorkspaceServices>({
    max: MAX_BUNDLES,
    memoMethod: (id) => bundle(createStore(database, memory, id, programs), shared),
  });

  return {
    accounts: createAccounts(platform, { audit, mail, forgetKeys: keyHolders.forget }),
    audit,
    instanceAudit: createAuditLog(database.unscoped, database.sql, null),
    foundWorkspace: createFounding(database, workspace),
    workspaces: createWorkspaces(database),
    /** Fails with UNAUTHORIZED for an unknown or expired key. */
    authenticate: keyHolders.authenticate,
    workspace,
    channels,
    mail,
    billing,
    policies,
    offers,
    directory: createDirectory(platform, policies, (id) => workspace(id).usage.thisMonth()),
    /** Drops what this process remembers of an erased workspace. */
    forget(id: string, stores: Whereabouts[]): void {
      workspace(id).knowledge.forget(stores);
      policies.forget(id);
      for (const prefix of [`${id}/`, 'keys/']) memory.forgetAll(prefix);
    },
    keepUpStores: () => knowledge.startUpkeep((id) => workspace(id).outbound),
    approvalLinks: createApprovalLinks(database.sql, platform.keys.session),
    takeIngestionTurns: knowledge.takeIngestionTurns,
  };
}

export type WorkspaceServices = ReturnType<typeof bundle>;
export type Services = ReturnType<typeof createServices>;
