import type { InputField } from '@/lib/graph/inputs';
import type { JsonObject } from '@/lib/json';

export const APPROVAL_KINDS = ['ask', 'tool', 'outcome-unknown'] as const;
export const AUDIENCES = ['staff', 'visitor'] as const;

/** Who may answer, by e-mail address or role, and where the question is announced. */
export interface Reaching {
  assignees?: string[] | undefined;
  slack?: { credential: string; channel: string; baseUrl: string } | undefined;
}

/** What a step puts to a person. */
export interface Question extends Reaching {
  kind: (typeof APPROVAL_KINDS)[number];
  prompt: string;
  /** What the person fills in when approving. */
  fields?: InputField[];
  /** The call to approve. The person may change its arguments, within the schema. */
  tool?: { name: string; arguments: JsonObject; fixed: JsonObject; schema: JsonObject };
  audience?: (typeof AUDIENCES)[number];
  timeoutSeconds?: number | undefined;
}

export interface Answer {
  status: 'approved' | 'rejected' | 'timeout';
  values: JsonObject;
}
