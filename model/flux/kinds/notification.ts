import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer } from './references.js';

const notification = {
  group: 'notification.toolkit.fluxcd.io',
  controller: 'notification-controller',
  shortNames: [],
} as const;

const versions = { v1beta1: OLDEST, v1beta2: '0.38.0', v1beta3: '2.2.0' };

export const Provider = defineFluxKind('Provider', {
  ...notification,
  plural: 'providers',
  cliNoun: 'alert-provider',
  versions,
  staticSince: versions.v1beta3,
});

export const Alert = defineFluxKind('Alert', {
  ...notification,
  plural: 'alerts',
  cliNoun: 'alert',
  versions,
  staticSince: versions.v1beta3,
  references: (object) => refer('source', object, object.spec?.providerRef, Provider.groupKind),
});

export const Receiver = defineFluxKind('Receiver', {
  ...notification,
  plural: 'receivers',
  cliNoun: 'receiver',
  versions: { v1beta1: OLDEST, v1beta2: '0.38.0', v1: '2.0.0-rc.1' },
  unmodelled: {
    resources: 'no webhook arrives, so the objects keep to their intervals',
    resourceFilter: 'only its syntax is checked',
    'resources.filter': 'only its syntax is checked',
    oidcProviders: 'their expressions are taken to compile',
  },
  keyReferences: (object) =>
    refer('config', object, object.spec?.secretRef, 'Secret').map(({ key }) => ({ object: key, key: 'token' })),
  wording: /Receiver initiali[sz]ed|unable to read token from secret/,
});
