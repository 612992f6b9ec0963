import { assign, or } from 'xstate';
import type { KubeObject } from '../../kubernetes/object.js';
import { schemeOf } from '../../remotes/address.js';
import { Session } from '../../remotes/session.js';
import { loginError } from '../../remotes/wording.js';
import { call, stop } from '../common/calls.js';
import { withoutConditions, withStatus } from '../common/conditions.js';
import { calling, errorStates, type FetchInput, fetchSetup, met } from '../common/fetch-stages.js';
import { hasFinalizer, withFinalizer } from '../common/finalizer.js';
import { acknowledgeRequest } from '../common/reconcile-chart.js';
import { has } from './behaviours.js';
import { credentialsUnusable, type HelmRepositorySpec, helmIdentity, isOci } from './helm-auth.js';
import { HELM_REPOSITORY } from './helm-repository.js';
import { ociHelmRepository as say } from './messages.js';
import { removeArtifacts, sourceController } from './source-controller.js';
import { failedAfterRewrite, observedIfSettled, pollInterval, remoteTimeout, succeeded } from './summary.js';

const logIn = call(({ object, waited }: FetchInput, client) => {
  const spec: HelmRepositorySpec = object.spec ?? {};
  const { url = '' } = spec;
  if (schemeOf(url) !== 'oci') stop(say.schemeUnsupported({ scheme: schemeOf(url), url }));
  const identity = helmIdentity(client, spec);
  if (!identity.credential) return;
  const refusal = new Session(client, url, { timeout: remoteTimeout(spec), waited }).request('login', identity);
  if (refusal) stop(say.loginFailed({ url, error: loginError(refusal, url) }));
});

/** What a repository that was of the default type leaves behind. */
const withoutIndex = (object: KubeObject): KubeObject =>
  withStatus(withoutConditions(object, 'ArtifactInStorage', 'FetchFailed'), { artifact: undefined });

const stages = fetchSetup({ logIn, removeArtifacts });

/** It only logs in, and without credentials contacts nobody. Source: source-controller v1.0.1, helmrepository_controller_oci.go. */
const work = stages.createMachine({
  id: 'ociHelmRepository',
  context: ({ input }) => input,
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'hasArtifact', target: 'removingIndex' }, { target: 'droppingStatus' }] },
    removingIndex: { invoke: { src: 'removeArtifacts', input: null, onDone: 'droppingStatus' } },
    droppingStatus: { entry: assign({ object: ({ context }) => withoutIndex(context.object) }), always: 'loggingIn' },
    loggingIn: calling('logIn', 'authenticating', 'awaitingRemote'),
    awaitingRemote: { after: { remoteAnswers: 'loggingIn' } },
    authenticating: {
      always: [
        { guard: met(say.schemeUnsupported), target: 'Stalling' },
        { guard: or([credentialsUnusable, met(say.loginFailed)]), target: 'Generic' },
        { target: 'ready' },
      ],
    },
    ready: {
      type: 'final',
      entry: assign(({ context: { object } }) => ({
        object: succeeded(object, say.ready({})),
        result: { after: pollInterval(object) },
      })),
    },
    ...errorStates(failedAfterRewrite, { actions: ['explainStall'] }),
  },
});

/** Source: source-controller v1.9.1, helmrepository_controller.go, migrationToStatic. */
const migration = stages.createMachine({
  id: 'staticHelmRepository',
  context: ({ input }) => input,
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'hasArtifact', target: 'removingIndex' }, { target: 'emptied' }] },
    removingIndex: { invoke: { src: 'removeArtifacts', input: null, onDone: 'emptied' } },
    emptied: {
      type: 'final',
      entry: assign({ object: ({ context }) => ({ ...withFinalizer(context.object, false), status: {} }) }),
    },
  },
});

export const ociHelmRepositories = sourceController({
  name: 'helmrepository-oci',
  kind: HELM_REPOSITORY,
  runs: (settings) => !has({ settings }, 'staticOciHelmRepositories'),
  handles: (object, settings) => isOci({ settings }, object.spec),
  conclude: ({ object }) => ({ object: acknowledgeRequest(observedIfSettled(object)) }),
  work,
});

export const staticHelmRepositories = sourceController({
  name: 'helmrepository-static',
  kind: HELM_REPOSITORY,
  runs: (settings) => has({ settings }, 'staticOciHelmRepositories'),
  handles: (object, settings) =>
    isOci({ settings }, object.spec) && (hasFinalizer(object) || Object.keys(object.status ?? {}).length > 0),
  passes: () => true,
  finalizer: () => 'none',
  conclude: () => ({}),
  work: migration,
});
