import { Pool } from './pool';

/** Runs tenants' JavaScript. One pool serves the whole process, and holds nothing while it is idle. */
export const sandbox = new Pool();
