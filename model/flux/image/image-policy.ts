import { assign, setup } from 'xstate';
import { valueAt } from '../../../src/engine/json.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { someVersionIn } from '../../remotes/versions.js';
import type { Client } from '../../runtime/client.js';
import type { Watch } from '../../runtime/definition.js';
import { withStatus } from '../common/conditions.js';
import { call, type PassEmitted } from '../common/pass.js';
import { flagValue } from '../common/process-settings.js';
import { type Problem, restating, stop } from '../source/problem.js';
import { dependencyDelay } from '../source/summary.js';
import { type AccessFrom, accessError } from './access.js';
import { has, type ImageContext } from './behaviours.js';
import { beforeRewrite, imageController, imageFailed, imageReady } from './image-controller.js';
import { IMAGE_POLICY, IMAGE_REPOSITORY, indexedUnder, POLICY_CONTROLLER, repositoryKey } from './policy-index.js';
import { type PolicySpec, policyError, selectTag } from './select-tag.js';
import { storedTags } from './tag-database.js';

// Source: image-reflector-controller v0.15.0, v0.29.1 and v1.2.0, imagepolicy_controller.go.

type Latest = { readonly name: string; readonly tag: string };
type Repository = { readonly image: string; readonly canonicalName?: string; readonly accessFrom?: AccessFrom };
/** `waits`: the pass ends with no error and no timer, so that only an event brings another. */
type PolicyProblem = Problem & { readonly waits?: boolean };

const waitToBeWoken = (problem: Problem): never => stop({ ...problem, waits: true } as PolicyProblem);

function readRepository(client: Client, key: ObjectKey): Repository {
  const refuse = (reason: string, message: string): never =>
    beforeRewrite(client)
      ? waitToBeWoken({ reason, message })
      : stop({ reason, message: `failed to get the referred ImageRepository: ${message}` });
  const { namespace, name } = parseKey(key);
  if (
    namespace !== parseKey(client.key).namespace &&
    flagValue(client.settings, 'no-cross-namespace-refs') === 'true'
  ) {
    refuse(
      'AccessDenied',
      `cannot access 'ImageRepository/${namespace}/${name}', cross-namespace references have been blocked`,
    );
  }
  const repository = client.getCached(key, ({ spec, status }) => ({
    image: String(spec?.image ?? name),
    canonicalName: status?.canonicalImageName as string | undefined,
    accessFrom: spec?.accessFrom as AccessFrom | undefined,
  }));
  if (!repository)
    return refuse(
      'DependencyNotReady',
      `referenced ImageRepository does not exist: ${IMAGE_REPOSITORY} "${name}" not found`,
    );
  const denied = restating(
    ({ message }) => ({ reason: 'Failure', message }),
    () => accessError(client, key, repository.accessFrom),
  );
  return denied ? refuse('AccessDenied', `access denied: ${denied}`) : repository;
}

/** Returns if the release leaves the policy as it is. */
function reportNoTags(client: Client, { canonicalName }: Repository): void {
  const problem = { reason: 'DependencyNotReady', message: 'no tags in database' };
  if (has(client, 'emptyDatabaseIsPolled')) {
    stop({
      ...problem,
      message: `retrying in ${dependencyDelay(client.settings) / 1000}s error: ${problem.message}`,
      retry: 'wait',
    });
  }
  if (has(client, 'emptyDatabaseIsNotRetried')) {
    if (has(client, 'policyWakesOnlyForNewTags')) {
      client.cause(
        'It ran before a scan had filled the tag database. It does not retry, and a scan that finds the same tags does not wake it.',
      );
    }
    waitToBeWoken(problem);
  }
  if (!canonicalName) waitToBeWoken({ ...problem, message: 'referenced ImageRepository has not been scanned yet' });
  if (!beforeRewrite(client)) stop(problem);
  if (!has(client, 'emptyDatabaseIsSkipped'))
    stop({ reason: 'ReconciliationFailed', message: 'version list argument cannot be empty' });
}

const resolve = call((policy: KubeObject, client): Latest | undefined => {
  const spec: PolicySpec = policy.spec ?? {};
  const key = repositoryKey(policy);
  if (indexedUnder(policy, client.settings) !== key) {
    client.cause(
      `It has no timer, and this release looks it up under the wrong namespace, so ${displayKey(key)} never wakes it.`,
    );
  }
  const repository = readRepository(client, key);
  const invalid = policyError(spec);
  if (invalid)
    (beforeRewrite(client) ? waitToBeWoken : stop)({ reason: 'InvalidPolicy', message: invalid, retry: 'stall' });
  const tags = storedTags(client.tx, repository.canonicalName);
  if (tags === 'assumed')
    return { name: repository.image, tag: someVersionIn(spec.policy?.semver?.range ?? '*') ?? 'latest' };
  if (tags.length === 0) return void reportNoTags(client, repository);
  const selection = selectTag(spec, tags);
  if ('tag' in selection) return { name: repository.image, tag: selection.tag };
  return stop({ reason: beforeRewrite(client) ? 'ReconciliationFailed' : 'Failure', message: selection.error });
});

/** The model has one version of the kind, so it fills in the status fields of both. */
function resolved(context: ImageContext, { name, tag }: Latest): Partial<ImageContext> {
  const object = withStatus(context.object, { latestImage: `${name}:${tag}`, latestRef: { name, tag } });
  const image = has(context, 'policyWakesOnlyForNewTags') ? name : `'${name}'`;
  return imageReady(
    { ...context, object },
    `Latest image tag for ${image} resolved to${beforeRewrite(context) ? ':' : ''} ${tag}`,
    {},
  );
}

const work = setup({
  types: { context: {} as ImageContext, input: {} as ImageContext, emitted: {} as PassEmitted },
  actors: { resolve },
}).createMachine({
  id: 'imagePolicy',
  context: ({ input }) => input,
  initial: 'resolving',
  states: {
    resolving: {
      invoke: {
        src: 'resolve',
        input: ({ context }) => context.object,
        onDone: [
          { guard: ({ event }) => !event.output, target: 'leftAsItIs' },
          { target: 'resolved', actions: assign(({ context, event }) => resolved(context, event.output as Latest)) },
        ],
        onError: [
          {
            guard: ({ event }) => (event.error as PolicyProblem).waits === true,
            target: 'waitingToBeWoken',
            actions: assign(({ context, event }) => ({ ...imageFailed(context, event.error as Problem), result: {} })),
          },
          { target: 'failed', actions: assign(({ context, event }) => imageFailed(context, event.error as Problem)) },
        ],
      },
    },
    resolved: { type: 'final' },
    leftAsItIs: { type: 'final' },
    waitingToBeWoken: { type: 'final' },
    failed: { type: 'final' },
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
