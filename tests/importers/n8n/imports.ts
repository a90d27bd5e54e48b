import { useApp } from '../../api/suite';

/** A server to import into. */
export function useImports(fresh) {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  function upload(document) {
    const form = new FormData();
    form.set('file', new File([typeof document === 'string' ? document : JSON.stringify(document)], 'flow.json'));
    return suite.api.request('POST', '/imports', form);
  }

  /** `supply` stands for the user, who fills in what the remarks name. It is given each node's and each tool's config. */
  async function bring(document, supply = (_type, _config): object | undefined => undefined) {
    const { api } = suite;
    const { body } = await upload(document);
    if (body.error) throw new Error(body.error.message);
    const { file } = await api.ok('GET', `/workflows/${body.workflowId}`);
    const parts = file.nodes.flatMap((node) => [node, ...(node.config.tools ?? [])]);
    for (const { type, nodeType, config } of parts) if (config) Object.assign(config, supply(nodeType ?? type, config));
    let published: Promise<string> | undefined;
    const publish = () => (published ??= api.publish(file));
    return {
      file,
      report: body.report,
      publish,
      run: async (input = {}, entry?: string) =>
        api.ok('POST', `/workflows/${await publish()}/runs?wait=25`, { input, entry }),
      async post(sent) {
        const [channel] = (await api.ok('GET', `/workflows/${await publish()}/channels`)).items;
        const headers = { 'content-type': 'application/json' };
        return (
          await fetch(`${suite.app.server.url}/hooks/${channel.publicId}`, {
            method: 'POST',
            headers,
            body: JSON.stringify(sent),
          })
        ).json();
      },
    };
  }
  return { suite, upload, bring };
}
