import { z } from 'zod';
import { route } from '../route';

const programList = z.object({ items: z.array(z.object({ name: z.string() })) });

export const programRoutes = [
  route(
    {
      method: 'get',
      path: '/programs',
      summary: 'List the programs that nodes can use here',
      needs: 'read',
      response: programList,
    },
    ({ workspace }) => ({ items: workspace.programs.map((name) => ({ name })) }),
  ),
];
