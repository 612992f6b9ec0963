import { defineMessages } from '../common/messages.js';

const failed = <const Text extends string>(text: Text) =>
  ({ notificationPatchHelper: ['ValidationFailed', text], otherwise: ['ReconciliationFailed', text] }) as const;

const TERMINAL = 'Reconciliation failed terminally due to configuration error';

export const say = defineMessages(
  'notification-controller v0.16.0, v0.28.0, v1.1.0 and v1.9.3, {alert,provider,receiver}_controller.go',
  {
    progressing: { notificationRewrite: ['Progressing', 'Reconciliation in progress'], otherwise: ['Progressing', ''] },
    initialized: { notificationPatchHelper: ['Succeeded', 'Initialized'], otherwise: ['Initialized', 'Initialized'] },
    receiverReady: {
      notificationRewrite: ['Succeeded', 'Receiver initialized for path: {path}'],
      notificationPatchHelper: ['Initialized', 'Receiver initialized with URL: {path}'],
      otherwise: ['Initialized', 'Receiver initialised with URL: {path}'],
    },
    tokenUnreadable: ['TokenNotFound', "unable to read token from secret '{namespace}/{name}' error: {error}"],
    tokenMissing: ['TokenNotFound', "invalid '{namespace}/{name}' secret data: required fields 'token'"],
    invalidFilter: [
      'InvalidCELExpression',
      `${TERMINAL}: invalid {filter}: failed to parse the CEL expression '{expression}'`,
    ],
    providerMissing: {
      notificationRewrite: ['Failed', "failed to get provider '{namespace}/{name}': {error}"],
      notificationPatchHelper: ['ValidationFailed', "failed to get provider '{namespace}/{name}': {error}"],
      otherwise: ['ReconciliationFailed', 'failed to get provider {namespace}/{name}, error: {error}'],
    },
    providerNotReady: {
      notificationRewrite: ['Failed', 'provider {namespace}/{name} is not ready'],
      ...failed('provider {namespace}/{name} is not ready'),
    },
    invalidUrl: ['InvalidURL', 'invalid {field} {url}: parse "{url}": {error}'],
    providerSecretUnreadable: failed('failed to read secret, error: {error}'),
    noAddress: failed("no address found in 'spec.address' nor in `spec.secretRef`"),
    noCertificate: failed("no 'ca.crt' key found in secret '{name}'"),
    notifierRefuses: failed('failed to initialize provider, error: {error}'),
  },
);
