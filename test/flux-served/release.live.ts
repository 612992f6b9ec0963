import { expect, it } from 'vitest';
import { replay } from '../../src/api/index.js';
import { controller, definitions } from './controllers.js';
import { openRemote } from './remote.js';

const namespace = 'flux-system';
const labels = { app: 'web' };
const object = (apiVersion, kind, name, fields = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...fields,
});
const flux = (api, kind, spec) =>
  object(api.replace('/', '.toolkit.fluxcd.io/'), kind, 'web', { spec: { interval: '1h', ...spec } });
const at = (kind, name = 'web') => `${kind}/${namespace}/${name}`;

function chart(version: string, extra: string) {
  const containers = [{ name: 'web', image: `web:${version}` }];
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  const hook = object('batch/v1', 'Job', 'migrate', {
    spec: { template: { spec: { containers, restartPolicy: 'Never' } } },
  });
  return [
    object('apps/v1', 'Deployment', 'web', { spec }),
    object('v1', 'Service', 'web', { spec: { selector: labels, ports: [{ port: 80 }] } }),
    object('v1', 'ConfigMap', extra),
    { ...hook, metadata: { ...hook.metadata, annotations: { 'helm.sh/hook': 'pre-upgrade' } } },
  ];
}

it('installs, upgrades and removes a release that comes from Git', async () => {
  const web = { '1.0.0': chart('1.0.0', 'old'), '2.0.0': chart('2.0.0', 'new') };
  const { url, contents } = await openRemote({ auth: 'none', charts: { web } });
  for (const version of Object.keys(web)) {
    const template = { spec: { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'web' } } };
    const manifests = [
      flux('source/v1', 'HelmRepository', { url }),
      flux('helm/v2', 'HelmRelease', { chart: template }),
    ];
    contents.commit({ 'web.yaml': manifests });
    contents.tags.set(version, contents.head);
  }
  const repository = (tag) => flux('source/v1', 'GitRepository', { url: `${url}/fleet.git`, ref: { tag } });
  const sourceRef = { kind: 'GitRepository', name: 'web' };
  const hasLanded = (version, reason) => [
    { waitFor: { object: at('HelmRelease'), condition: 'Ready', status: 'True', reason } },
    { waitFor: { object: at('Kustomization'), condition: 'Ready', status: 'True', message: version } },
    { expect: { object: at('Deployment'), field: 'spec.template.spec.containers[0].image', equals: `web:${version}` } },
    { expect: { object: at('Deployment'), field: 'status.readyReplicas', equals: 2 } },
  ];
  const timeline = [
    { apply: definitions() },
    { apply: [repository('1.0.0'), flux('kustomize/v1', 'Kustomization', { sourceRef, prune: true, wait: true })] },
    ...hasLanded('1.0.0', 'InstallSucceeded'),
    { expect: { object: at('ConfigMap', 'old'), exists: true } },
    { apply: repository('2.0.0') },
    ...hasLanded('2.0.0', 'UpgradeSucceeded'),
    { expect: { object: at('ConfigMap', 'old'), exists: false } },
    { expect: { object: at('Job', 'migrate'), condition: 'Complete', status: 'True' } },
    {
      expect: {
        object: at('Secret', 'sh.helm.release.v1.web.v2'),
        field: 'metadata.labels.status',
        equals: 'deployed',
      },
    },
    { delete: at('Kustomization') },
    ...['HelmRelease', 'Deployment', 'Kustomization'].map((kind) => ({ waitFor: { object: at(kind), exists: false } })),
  ];
  const controllers = [controller('source'), controller('kustomize'), controller('helm')];
  const { verdict, findings, expectations, notes } = await replay({ controllers, timeline });
  expect({ verdict, findings, expectations }, notes.join('\n')).toEqual({
    verdict: 'holds',
    findings: [],
    expectations: { passed: 15, failed: [] },
  });
});
