import { and, assign, emit } from 'xstate';
import { valueAt } from '../../../src/engine/json.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { someVersionIn } from '../../remotes/versions.js';
import type { Client } from '../../runtime/client.js';
import type { Watch } from '../../runtime/definition.js';
import { call, type ReconcileError, stop, wrapping } from '../common/calls.js';
import { withoutConditions, withStatus } from '../common/conditions.js';
import {
  calling,
  errorStates,
  type FetchContext,
  type FetchInput,
  fetchSetup,
  inRelease,
  met,
  type ReportError,
} from '../common/fetch-stages.js';
import { crossesNamespaces, dependencyDelay } from '../common/process-settings.js';
import { lacksIdentityGate } from '../source/credentials.js';
import { pollInterval } from '../source/summary.js';
import { type AccessFrom, accessError } from './access.js';
import { has } from './behaviours.js';
import { imageController, imageReady, reflectorFailed } from './image-controller.js';
import { checkImageName, type ImageSpec } from './image-scan.js';
import { type ImageRef, reflectsDigest, reported, withDigest } from './latest-image.js';
import { repository as repositorySays, policy as say } from './messages.js';
import { IMAGE_POLICY, IMAGE_REPOSITORY, indexedUnder, POLICY_CONTROLLER, repositoryKey } from './policy-index.js';
import { filterError, type PolicySpec, policyError, selectTag } from './select-tag.js';
import { storedTags } from './tag-database.js';

// Source: image-reflector-controller v0.15.0, v0.29.1 and v1.2.0, imagepolicy_controller.go.

type Repository = { readonly spec: ImageSpec & { readonly accessFrom?: AccessFrom }; readonly canonicalName?: string };

/** Before it gives up on an empty database, a policy reads it again after 1s, 1.5s and 2.25s. */
const REREADING = 4750;

function readRepository(client: Client, policy: KubeObject, key: ObjectKey): Repository {
  const { namespace, name } = parseKey(key);
  if (crossesNamespaces(client.settings, policy, key)) stop(say.crossNamespaceBlocked({ namespace, name }, client));
  const repository = client.getCached(
    key,
    ({ spec, status }): Repository => ({
      spec: { image: name, ...spec },
      canonicalName: status?.canonicalImageName as string | undefined,
    }),
  );
  if (!repository) stop(say.repositoryNotFound({ error: `${IMAGE_REPOSITORY} "${name}" not found` }, client));
  const denied = wrapping(client, say.namespaceUnreadable, {}, () =>
    accessError(client, key, repository.spec.accessFrom),
  );
  return denied ? stop(say.accessDenied({ error: denied }, client)) : repository;
}

function chooseTag(client: Client, spec: PolicySpec, { canonicalName }: Repository): string {
  const dialect = client.settings.behaviours;
  const delay = `${dependencyDelay(client.settings) / 1000}s`;
  const waitsForScan = !has(client, 'emptyDatabaseIsPolled') && !has(client, 'emptyDatabaseIsNotRetried');
  if (!canonicalName && waitsForScan) stop(say.neverScanned({ delay }, client));
  const tags = storedTags(client.tx, canonicalName);
  const invalid = policyError(spec, dialect) ?? (tags.length > 0 ? filterError(spec) : undefined);
  if (invalid) stop(say.policyInvalid({ error: invalid }));
  if (tags === 'assumed') return someVersionIn(spec.policy?.semver?.range ?? '*') ?? 'latest';
  if (tags.length === 0) stop((canonicalName ? say.databaseEmpty : say.neverScanned)({ delay }, client));
  const selection = selectTag(spec, tags, dialect);
  return 'tag' in selection ? selection.tag : stop(say.noTagSelected(selection, client));
}

const resolve = call((input: FetchInput, client): ImageRef => {
  const { object: policy } = input;
  const key = repositoryKey(policy);
  if (indexedUnder(policy, client.settings) !== key) {
    client.cause(
      `It has no timer, and this release looks it up under the wrong namespace, so ${displayKey(key)} never wakes it.`,
    );
  }
  const repository = readRepository(client, policy, key);
  const { image: name = '' } = repository.spec;
  if (has(client, 'policyChecksRepository')) checkImageName(client, name);
  if (lacksIdentityGate(client, repository.spec)) stop(say.identityGateOff({}, client));
  const ref = { name, tag: chooseTag(client, policy.spec ?? {}, repository) };
  return reflectsDigest(policy) ? withDigest(client, input, repository.spec, ref) : ref;
});

function resolved(context: FetchContext<ImageRef>): Partial<FetchContext<ImageRef>> {
  const { object, found } = context;
  const { status, text } = reported(context, object, found as ImageRef);
  const isPolled = object.spec?.digestReflectionPolicy === 'Always';
  return imageReady(context, status, text, isPolled ? pollInterval(object) : undefined);
}

const failed: ReportError = (context, error, retry) => {
  const forgets = has(context, 'imageRewrite') && !has(context, 'policyChecksRepository');
  const object = forgets
    ? withStatus(context.object, { latestImage: undefined, latestRef: undefined })
    : context.object;
  const ended = reflectorFailed({ ...context, object }, error, retry);
  return retry === 'Waiting' ? { ...ended, result: { after: dependencyDelay(context.settings) + REREADING } } : ended;
};

/** With no error returned and no timer, the reconcile counts as finished, and only an event brings another. */
const unretried = (context: FetchContext): Partial<FetchContext<ImageRef>> => ({
  object: withoutConditions(failed(context, context.error as ReconcileError, 'Generic').object, 'Reconciling'),
  error: undefined,
});

const NEVER_WOKEN =
  'It ran before a scan had filled the tag database. It does not retry, and a scan that finds the same tags does not wake it.';
const repositoryUnavailable = met(say.crossNamespaceBlocked, say.repositoryNotFound, say.accessDenied);

const work = fetchSetup<ImageRef>({ resolve }).createMachine({
  context: ({ input }) => input,
  initial: 'resolving',
  states: {
    resolving: calling('resolve', 'gettingRepository', 'awaitingRemote'),
    awaitingRemote: { after: { remoteAnswers: 'resolving' } },
    gettingRepository: {
      always: [
        { guard: and([repositoryUnavailable, inRelease('imageRewrite')]), target: 'Generic' },
        { guard: repositoryUnavailable, target: 'waitingToBeWoken' },
        { guard: met(say.namespaceUnreadable), target: 'Generic' },
        {
          guard: met(
            repositorySays.imageHasScheme,
            repositorySays.imageHasTag,
            repositorySays.imageMalformed,
            say.identityGateOff,
          ),
          target: 'Stalling',
        },
        { target: 'applyingPolicy' },
      ],
    },
    applyingPolicy: {
      always: [
        { guard: and([met(say.policyInvalid), inRelease('imageRewrite')]), target: 'Stalling' },
        { guard: met(say.policyInvalid), target: 'waitingToBeWoken' },
        { guard: met(say.neverScanned, say.databaseEmpty), target: 'noTags' },
        { guard: met(say.noTagSelected, say.digestUnavailable), target: 'Generic' },
        { target: 'resolved' },
      ],
    },
    noTags: {
      always: [
        { guard: inRelease('emptyDatabaseIsPolled'), target: 'Waiting' },
        {
          guard: and([inRelease('emptyDatabaseIsNotRetried'), inRelease('policyWakesOnlyForNewTags')]),
          target: 'waitingToBeWoken',
          actions: emit({ type: 'cause', text: NEVER_WOKEN }),
        },
        { guard: inRelease('emptyDatabaseIsNotRetried'), target: 'waitingToBeWoken' },
        { guard: met(say.neverScanned), target: 'waitingToBeWoken' },
        { guard: inRelease('emptyDatabaseIsSkipped'), target: 'leftAsItIs' },
        { target: 'Generic' },
      ],
    },
    resolved: { type: 'final', entry: assign(({ context }) => resolved(context)) },
    leftAsItIs: { type: 'final' },
    waitingToBeWoken: { type: 'final', entry: assign(({ context }) => unretried(context)) },
    ...errorStates(failed, { actions: ['explainStall'] }),
  },
});

const checksumOf = (repository: KubeObject): unknown => valueAt(repository.status, 'lastScanResult', 'revision');

const repositoryWatch: Watch = {
  kind: IMAGE_REPOSITORY,
  references: (policy, settings) => [indexedUnder(policy, settings)],
  passes: (before, after, settings) =>
    !before || !after || !has({ settings }, 'policyWakesOnlyForNewTags') || checksumOf(before) !== checksumOf(after),
};

export const imagePolicies = imageController({
  name: POLICY_CONTROLLER,
  kind: IMAGE_POLICY,
  watches: [repositoryWatch],
  work,
});
