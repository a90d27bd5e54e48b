import { Loop } from '@/lib/engine/loop';
import { implement } from '../../runner';
import { forEach } from './definition';

export const runForEach = implement(
  forEach,
  ({ items, concurrency, onItemError }) => new Loop(items, concurrency, onItemError === 'continue'),
);
