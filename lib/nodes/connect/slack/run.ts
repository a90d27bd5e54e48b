import { implement } from '../../runner';
import { postMessage, readMessages } from './api';
import { slack } from './definition';

export const runSlack = implement(slack, (config, step) =>
  config.operation === 'read' ? readMessages(step, config, config.limit) : postMessage(step, config, config.text),
);
