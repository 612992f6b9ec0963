import { expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { deployment, gitRepository, kustomization, manifest, namespace, repository } from '../gitops/repository.js';

const remedyOf = (scenario, action) =>
  analyse(scenario, 'replay').result.findings[0]?.remedies.find((remedy) => remedy.action === action);

it('upgrades a bootstrapped cluster in Git, with the components that it has', async () => {
  const component = (name) => {
    const { metadata, ...rest } = deployment(`flux-system/${name}`, name);
    return { ...rest, metadata: { ...metadata, labels: { 'app.kubernetes.io/part-of': 'flux' } } };
  };
  const { cluster } = repository({
    'clusters/prod/flux-system/gotk-components.yaml': [
      namespace('flux-system'),
      ...['source-controller', 'image-reflector-controller', 'image-automation-controller'].map(component),
    ],
    'clusters/prod/flux-system/gotk-sync.yaml': [
      gitRepository('flux-system/flux-system', 'https://git.example.com/fleet'),
      kustomization('flux-system', { path: './clusters/prod' }),
    ],
    'clusters/prod/apps.yaml': kustomization('apps'),
    'apps/README.md': 'Nothing here yet.\n',
  });
  expect(remedyOf(await compileCluster(cluster, { flux: '2.2.0' }), 'upgrade')).toMatchObject({
    command:
      'flux install --version=v2.2.3 --components-extra=image-reflector-controller,image-automation-controller' +
      ' --export > clusters/prod/flux-system/gotk-components.yaml',
    warning: expect.stringContaining('commit and push'),
  });
}, 60_000);

it('offers reconcile for each kind that the flux command takes', () => {
  expect(remedyOf(loadScenario('scenarios/image-policy-after-restart.yaml'), 'reconcile')).toMatchObject({
    outcome: 'cures',
    command: 'flux reconcile image policy web -n flux-system',
  });
}, 60_000);

it('says that a remedy deletes data, and only if it does', () => {
  const claim = (storageClassName) =>
    manifest('v1', 'PersistentVolumeClaim', 'default/data', {
      spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    });
  const source = (spec = {}) => gitRepository('flux-system/flux-system', 'https://git.example.com/fleet', spec);
  const changed = parseScenario({
    remotes: { git: { url: 'https://git.example.com/fleet', files: { 'apps/claim.yaml': [claim('slow')] } } },
    timeline: [
      { at: '0s', apply: [source(), kustomization('apps')] },
      { at: '1h', commit: { remote: 'git', files: { 'apps/claim.yaml': [claim('fast')] } } },
    ],
  });
  expect(remedyOf(changed, 'recreate').warning).toMatch(
    /deletes data: .*volume of PersistentVolumeClaim\/default\/data/,
  );
  const unreadable = parseScenario({ timeline: [{ apply: [source({ secretRef: { name: 'absent' } })] }] });
  expect(remedyOf(unreadable, 'recreate')).toMatchObject({ warning: undefined });
}, 60_000);
