import { valueAt } from '../../../src/engine/json.js';
import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { healthChecks, refer, selection } from './references.js';

export const Kustomization = defineFluxKind('Kustomization', {
  group: 'kustomize.toolkit.fluxcd.io',
  controller: 'kustomize-controller',
  plural: 'kustomizations',
  shortNames: ['ks'],
  cliNoun: 'kustomization',
  versions: { v1beta1: OLDEST, v1beta2: '0.18.0', v1: '2.0.0-rc.1' },
  installs: true,
  unmodelled: { kubeConfig: 'the other cluster is taken to accept everything' },
  references: (object) => [
    ...refer('source', object, object.spec?.sourceRef),
    ...refer('config', object, valueAt(object.spec, 'postBuild', 'substituteFrom')),
    ...healthChecks(object),
  ],
  selections: (object) => [selection('folder', object, 'path')],
  forceSettings: {
    onApplied: { path: ['metadata', 'annotations', 'kustomize.toolkit.fluxcd.io/force'], value: 'enabled' },
    own: { path: ['spec', 'force'], value: true },
  },
  driftRules: ['spec', 'ignore'],
  wording: /Applied revision|dry-run failed|kustomiz|[Hh]ealth check|Source artifact not found/,
});
