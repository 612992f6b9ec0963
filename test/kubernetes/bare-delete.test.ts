import { createApiServer } from 'stuckcheck/kubernetes';
import { expect, it } from 'vitest';

it('deletes for a client that names one content type in all its requests', () => {
  const server = createApiServer({
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } }],
  });
  const path = '/api/v1/namespaces/default/configmaps/a';
  expect(server.request({ method: 'DELETE', path, contentType: 'application/apply-patch+yaml', body: '' }).code).toBe(
    200,
  );
});
