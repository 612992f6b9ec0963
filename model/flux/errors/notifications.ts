import { say } from '../notification/messages.js';
import { cause, controllerLog, defineSites } from './site.js';

const LOG = controllerLog('notification-controller');
const DELIVERY = /notification|postMessage|commit status|dispatch|failed to execute request/i;

export const NOTIFICATIONS = defineSites(
  'notification-controller v0.16.0 to v1.9.3 internal/server, internal/notifier and internal/controller',
  {
    providerMissing: {
      says: ["Provider.notification.toolkit.fluxcd.io '{name}' not found", 'provider {path} is not ready'],
      on: ['Alert'],
      means: 'The Provider of the Alert was not found in the same namespace, or is not Ready.',
      retry: 'futile',
      fix: 'Create the Provider in the namespace of the Alert, or correct spec.providerRef.',
      check: 'kubectl get providers.notification.toolkit.fluxcd.io --all-namespaces',
      needs: ['absent'],
    },
    noAddress: {
      says: [
        'provider has no address',
        say.noAddress,
        'invalid hook URL',
        'invalid {service} hook URL',
        'invalid address',
        'invalid URI for request',
      ],
      role: 'opaque',
      means: 'The Provider has no valid address, in spec.address or under the key address of its Secret.',
      retry: 'futile',
      fix: 'Give the whole URL under exactly that key, with no line break or quotes around it.',
    },
    providerSettings: {
      says: [
        'token cannot be empty',
        'github token or github app details must be specified',
        'invalid repository id',
        'provider {type} not supported',
        'channel cannot be empty',
        'HMAC key is empty',
      ],
      means: 'The Provider lacks something that its type needs.',
      retry: 'futile',
      fix: "Put the token under the key token of its Secret. For commit statuses, the address is the repository's https:// URL.",
    },
    slackRefuses: {
      says: ['Slack responded with error', 'channel_not_found', 'not_in_channel', 'invalid_auth', 'not_authed'],
      role: 'opaque',
      means: 'Slack refused the message.',
      retry: 'futile',
      fix: 'Invite the bot to spec.channel, and give its token under the key token.',
    },
    deliveryRefused: {
      says: [
        'request failed with status code',
        'could not create commit status',
        'could not list commit statuses',
        'unable to create commit status',
        'unable to list commit status',
        'giving up after {count} attempt',
      ],
      within: new RegExp(
        `^(?!.*source-controller|.*(?:x509|dial tcp|no such host))(?=.*(?:${DELIVERY.source}|request failed))`,
        'i',
      ),
      role: 'opaque',
      means: 'The service of the Provider did not accept the notification. Flux does not send it again.',
      retry: 'futile',
      causes: [
        cause(
          'The token is wrong, has expired, or may not write there.',
          'Renew it, with the right to post or to set commit statuses.',
          { clue: /\b40[13]\b/ },
        ),
        cause(
          'The address is wrong or retired, or the commit is not in that repository.',
          'Correct the address, and let the Alert name only objects from that repository.',
          { clue: /\b(?:404|410|422)\b/ },
        ),
        cause(
          'The service does not take what this type of Provider sends, or a field is too long for it.',
          'Choose the type that fits the address, and upgrade Flux.',
          { clue: /\b400\b/ },
        ),
      ],
      check: LOG,
    },
    deliveryTimedOut: {
      says: ['context deadline exceeded', 'i/o timeout'],
      within: /send notification|postMessage/,
      role: 'opaque',
      means: 'The notification was not accepted within the timeout of the Provider, 15 seconds by default.',
      retry: 'hopeful',
      causes: [
        cause(
          'The address cannot be reached from the pod, or only through a proxy.',
          'Allow the traffic, or set the proxy.',
        ),
        cause('The service answers with a server error, which is retried until the time is over.', 'See its log.'),
        cause('The service answers only once it has done its work.', 'Raise spec.timeout.'),
      ],
      check: LOG,
    },
    noRevision: {
      says: ['missing revision metadata', 'failed to extract commit hash from'],
      means: 'A commit status needs a Git commit, and this event has none.',
      retry: 'futile',
      fix: 'Let the Alert name only Kustomizations whose source is a GitRepository, or an OCI artifact with its origin revision.',
    },
    noAlertMatches: {
      says: ['no alerts found for the involved object'],
      on: ['Alert'],
      role: 'sequel',
      means: 'An event arrived, and no Alert matches it. That is normal for objects that nobody wants alerts on.',
      retry: 'futile',
      causes: [
        cause(
          "spec.eventSources does not cover the object. An entry without a namespace means the Alert's own, and * works only for names.",
          'Add an entry for each kind and namespace.',
        ),
        cause(
          "A webhook is sent to the port for Flux's own events, where it is taken for one.",
          'Route it to the Service webhook-receiver.',
          { given: /webhook|receiver/i, clue: /"(?:reconciler kind|kind)":""/ },
        ),
        cause('eventSeverity, inclusionList or exclusionList filters the event out.', 'Loosen the filter.'),
        cause('The Alert is suspended, or on old releases is not Ready.', 'Resume or mend it.'),
      ],
      check: 'kubectl get alerts --all-namespaces -o yaml',
    },
    signatureInvalid: {
      says: [
        'signature header is invalid',
        'unable to validate HMAC signature',
        'does not match the receiver token',
        'payload signature check failed',
        'invalid Nexus signature',
        'signature is missing from header',
        'cannot authenticate GCR request',
      ],
      on: ['Receiver'],
      role: 'opaque',
      means: 'The webhook is not signed with the token of the Receiver.',
      retry: 'futile',
      causes: [
        cause(
          'The secret at the sender differs from the key token of the Secret, if only by a line break.',
          'Set both to the same value.',
        ),
        cause(
          'spec.type is not that of the sender, or the request has another content type.',
          'Correct the type, and send application/json.',
        ),
      ],
    },
    eventNotListed: {
      says: ["event '{name}' is not authorised"],
      on: ['Receiver'],
      means: 'The sender sent a type of event that spec.events does not list.',
      retry: 'futile',
      fix: 'Add it, spelt as the message has it.',
    },
    payloadUnreadable: {
      says: ['cannot decode {sender} webhook'],
      on: ['Receiver'],
      role: 'opaque',
      means: 'The body of the webhook is not what spec.type expects.',
      retry: 'futile',
      fix: 'Correct the type, or use generic.',
    },
    receiverTarget: {
      says: [
        'apiVersion must be specified for kind',
        'matchLabels field not set when using wildcard',
        'failed to annotate resource',
        'resources found with matching labels',
      ],
      on: ['Receiver'],
      role: 'vague',
      means: 'An entry of spec.resources does not lead to an object.',
      retry: 'futile',
      fix: 'Correct its apiVersion, kind, name and namespace. The name * needs matchLabels.',
    },
    eventsNotPosted: {
      says: ['unable to record event', 'unable to send event'],
      role: 'opaque',
      means:
        'A controller could not hand an event to notification-controller. That loses alerts, and slows reconciles.',
      retry: 'hopeful',
      causes: [
        cause('notification-controller is not installed or not running.', 'Start it, or drop --events-addr.'),
        cause(
          'DNS, a NetworkPolicy or a proxy keeps the request from it.',
          'Check the cluster domain, and add .cluster.local. to NO_PROXY.',
        ),
        cause('It dropped the event as a duplicate, which is harmless.', 'Nothing.', { only: /429/, clue: /./ }),
      ],
    },
  },
  ['Provider', 'Alert'],
);
