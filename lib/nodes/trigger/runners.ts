import { acceptInput } from '@/lib/graph/inputs';
import { isObject } from '@/lib/json';
import { implement } from '../runner';
import { asInput, form } from './form/definition';
import { inboundMail } from './inbound-mail/definition';
import { inject } from './inject/definition';
import { onFailure } from './on-failure/definition';
import { schedule } from './schedule/definition';
import { webhook } from './webhook/definition';

/** Their channels have done the work by the time a run begins. */
export const triggerRunners = [
  ...[webhook, schedule, inboundMail, onFailure].map((trigger) => implement(trigger, (_, { input }) => input)),
  implement(form, ({ fields }, { input }) => acceptInput(fields.map(asInput), input)),
  implement(inject, ({ value }, { input }) => (isObject(input) && Object.keys(input).length === 0 ? value : input)),
];
