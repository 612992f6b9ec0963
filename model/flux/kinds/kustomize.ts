import { valueAt } from '../../../src/engine/json.js';
import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { healthChecks, refer } from './references.js';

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
  wording: /Applied revision|dry-run failed|kustomiz|[Hh]ealth check|Source artifact not found/,
});
