import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool } from 'pg';
import { PrismaClient } from '@/generated/postgresql/client';
import type { Client } from './types';

export const createClient = (pool: Pool, schema: string) =>
  new PrismaClient({ adapter: new PrismaPg(pool, { schema }) }) as unknown as Client;
