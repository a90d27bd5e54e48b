import { Needs } from '@/components/accounts/can';
import { AuditLog } from '@/components/audit/audit-log';

export const metadata = { title: 'Audit log' };

export default function Page() {
  return (
    <Needs right="manage">
      <AuditLog />
    </Needs>
  );
}
