'use client';

import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Right } from '@/lib/rights';
import { EmptyState } from '../ui/states';
import { useCan } from './use-can';

interface CanProps {
  right: Right;
  otherwise?: ReactNode;
  children: ReactNode;
}

export const Can = ({ right, otherwise, children }: CanProps) => (useCan(right) ? children : otherwise);

const REFUSAL = (
  <EmptyState icon={Lock} title="Your role does not open this page">
    An owner or admin of this workspace can give you another.
  </EmptyState>
);

/** For a whole page. */
export const Needs = (props: Omit<CanProps, 'otherwise'>) => <Can {...props} otherwise={REFUSAL} />;
