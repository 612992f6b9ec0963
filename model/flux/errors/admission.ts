import { cause, defineSites } from './site.js';

/** Webhooks and policies that the API server asks. */
export const ADMISSION = defineSites(
  'kubernetes/apiserver and kubernetes/apimachinery, as of 1.34; controller-runtime pkg/client/apiutil; fluxcd/pkg ssa/v0.76.1',
  {
    webhookDown: {
      says: ['failed calling webhook', 'failed calling admission webhook', 'conversion webhook for'],
      role: 'opaque',
      means: 'The API server could not get an answer from the webhook in the message, so it refuses the object.',
      retry: 'hopeful',
      causes: [
        cause(
          "The webhook's certificate is not trusted: its caBundle is missing, stale, or overwritten from Git.",
          'Let its operator inject the caBundle again, and keep that field out of Git.',
          { only: /x509|tls/, clue: /./ },
        ),
        cause(
          "The webhook's pods are not running yet. If they are applied together with this object, they may never be.",
          'Install the webhook first, in a Kustomization or a HelmRelease that this one depends on.',
          { clue: /no endpoints available|connection refused/ },
        ),
        cause('Its operator was removed, and the webhook configuration was left behind.', 'Delete the configuration.', {
          clue: /service \S+ not found/,
        }),
        cause("A firewall or a NetworkPolicy keeps the control plane from the webhook's port.", 'Allow that port.', {
          clue: /deadline exceeded|i\/o timeout|Timeout exceeded/i,
        }),
      ],
      check: 'kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations,endpoints --all-namespaces',
    },
    webhookDenies: {
      says: [
        'denied the request',
        'denied request:',
        'violates PodSecurity',
        'exceeded quota',
        'unable to validate against any',
      ],
      role: 'opaque',
      means: 'An admission webhook or policy refuses the object, for the reason that the message gives.',
      retry: 'futile',
      causes: [
        cause('The object breaks that rule.', 'Change the object, or the policy.'),
        cause(
          'The rule needs another object that is applied together with this one, and a dry run creates nothing.',
          'Apply the other object first, in a Kustomization that this one depends on.',
          { clue: /denied the request.{0,200}(?:not found|not exist)/ },
        ),
        cause(
          'The change is one that the webhook allows only on a new object.',
          'Recreate the object, as with the annotation kustomize.toolkit.fluxcd.io/force: enabled.',
          { only: /immutable|cannot be (?:changed|updated|modified)/i, clue: /./ },
        ),
      ],
    },
    webhookHasSideEffects: {
      says: ['does not support dry run'],
      means:
        'Flux tries each object in a dry run, which the API server refuses if a webhook has sideEffects other than None or NoneOnDryRun.',
      retry: 'futile',
      fix: 'Set sideEffects: None or NoneOnDryRun in the configuration of that webhook, or upgrade its operator.',
    },
    forbidden: {
      says: ["' is forbidden: "],
      role: 'sequel',
      means: 'The API server forbids the request, for the reason that the message gives.',
      retry: 'futile',
      fix: 'Change the object, or the quota, limit or policy that the message names.',
    },
  },
);
