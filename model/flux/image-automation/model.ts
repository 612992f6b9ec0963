// Source: image-automation-controller v0.37.1 and v1.2.1, internal/controller.

import { and, assign, emit, not } from 'xstate';
import { jsonEqual } from '../../../src/engine/json.js';
import { objectKey, parseKey } from '../../kubernetes/object.js';
import type { Model, Watch } from '../../runtime/definition.js';
import { calling, errorStates, type FetchContext, fetchSetup, inRelease, met } from '../common/fetch-stages.js';
import { shared } from '../common/messages.js';
import { cachesSecrets, fluxSettings, holdsKind, undecodableDuration } from '../common/process-settings.js';
import { beforeImageRewrite, imageController, imageFailed, imageReady, unretried } from '../image/image-controller.js';
import { ImageUpdateAutomation } from '../kinds/image-automation.js';
import { fluxGroupKind } from '../kinds.js';
import { pollInterval } from '../source/summary.js';
import { BEHAVIOURS } from './behaviours.js';
import { say } from './messages.js';
import { gitRepositoryKey, type Push, update } from './update.js';

const { kind: KIND, groupKind, controller: NAME } = ImageUpdateAutomation;
const NOT_RETRIED = 'It does not retry, and only a GitRepository or an ImagePolicy in its own namespace wakes it.';

function upToDate(context: FetchContext<Push>): Partial<FetchContext<Push>> {
  const { found } = context;
  const text = found ? say.pushed(found, context) : say.upToDate({}, context);
  return imageReady(context, found ? { lastPushCommit: found.commit } : {}, text, pollInterval(context.object));
}

const work = fetchSetup<Push>({ update }).createMachine({
  context: ({ input }) => input,
  initial: 'updating',
  states: {
    updating: calling('update', 'gettingSource', 'awaitingRemote'),
    awaitingRemote: { after: { remoteAnswers: 'updating' } },
    gettingSource: {
      always: [
        {
          guard: and([met(say.sourceNotFound, shared.crossNamespaceBlocked), not(inRelease('automationRewrite'))]),
          target: 'waitingToBeWoken',
        },
        { guard: met(say.sourceKindUnsupported, say.gitSpecMissing, shared.crossNamespaceBlocked), target: 'Stalling' },
        { guard: met(say.sourceNotFound, say.noPushBranch), target: 'Generic' },
        { target: 'authenticating' },
      ],
    },
    authenticating: {
      always: [
        { guard: met(say.secretUnreadable, say.secretUnusable, say.signingKeyUnreadable), target: 'Generic' },
        { target: 'checkingOut' },
      ],
    },
    checkingOut: { always: [{ guard: met(say.checkoutFailed), target: 'Generic' }, { target: 'applyingPolicies' }] },
    applyingPolicies: { always: [{ guard: met(say.pathNotFound), target: 'Generic' }, { target: 'committing' }] },
    committing: { always: [{ guard: met(say.templateFieldRemoved), target: 'Stalling' }, { target: 'pushing' }] },
    pushing: { always: [{ guard: met(say.pushFailed), target: 'Generic' }, { target: 'upToDate' }] },
    upToDate: { type: 'final', entry: assign(({ context }) => upToDate(context)) },
    waitingToBeWoken: {
      type: 'final',
      entry: [emit({ type: 'cause', text: NOT_RETRIED }), assign(({ context }) => unretried(context))],
    },
    ...errorStates(imageFailed, { stallsWith: 'automationRewrite', actions: ['explainStall'] }),
  },
});

const sourceWatch: Watch = {
  kind: fluxGroupKind('GitRepository'),
  passes: (before, after, settings) =>
    beforeImageRewrite({ settings }) ||
    Boolean(before && after && before.metadata.generation !== after.metadata.generation),
  references: (automation, { behaviours }) => {
    const source = parseKey(gitRepositoryKey(automation));
    const { namespace } = behaviours.sourceWatchIgnoresNamespace ? automation.metadata : source;
    return [objectKey(fluxGroupKind('GitRepository'), namespace, source.name)];
  },
};

/** Only the markers in Git say which policies an automation uses, so a policy wakes all in its namespace. */
const policyWatch: Watch = {
  kind: fluxGroupKind('ImagePolicy'),
  passes: (before, after, settings) =>
    beforeImageRewrite({ settings }) ||
    Boolean(before && after?.status?.latestRef && !jsonEqual(before.status?.latestRef, after.status.latestRef)),
  map: ({ metadata }, _, cachedKeys) =>
    cachedKeys(groupKind).filter((key) => parseKey(key).namespace === metadata.namespace),
};

const automations = imageController({
  name: 'imageupdateautomation',
  kind: groupKind,
  watches: [sourceWatch, policyWatch],
  work,
});

export const imageAutomationModel: Model = {
  processes: [
    {
      name: NAME,
      controllers: [automations],
      // The controller is an extra component. Without an automation, its informers would only multiply the states.
      settings: (flux, scenario) =>
        holdsKind(scenario, KIND) ? fluxSettings(NAME, BEHAVIOURS, flux, scenario) : undefined,
      caches: cachesSecrets,
      undecodable: undecodableDuration,
    },
  ],
};
