import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool } from 'pg';
import { PrismaClient } from '@/generated/postgresql/client';
import type { Clients } from './types';

export function createClients(pool: Pool, schema: string): Clients {
  const client = new PrismaClient({ adapter: new PrismaPg(pool, { schema }) }) as unknown as Clients['writer'];
  return { reader: client, writer: client };
}
