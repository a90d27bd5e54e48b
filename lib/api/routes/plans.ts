import { listedPlan, planChoice, planInput, planView } from '@/lib/services/plans/schema';
import { listOf, operatorRoute } from '../route';

const path = '/console/plans';
const terms = { body: planInput, response: planView, audit: { fields: Object.keys(planInput.shape) } };
const choice = { body: planChoice, audit: { fields: ['planId'] } };

export const planRoutes = [
  operatorRoute({ method: 'get', path, summary: 'List plans', response: listOf(listedPlan) }, async ({ services }) => ({
    items: await services.billing.plans.list(),
  })),
  operatorRoute({ method: 'post', path, summary: 'Create a plan', ...terms, status: 201 }, ({ services, body }) =>
    services.billing.plans.create(body),
  ),
  operatorRoute(
    { method: 'put', path: `${path}/{id}`, summary: 'Change a plan, from now on', ...terms },
    ({ services, params, body }) => services.billing.plans.update(params.id, body),
  ),
  operatorRoute({ method: 'delete', path: `${path}/{id}`, summary: 'Delete an unused plan' }, ({ services, params }) =>
    services.billing.plans.remove(params.id),
  ),
  operatorRoute(
    { method: 'put', path: '/console/default-plan', summary: 'Set the plan of new workspaces', ...choice },
    ({ services, body }) => services.billing.plans.setDefault(body.planId),
  ),
  operatorRoute(
    {
      method: 'put',
      path: '/console/workspaces/{id}/plan',
      summary: 'Put a workspace on a plan, from now on',
      ...choice,
    },
    ({ services, params, body }) => services.billing.plans.assign(params.id, body.planId),
  ),
];
