// From Flux 2.2, Alerts and Providers have no status, and only their finalizers are looked after.
// Source: notification-controller v1.2.2 and v1.9.3, internal/controller/{alert,provider}_controller.go and *_predicate.go.
import { assign } from 'xstate';
import type { ControllerDefinition, EventPredicate, Settings } from '../../runtime/definition.js';
import { fetchSetup } from '../common/fetch-stages.js';
import { hasFinalizer, withFinalizer } from '../common/finalizer.js';
import { fluxController } from '../common/reconcile-chart.js';
import type { FluxKind } from '../kinds/define.js';
import { Alert, Provider } from '../kinds/notification.js';
import { has } from './stages.js';

const stillHasFinalizer: EventPredicate = (_, after) => after !== null && hasFinalizer(after);

/** A Provider that is first listed with its finalizer is passed over, even if it is being deleted. */
const needsFinalizerChanged: EventPredicate = (before, after) =>
  after !== null && (!hasFinalizer(after) || (before !== null && after.metadata.deletionTimestamp !== undefined));

function staticController({ kind, groupKind }: FluxKind, keeps: (settings: Settings) => boolean): ControllerDefinition {
  const work = () =>
    fetchSetup({}).createMachine({
      context: ({ input }) => input,
      initial: 'settingFinalizer',
      states: {
        settingFinalizer: {
          type: 'final',
          entry: assign({ object: ({ context }) => withFinalizer(context.object, keeps(context.settings)) }),
        },
      },
    });
  return fluxController({
    name: `static-${kind.toLowerCase()}`,
    kind: groupKind,
    runs: (settings) => has({ settings }, 'staticAlerts'),
    passes: (before, after, settings) =>
      (keeps(settings) ? needsFinalizerChanged : stillHasFinalizer)(before, after, settings),
    finalizer: (settings) => (keeps(settings) ? 'patch' : 'none'),
    conclude: () => ({}),
    work,
  });
}

export const staticAlerts = staticController(Alert, () => false);
export const staticProviders = staticController(Provider, (settings) => has({ settings }, 'providerFinalizer'));
