import { Check, RotateCw } from 'lucide-react';
import type { ApprovalView } from '@/lib/services/approvals/schema';

const PLAIN = { approve: 'Approve', reject: 'Reject', approved: 'Approved', rejected: 'Rejected', icon: Check };

export const WORDS = {
  ask: { ...PLAIN, open: 'Needs an answer' },
  tool: { ...PLAIN, open: 'Wants to use a tool' },
  'outcome-unknown': {
    open: 'Outcome unknown',
    approve: 'Send again',
    reject: 'Do not send',
    approved: 'Sent again',
    rejected: 'Not sent again',
    icon: RotateCw,
  },
} satisfies Record<ApprovalView['kind'], unknown>;
