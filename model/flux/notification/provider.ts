// Up to Flux 2.1. Source: notification-controller v0.16.0, v0.28.0 and v1.1.0, provider_controller.go and notifier/.
import { assign } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { type KubeObject, objectKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import { call, stop, wrapping } from '../common/calls.js';
import { calling, errorStates, type FetchInput, fetchSetup, met } from '../common/fetch-stages.js';
import { durationOf } from '../common/process-settings.js';
import { Provider } from '../kinds/notification.js';
import { textAt } from '../kinds/references.js';
import { say } from './messages.js';
import { failed, has, holdsKey, notificationController, readSecret, succeeded } from './stages.js';

const DEFAULT_INTERVAL = 10 * MINUTE;

/** By type, the complaint of a notifier that has no token. */
const WITHOUT_TOKEN = new Map([
  ['github', 'github token cannot be empty'],
  ['githubdispatch', 'github token cannot be empty'],
  ['gitlab', 'gitlab token cannot be empty'],
  ['gitea', 'gitea token cannot be empty'],
  ['bitbucket', 'bitbucket token cannot be empty'],
  ['azuredevops', 'azure devops token cannot be empty'],
  ['opsgenie', 'empty Opsgenie apikey/token'],
  ['datadog', 'token cannot be empty'],
  ['generic-hmac', 'HMAC key is empty'],
]);

/** Go's ParseRequestURI wants a scheme or a path. A bare word may stand for a value that is not seen. */
const lacksScheme = (url: string): boolean => url.includes('.') && !/^(\/|[a-z][a-z\d+.-]*:)/i.test(url);

function requireUrls({ spec }: KubeObject): void {
  if (!textAt(spec, 'address')) stop(say.invalidUrl({ field: 'address', url: '', error: 'empty url' }));
  for (const field of ['address', 'proxy']) {
    const url = textAt(spec, field) ?? '';
    if (lacksScheme(url)) stop(say.invalidUrl({ field, url, error: 'invalid URI for request' }));
  }
}

function secretIn(client: Client, { spec, metadata }: KubeObject, field: string): KubeObject | undefined {
  const name = textAt(spec, field, 'name');
  if (!name) return undefined;
  const key = objectKey('Secret', metadata.namespace, name);
  return wrapping(client, say.providerSecretUnreadable, {}, () => readSecret(client, key));
}

const validate = call(({ object }: FetchInput, client): void => {
  const { spec } = object;
  if (!spec?.secretRef && has(client, 'notificationRewrite')) requireUrls(object);
  const secret = secretIn(client, object, 'secretRef');
  const holds = (key: string): boolean => secret !== undefined && holdsKey(client, secret, key);
  if (!textAt(spec, 'address') && !holds('address')) stop(say.noAddress({}, client));
  const certificate = secretIn(client, object, 'certSecretRef');
  if (certificate && !holdsKey(client, certificate, 'ca.crt', 'caFile')) {
    stop(say.noCertificate(certificate.metadata, client));
  }
  const error = WITHOUT_TOKEN.get(String(spec?.type));
  if (error && !holds('token')) stop(say.notifierRefuses({ error }, client));
});

const work = () =>
  fetchSetup({ validate }).createMachine({
    context: ({ input }) => input,
    initial: 'validating',
    states: {
      validating: calling('validate', 'checkingUrls'),
      checkingUrls: { always: [{ guard: met(say.invalidUrl), target: 'Stalling' }, { target: 'checkingCredentials' }] },
      checkingCredentials: {
        always: [
          {
            guard: met(say.providerSecretUnreadable, say.noAddress, say.noCertificate, say.notifierRefuses),
            target: 'Generic',
          },
          { target: 'initialized' },
        ],
      },
      initialized: {
        type: 'final',
        entry: assign(({ context }) =>
          succeeded(context, say.initialized({}, context), durationOf(context.object.spec?.interval, DEFAULT_INTERVAL)),
        ),
      },
      ...errorStates(failed, { actions: ['explainStall'] }),
    },
  });

export const providers = notificationController({
  name: 'provider',
  kind: Provider.groupKind,
  runs: (settings) => !has({ settings }, 'staticAlerts'),
  work,
});
