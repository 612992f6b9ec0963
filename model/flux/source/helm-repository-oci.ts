import { assign, setup } from 'xstate';
import type { KubeObject } from '../../kubernetes/object.js';
import { schemeOf } from '../../remotes/address.js';
import { Session, type Slow } from '../../remotes/session.js';
import { loginError } from '../../remotes/wording.js';
import { withoutConditions, withStatus } from '../common/conditions.js';
import { call, hasFinalizer, type PassEmitted, withFinalizer } from '../common/pass.js';
import { artifactOf } from './artifact.js';
import { has } from './behaviours.js';
import { type HelmRepositorySpec, helmIdentity, isOci } from './helm-access.js';
import { HELM_REPOSITORY } from './helm-repository.js';
import { type Problem, stop } from './problem.js';
import { type FetchInput, type SourceContext, STALLED } from './source-chart.js';
import { removeArtifacts, sourceController } from './source-controller.js';
import { intervalOf, marked, retried, succeeded, timeoutOf } from './summary.js';

const READY = { reason: 'Succeeded', message: 'Helm repository is ready' };

const logIn = call(({ object, waited }: FetchInput, client) => {
  const spec: HelmRepositorySpec = object.spec ?? {};
  const { url = '' } = spec;
  if (schemeOf(url) !== 'oci') {
    client.cause(STALLED);
    stop({
      reason: 'URLInvalid',
      message: `URL scheme '${schemeOf(url)}' in '${url}' is not supported`,
      retry: 'stall',
    });
  }
  const identity = helmIdentity(client, spec, `${object.metadata.namespace}/${spec.secretRef?.name}`);
  if (!identity.credential) return;
  const refusal = new Session(client, url, { timeout: timeoutOf(spec), waited }).request('login', identity);
  if (!refusal) return;
  stop({
    reason: 'AuthenticationFailed',
    message: `failed to login to registry '${url}': ${loginError(refusal, url)}`,
  });
});

/** What a repository that was of the default type leaves behind. */
const withoutIndex = (object: KubeObject): KubeObject =>
  withStatus(withoutConditions(object, 'ArtifactInStorage', 'FetchFailed'), { artifact: undefined });

const stages = setup({
  types: { context: {} as SourceContext, input: {} as SourceContext, emitted: {} as PassEmitted },
  actors: { logIn, removeArtifacts },
  guards: { hasIndex: ({ context }) => artifactOf(context.object) !== undefined },
  delays: { remoteAnswers: ({ context }) => context.wait ?? 0 },
});

/** It only logs in, and without credentials contacts nobody. Source: source-controller v1.0.1, helmrepository_controller_oci.go. */
const work = stages.createMachine({
  id: 'ociHelmRepository',
  context: ({ input }) => input,
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'hasIndex', target: 'removingIndex' }, { target: 'loggingIn' }] },
    removingIndex: { invoke: { src: 'removeArtifacts', input: null, onDone: 'loggingIn' } },
    loggingIn: {
      entry: assign({ object: ({ context }) => withoutIndex(context.object) }),
      invoke: {
        src: 'logIn',
        input: ({ context }) => ({ object: context.object, waited: context.wait !== undefined }),
        onDone: 'ready',
        onError: [
          {
            guard: ({ event }) => (event.error as Slow).wait !== undefined,
            target: 'awaitingRemote',
            actions: assign({ wait: ({ event }) => (event.error as Slow).wait }),
          },
          {
            target: 'failed',
            actions: assign(({ context: { object, settings }, event }) => {
              const problem = event.error as Problem;
              return retried(marked(object, 'Ready', 'False', problem), problem, settings);
            }),
          },
        ],
      },
    },
    awaitingRemote: { after: { remoteAnswers: 'loggingIn' } },
    ready: {
      type: 'final',
      entry: assign(({ context: { object } }) => ({
        object: succeeded(object, READY),
        result: { after: intervalOf(object) },
      })),
    },
    failed: { type: 'final' },
  },
});

/** Source: source-controller v1.9.1, helmrepository_controller.go, migrationToStatic. */
const migration = stages.createMachine({
  id: 'staticHelmRepository',
  context: ({ input }) => input,
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'hasIndex', target: 'removingIndex' }, { target: 'emptied' }] },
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
