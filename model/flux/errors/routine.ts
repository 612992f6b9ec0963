import * as helm from '../helm/messages.js';
import { cause, controllerLog, defineSites } from './site.js';

/** What controllers log in the course of their work. */
export const ROUTINE = defineSites(
  'kustomize-controller, helm-controller and source-controller internal/controller; fluxcd/pkg ssa and http/fetch',
  {
    repeatedDrift: {
      says: [
        helm.atomic.drifted,
        'has drifted from the desired state',
        "running 'correct cluster drift'",
        'Cluster state of release {release} has been corrected',
      ],
      on: ['HelmRelease'],
      role: 'routine',
      means: 'Drift detection finds again and again that the cluster differs from the release.',
      retry: 'futile',
      causes: [
        cause(
          'Another controller or a webhook keeps changing a field that the chart sets, such as replicas or a caBundle.',
          'List that path in spec.driftDetection.ignore.',
        ),
        cause(
          'The correction does not take, because the API server drops or rewrites the value.',
          'Correct the value in the chart, or ignore its path.',
        ),
      ],
      check: `${controllerLog('helm-controller')}  # with --log-level=debug it logs the patch`,
    },
    repeatedDriftUpgrade: {
      says: [helm.legacy.drifted],
      on: ['HelmRelease'],
      role: 'routine',
      until: '2.2.0',
      means: 'Drift detection finds again and again that an object differs from the release, and upgrades each time.',
      retry: 'futile',
      fix: 'Label the object helm.toolkit.fluxcd.io/driftDetection: disabled.',
    },
    repeatedApply: {
      says: ['/{name} configured'],
      within: /^(?:server-side apply completed: )?[A-Z]\w+\/\S+ configured/,
      on: ['Kustomization'],
      role: 'routine',
      means: 'The same object is changed by one reconcile after another, so it drifts from Git in between.',
      retry: 'hopeful',
      causes: [
        cause(
          'Another controller, a webhook or a second Kustomization keeps changing a field that Git sets.',
          'Take the field out of Git, or leave the object to one owner.',
        ),
        cause(
          'The manifest has a value that the API server rewrites, such as an empty list, a null or a quantity.',
          'Write the value as the server stores it.',
        ),
      ],
      check: 'kubectl get KIND NAME -o yaml --show-managed-fields',
    },
    repeatedPrune: {
      says: ['garbage collection completed: {object} deleted'],
      on: ['Kustomization'],
      role: 'routine',
      means: 'The same object is deleted by one reconcile after another.',
      retry: 'futile',
      causes: [
        cause(
          'It is marked ssa: IfNotPresent, and its manifest has a namespace although its kind has none, so the inventory lists it under two names.',
          'Take the namespace out of the manifest.',
        ),
      ],
    },
    artifactsCollected: {
      says: ['garbage collected {count} artifacts'],
      role: 'routine',
      means: "Nothing was deleted from the cluster. This counts old files on source-controller's own disk.",
      retry: 'passing',
    },
    repeatedFinalizer: {
      says: ['prefer a domain-qualified finalizer name'],
      role: 'routine',
      means: 'The controller has to add its finalizer again and again, so something keeps taking it off.',
      retry: 'futile',
      fix: 'Stop whatever replaces the object, such as kubectl replace or a Helm upgrade with force.',
      needs: ['replaced'],
    },
  },
);
