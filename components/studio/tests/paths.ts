export const casesPath = (workflowId: string) => `/workflows/${workflowId}/test-cases`;
export const setPath = (workflowId: string) => `/workflows/${workflowId}/test-set`;
export const afterEditing = (workflowId: string) => [casesPath(workflowId), setPath(workflowId)];
