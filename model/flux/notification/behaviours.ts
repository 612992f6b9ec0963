import type { BehaviourTable } from '../common/process-settings.js';
import { priorityQueue, retryDelayFlags, secretsFromInformer } from '../common/shared-behaviours.js';
import { Alert } from '../kinds/notification.js';

const nc = (version: string, file: string): string => `notification-controller ${version} ${file}`;

export const BEHAVIOURS = {
  notificationPatchHelper: {
    from: '0.24.0',
    source: nc('v0.19.0', 'controllers/alert_controller.go'),
    about:
      'Objects can be suspended, and show Reconciling. An Alert whose Provider is missing stalls until that comes.',
  },
  notificationFinalizers: {
    from: '0.34.0',
    source: nc('v0.26.0', 'controllers/alert_controller.go'),
    about: 'Objects have a finalizer. Until the rewrite, a suspended object keeps it.',
  },
  notificationRewrite: {
    from: '0.38.0',
    source: nc('v0.30.0', 'controllers/provider_controller.go'),
    about:
      'Providers and Receivers have an interval, an invalid address stalls, and an Alert retries a missing Provider.',
  },
  staticAlerts: {
    from: Alert.staticSince,
    source: nc('v1.2.2', 'internal/controller/alert_controller.go'),
    about: 'Alerts and Providers have no status, and lose their finalizer.',
  },
  providerFinalizer: {
    from: '2.6.0',
    source: nc('v1.6.0', 'internal/controller/provider_predicate.go'),
    about: 'A Provider has a finalizer again. A controller that starts ignores the Providers that have it.',
  },
  receiverWatchesSecret: {
    from: '2.7.0',
    source: nc('v1.7.1', 'internal/controller/receiver_controller.go'),
    about: 'A change to a Secret with the watch label wakes its Receivers.',
  },
  retryDelayFlags: retryDelayFlags('0.32.0', nc('v0.25.1', 'main.go')),
  priorityQueue,
  cachesSecrets: secretsFromInformer('0.39.0', nc('v0.31.0', 'main.go')),
} as const satisfies BehaviourTable;

export type NotificationBehaviour = keyof typeof BEHAVIOURS;
