import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findClusters } from '../../src/gitops/find-clusters.js';
import { configMap, helmRelease, kustomization, manifest, overlay, repository } from './repository.js';

const root = (path: string) => kustomization('flux-system', { path });
const instance = (path: string) =>
  manifest('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux-system/flux', { spec: { sync: { path } } });
const apps = { 'apps/a.yaml': configMap('default/a') };

const LAYOUTS = {
  'flux bootstrap': [
    {
      'envs/eu/flux-system/gotk-sync.yaml': root('./envs/eu'),
      'envs/eu/flux-system/kustomization.yaml': overlay({ resources: ['gotk-sync.yaml'] }),
      'envs/us/flux-system/gotk-sync.yaml': '# To be filled in.\n',
      '.archive/old/flux-system/gotk-sync.yaml': root('./.archive/old'),
    },
    ['envs/eu', 'envs/us'],
  ],
  'a bootstrap at the top': [{ 'flux-system/gotk-sync.yaml': root('./'), ...apps }, ['.']],
  'a bootstrap in a shared base': [
    {
      'base/flux-system/gotk-sync.yaml': root(`./sites/\${SITE}`),
      'base/flux-system/kustomization.yaml': overlay({ resources: ['gotk-sync.yaml'] }),
      'sites/a/kustomization.yaml': overlay({ resources: ['../../base/flux-system'] }),
      'sites/b/kustomization.yaml': overlay({ resources: ['../../base/flux-system'] }),
    },
    ['sites/a', 'sites/b'],
  ],
  'a FluxInstance, for an artifact of one folder': [
    { 'k8s/setup/instance.yaml': instance('entry'), 'k8s/entry/apps.yaml': kustomization('apps') },
    ['k8s/entry'],
  ],
  "the values of the FluxInstance's chart": [
    {
      'apps/flux.yaml': helmRelease('flux-system/flux', { values: { instance: { sync: { path: 'entry' } } } }),
      'entry/apps.yaml': kustomization('apps'),
    },
    ['entry'],
  ],
  'clusters with no bootstrap, and their base': [
    {
      'clusters/base/apps.yaml': kustomization('apps'),
      'clusters/prod/kustomization.yaml': overlay({ resources: ['../base/apps.yaml'] }),
      'clusters/test/apps.yaml': kustomization('team', {
        path: './',
        sourceRef: { kind: 'GitRepository', name: 'team' },
      }),
      'clusters/notes/values.yaml': 'size: 3\n',
      'apps/clusters/postgres/release.yaml': helmRelease('default/postgres'),
    },
    ['clusters/prod', 'clusters/test'],
  ],
  'a root Kustomization with no flux-system folder': [
    {
      'deploy/root.yaml': kustomization('root', { path: './apps' }),
      'apps/web.yaml': kustomization('web'),
      'web/a.yaml': configMap('a'),
    },
    ['deploy'],
  ],
};

function foundIn(files, from = '.') {
  const { root } = repository({ ...files, '.git/HEAD': '' });
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(root, from));
  onTestFinished(() => cwd.mockRestore());
  return findClusters();
}

it.each(Object.entries(LAYOUTS))('finds the clusters of %s', (_, [files, expected]) => {
  expect(foundIn(files)).toEqual(expected);
});

it('names them from the current folder', () => {
  expect(foundIn(LAYOUTS['flux bootstrap'][0], 'envs/us')).toEqual(['../eu', '.']);
});

it('says so if there is none', () => {
  expect(() => foundIn(apps)).toThrow(/found no cluster here/);
});
