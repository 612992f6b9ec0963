import { and, assign, emit } from 'xstate';
import { valueAt } from '../../../src/engine/json.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { someVersionIn } from '../../remotes/versions.js';
import type { Client } from '../../runtime/client.js';
import type { Watch } from '../../runtime/definition.js';
import { call, stop, wrapping } from '../common/calls.js';
import {
  calling,
  errorStates,
  type FetchContext,
  type FetchInput,
  fetchSetup,
  inRelease,
  met,
} from '../common/fetch-stages.js';
import { crossesNamespaces, dependencyDelay } from '../common/process-settings.js';
import { type AccessFrom, accessError } from './access.js';
import { has } from './behaviours.js';
import { imageController, imageFailed, imageReady, unretried } from './image-controller.js';
import { policy as say } from './messages.js';
import { IMAGE_POLICY, IMAGE_REPOSITORY, indexedUnder, POLICY_CONTROLLER, repositoryKey } from './policy-index.js';
import { type PolicySpec, policyError, selectTag } from './select-tag.js';
import { storedTags } from './tag-database.js';

// Source: image-reflector-controller v0.15.0, v0.29.1 and v1.2.0, imagepolicy_controller.go.

type Latest = { readonly name: string; readonly tag: string };
type Repository = { readonly image: string; readonly canonicalName?: string; readonly accessFrom?: AccessFrom };

function readRepository(client: Client, policy: KubeObject, key: ObjectKey): Repository {
  const { namespace, name } = parseKey(key);
  if (crossesNamespaces(client.settings, policy, key)) stop(say.crossNamespaceBlocked({ namespace, name }, client));
  const repository = client.getCached(key, ({ spec, status }) => ({
    image: String(spec?.image ?? name),
    canonicalName: status?.canonicalImageName as string | undefined,
    accessFrom: spec?.accessFrom as AccessFrom | undefined,
  }));
  if (!repository) stop(say.repositoryNotFound({ error: `${IMAGE_REPOSITORY} "${name}" not found` }, client));
  const denied = wrapping(client, say.namespaceUnreadable, {}, () => accessError(client, key, repository.accessFrom));
  return denied ? stop(say.accessDenied({ error: denied }, client)) : repository;
}

const resolve = call(({ object: policy }: FetchInput, client): Latest => {
  const spec: PolicySpec = policy.spec ?? {};
  const key = repositoryKey(policy);
  if (indexedUnder(policy, client.settings) !== key) {
    client.cause(
      `It has no timer, and this release looks it up under the wrong namespace, so ${displayKey(key)} never wakes it.`,
    );
  }
  const repository = readRepository(client, policy, key);
  const invalid = policyError(spec);
  if (invalid) stop(say.policyInvalid({ error: invalid }));
  const tags = storedTags(client.tx, repository.canonicalName);
  if (tags === 'assumed')
    return { name: repository.image, tag: someVersionIn(spec.policy?.semver?.range ?? '*') ?? 'latest' };
  const delay = `${dependencyDelay(client.settings) / 1000}s`;
  if (tags.length === 0) stop((repository.canonicalName ? say.databaseEmpty : say.neverScanned)({ delay }, client));
  const selection = selectTag(spec, tags);
  if ('tag' in selection) return { name: repository.image, tag: selection.tag };
  return stop(say.noTagSelected(selection, client));
});

/** The model has one version of the kind, so it fills in the status fields of both. */
function resolved(context: FetchContext<Latest>): Partial<FetchContext<Latest>> {
  const { name, tag } = context.found as Latest;
  const status = { latestImage: `${name}:${tag}`, latestRef: { name, tag } };
  return imageReady(context, status, say.resolved({ image: name, tag }, context));
}

const NEVER_WOKEN =
  'It ran before a scan had filled the tag database. It does not retry, and a scan that finds the same tags does not wake it.';
const repositoryUnavailable = met(say.crossNamespaceBlocked, say.repositoryNotFound, say.accessDenied);

const work = fetchSetup<Latest>({ resolve }).createMachine({
  context: ({ input }) => input,
  initial: 'resolving',
  states: {
    resolving: calling('resolve', 'gettingRepository'),
    gettingRepository: {
      always: [
        { guard: and([repositoryUnavailable, inRelease('imageRewrite')]), target: 'Generic' },
        { guard: repositoryUnavailable, target: 'waitingToBeWoken' },
        { guard: met(say.namespaceUnreadable), target: 'Generic' },
        { target: 'applyingPolicy' },
      ],
    },
    applyingPolicy: {
      always: [
        { guard: and([met(say.policyInvalid), inRelease('imageRewrite')]), target: 'Stalling' },
        { guard: met(say.policyInvalid), target: 'waitingToBeWoken' },
        { guard: met(say.neverScanned, say.databaseEmpty), target: 'noTags' },
        { guard: met(say.noTagSelected), target: 'Generic' },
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
    ...errorStates(imageFailed),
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
