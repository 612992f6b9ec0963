// Up to Flux 2.1. Source: notification-controller v0.16.0, v0.28.0 and v1.1.0, alert_controller.go.
import { and, assign } from 'xstate';
import { parseKey } from '../../kubernetes/object.js';
import type { Watch } from '../../runtime/definition.js';
import { call, stop, wrapping } from '../common/calls.js';
import { hasCondition } from '../common/conditions.js';
import { calling, errorStates, type FetchInput, fetchSetup, inRelease, met } from '../common/fetch-stages.js';
import { Alert, Provider } from '../kinds/notification.js';
import { referencedBy } from '../kinds.js';
import { say } from './messages.js';
import { failed, has, notificationController, succeeded } from './stages.js';

const validate = call(({ object }: FetchInput, client): void => {
  for (const key of referencedBy(object, 'source')) {
    const read = () => client.require(key, (provider) => hasCondition(provider, 'Ready', 'True'));
    if (!wrapping(client, say.providerMissing, parseKey(key), read)) stop(say.providerNotReady(parseKey(key), client));
  }
});

const work = () =>
  fetchSetup({ validate }).createMachine({
    context: ({ input }) => input,
    initial: 'validating',
    states: {
      validating: calling('validate', 'gettingProvider'),
      gettingProvider: {
        always: [
          { guard: and([met(say.providerMissing), inRelease('notificationRewrite')]), target: 'Requeue' },
          { guard: and([met(say.providerMissing), inRelease('notificationPatchHelper')]), target: 'Stalling' },
          { guard: met(say.providerMissing, say.providerNotReady), target: 'Generic' },
          { target: 'initialized' },
        ],
      },
      initialized: { type: 'final', entry: assign(({ context }) => succeeded(context, say.initialized({}, context))) },
      ...errorStates(failed),
    },
  });

/** The Alert reads its Provider from this informer on every release. */
const providerWatch: Watch = {
  kind: Provider.groupKind,
  passes: (before, after, settings) =>
    has({ settings }, 'notificationPatchHelper') && before?.metadata.generation !== after?.metadata.generation,
  references: (alert) => referencedBy(alert, 'source'),
};

export const alerts = notificationController({
  name: 'alert',
  kind: Alert.groupKind,
  runs: (settings) => !has({ settings }, 'staticAlerts'),
  watches: [providerWatch],
  work,
});
