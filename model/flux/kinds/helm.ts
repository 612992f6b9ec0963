import { isJsonObject, valueAt } from '../../../src/engine/json.js';
import { objectKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer, textAt } from './references.js';
import { HelmChart } from './source.js';

export const HelmRelease = defineFluxKind('HelmRelease', {
  group: 'helm.toolkit.fluxcd.io',
  controller: 'helm-controller',
  plural: 'helmreleases',
  shortNames: ['hr'],
  cliNoun: 'helmrelease',
  // Source: flux2 v2.2.0, cmd/flux/reconcile.go.
  reconcileFlags: { reset: '2.2.0', force: '2.2.0' },
  versions: { v2beta1: OLDEST, v2beta2: '2.2.0', v2: '2.3.0' },
  installs: true,
  unmodelled: {
    kubeConfig: 'the other cluster is taken to accept everything',
    'rollback.recreate': 'a rollback restarts no pod',
  },
  references: (object) => [
    ...refer('source', object, [object.spec?.chartRef ?? {}, valueAt(object.spec, 'chart', 'spec', 'sourceRef') ?? {}]),
    ...refer('config', object, object.spec?.valuesFrom),
    ...['targetNamespace', 'storageNamespace']
      .flatMap((field) => textAt(object.spec, field) ?? [])
      .map((name) => ({ role: 'namespace', key: objectKey('Namespace', '', name) }) as const),
  ],
  keyReferences: (object) =>
    asList(object.spec?.valuesFrom).flatMap((entry, index) =>
      refer('config', object, entry).map(({ key }) => ({
        object: key,
        key: textAt(entry, 'valuesKey') ?? 'values.yaml',
        path: ['spec', 'valuesFrom', index, 'valuesKey'],
      })),
    ),
  retrySettings: ({ status }) =>
    ['install', 'upgrade']
      .filter((action) => status?.[`${action}Failures`])
      .flatMap((action) => [
        { path: ['spec', action, 'strategy', 'name'], value: 'RetryOnFailure' },
        { path: ['spec', action, 'remediation', 'retries'], value: -1 },
      ]),
  driftRules: ['spec', 'driftDetection', 'ignore'],
  creates: {
    kind: HelmChart.kind,
    template: ['spec', 'chart', 'spec'],
    // The HelmChart is made in the namespace of its source.
    keys: ({ metadata: { namespace = '', name }, spec }) => {
      const home = textAt(spec, 'chart', 'spec', 'sourceRef', 'namespace') ?? namespace;
      return isJsonObject(spec?.chart) ? [objectKey(HelmChart.groupKind, home, `${namespace}-${name}`)] : [];
    },
  },
  wording:
    /Helm (?:install|upgrade|rollback|uninstall)|HelmChart '|Release reconciliation|retries exhausted|last release/,
});
