import { z } from 'zod';
import type { Reaching } from '@/lib/engine/question';
import { field } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { SLACK_ADDRESS, SLACK_CREDENTIALS } from '../connect/slack/definition';

const assignee = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^(owner|admin|editor|approver|user_\w+|\S+@\S+)$/,
    "Write a member's e-mail address, or owner, admin, editor or approver",
  );

/** Who is asked, and how they hear of it. `applies` says whether the node, as it is written, asks staff at all. */
export function reachingFields(applies: (config: JsonObject) => boolean) {
  const toSlack = (config: JsonObject) => applies(config) && config.slackCredential !== undefined;
  return {
    assignTo: field
      .custom('Assign to', 'list', z.array(assignee).max(100), {
        appliesWhen: applies,
        namesMembers: true,
        help: "Members' e-mail addresses, or roles. They get an e-mail. Without any, every approver may decide.",
      })
      .optional(),
    slackCredential: field
      .credential('Announce in Slack', SLACK_CREDENTIALS, { advanced: true, appliesWhen: applies })
      .optional(),
    slackChannel: field.text('Slack channel', {
      advanced: true,
      appliesWhen: toSlack,
      help: 'Unless the question is assigned, everyone in the channel can decide it.',
    }),
    slackAddress: field.text('Slack API address', { advanced: true, appliesWhen: toSlack }).default(SLACK_ADDRESS),
  };
}

type Config = z.output<z.ZodObject<ReturnType<typeof reachingFields>>>;

export const reachingOf = ({ assignTo, slackCredential, slackChannel, slackAddress }: Config): Reaching => ({
  assignees: assignTo,
  slack:
    slackCredential === undefined
      ? undefined
      : { credential: slackCredential, channel: slackChannel, baseUrl: slackAddress },
});
