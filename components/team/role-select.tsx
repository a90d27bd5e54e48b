import type { ComponentProps } from 'react';
import type { Role } from '@/lib/rights';
import { Select } from '../ui/input';
import { ROLE_WORDS } from './roles';

interface RoleSelectProps extends Omit<ComponentProps<'select'>, 'onChange'> {
  roles: Role[];
  onChange(role: Role): void;
}

export function RoleSelect({ roles, onChange, ...props }: RoleSelectProps) {
  return (
    <Select {...props} onChange={({ target }) => onChange(target.value as Role)}>
      {roles.map((role) => (
        <option key={role} value={role}>
          {ROLE_WORDS[role].label}
        </option>
      ))}
    </Select>
  );
}
