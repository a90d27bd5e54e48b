import type { PrismaClient } from '@/generated/sqlite/client';
import type { Model } from './types';

type Values = Record<string, unknown>;

interface Arguments {
  where?: Values;
  data?: Values | Values[];
  create?: Values;
  update?: Values;
}

function columnsOf(client: PrismaClient, model: string): object {
  return client[(model.charAt(0).toLowerCase() + model.slice(1)) as Model].fields;
}

function confine(client: PrismaClient, workspaceId: string, model: string, operation: string, args: Arguments) {
  const columns = columnsOf(client, model);
  const owner = model === 'Workspace' ? 'id' : 'workspaceId';
  if (!(owner in columns)) throw new Error(`${model} belongs to no workspace. Use the unscoped tables.`);

  const own = (row: Values): Values => {
    const relation = Object.keys(row).find((name) => !(name in columns));
    // Prisma shows an extension only the outermost operation.
    if (relation)
      throw new Error(`The nested write to ${model}.${relation} cannot be scoped. Write that table itself.`);
    return { ...row, [owner]: workspaceId };
  };

  const confined = { ...args };
  if (!operation.startsWith('create')) {
    confined.where = { ...args.where, AND: [args.where?.AND ?? [], { [owner]: workspaceId }].flat() };
  }
  if (args.data) confined.data = Array.isArray(args.data) ? args.data.map(own) : own(args.data);
  if (args.create) confined.create = own(args.create);
  if (args.update) confined.update = own(args.update);
  return confined;
}

/** A view of the client in which every filter and every written row names this workspace. It shares the connections. */
export function scopeToWorkspace(client: PrismaClient, workspaceId: string): PrismaClient {
  // Prisma reads `undefined` as no filter at all.
  if (!workspaceId) throw new Error('Scoped tables need a workspace id.');
  return client.$extends({
    query: {
      $allOperations({ model, operation, args, query }) {
        if (model === undefined) throw new Error('Raw SQL cannot be scoped to a workspace.');
        return query(confine(client, workspaceId, model, operation, args));
      },
    },
  }) as unknown as PrismaClient;
}
