import { seeded, seeding, templateUse, templateView, usedTemplate } from '@/lib/services/gallery/schema';
import { listOf, route } from '../route';

const templates = () => import('@/lib/services/gallery/templates');

export const galleryRoutes = [
  route(
    {
      method: 'post',
      path: '/demos',
      summary: 'Add the demos that the workspace lacks',
      needs: 'edit',
      body: seeding,
      response: seeded,
    },
    ({ workspace, body }) => workspace.seedDemos(body),
  ),
  route(
    { method: 'get', path: '/templates', summary: 'List templates', needs: 'read', response: listOf(templateView) },
    async () => ({ items: (await templates()).listTemplates() }),
  ),
  route(
    {
      method: 'post',
      path: '/templates/uses',
      audit: { fields: ['template'] },
      summary: 'Create workflows from a template',
      needs: 'edit',
      body: templateUse,
      response: usedTemplate,
      status: 201,
    },
    async ({ body, ...user }) => (await templates()).applyTemplate(user, body),
  ),
];
