import { type AnyStateMachine, assign, emit } from 'xstate';
import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { Content } from '../../remotes/content.js';
import type { Client } from '../../runtime/client.js';
import { call, type ReconcileError, rewording } from '../common/calls.js';
import { hasCondition, withoutConditions, withStatus } from '../common/conditions.js';
import {
  calling,
  errorStates,
  type FetchContext,
  type FetchInput,
  fetchSetup,
  type ReportError,
} from '../common/fetch-stages.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import { patchActors, patchStage } from '../common/patch-stage.js';
import { REQUESTED_AT } from '../common/reconcile.js';
import { type Artifact, artifactOf, fileOf } from './artifact.js';
import { has } from './behaviours.js';
import { common } from './messages.js';
import { folderOf, type StoredFile, storeFile } from './storage.js';
import {
  begun,
  failedBeforeRewrite,
  inProgress,
  onlyReady,
  pollInterval,
  sourceFailed,
  sourceStored,
  VERIFIED,
} from './summary.js';
import { WorkingCopy } from './working-copy.js';

/** What a kind's fetch found. */
export type Fetched = {
  readonly artifact: Artifact;
  /** Absent if the stored artifact is up to date. */
  readonly content?: Content;
  /** For the Ready condition. */
  readonly text: FilledMessage;
  /** The log line for an artifact that is up to date, if the kind has its own. */
  readonly log?: string;
  /** The status as the fetch left it. */
  readonly status?: JsonObject;
  readonly keepsConditions?: boolean;
};

export type SourceContext = FetchContext<Fetched>;

export const beforeRewrite = (at: InRelease): boolean => !has(at, 'sourceRewrite');

/** Collects the object's garbage, and tells whether its artifact is still there. */
const checkStorage = call((artifact: Artifact, client): boolean => {
  if (!fileOf(client.tx, artifact)) return false;
  const { path } = artifact;
  const count = client.tx.send<number>(folderOf(client.process.name, path), { type: 'collect', keep: path });
  if (count > 0 && !beforeRewrite(client)) client.log('info', common.collected({ count }, client));
  return true;
});

const store = call(({ artifact: { path, digest }, content, text }: Fetched, client) => {
  storeFile(client.tx, client.process.name, { path, digest, content } as StoredFile, has(client, 'lockFilesCounted'));
  client.log('info', text.message);
});

function withoutArtifact(context: SourceContext, why: typeof common.noArtifact): Partial<SourceContext> {
  const object = withStatus(withoutConditions(context.object, 'ArtifactInStorage'), { artifact: undefined });
  if (beforeRewrite(context)) return { object: onlyReady(object, 'Unknown', common.inProgress({})) };
  return { object: inProgress(object, why({}, context)) };
}

function withArtifact(context: SourceContext): Partial<SourceContext> {
  const { artifact, status, keepsConditions, text } = context.found as Fetched;
  const object = withStatus({ ...context.object, status }, { artifact });
  if (!beforeRewrite(context)) return { ...sourceStored(object, text), found: undefined };
  const result = { after: pollInterval(object) };
  return { object: keepsConditions ? object : onlyReady(object, 'True', text), result, found: undefined };
}

const report: ReportError = (context, error, retry) => {
  const object = { ...context.object, status: error.status };
  return (beforeRewrite(context) ? failedBeforeRewrite : sourceFailed)({ ...context, object }, error, retry);
};

type Fetch = (input: FetchInput, client: Client, copy: WorkingCopy) => Fetched;

function fetchCall(fetch: Fetch) {
  return call((input: FetchInput, client): Fetched => {
    const copy = new WorkingCopy(input.object, client);
    copy.clear('StorageOperationFailed', ...(hasCondition(input.object, VERIFIED, 'False') ? [VERIFIED] : []));
    const found = rewording(
      (error) => {
        copy.failed(error as ReconcileError);
        return { ...error, status: copy.object.status };
      },
      () => fetch(input, client, copy),
    );
    return { ...found, status: copy.object.status };
  });
}

/** The real controller writes its progress only for a new generation, a request or a missing artifact. */
function showsProgress(object: KubeObject): boolean {
  const { metadata, status } = object;
  const isRequested = metadata.annotations?.[REQUESTED_AT] !== status?.lastHandledReconcileAt;
  return isRequested || metadata.generation !== status?.observedGeneration || !artifactOf(object);
}

const sourceSetup = fetchSetup<Fetched>({ ...patchActors, checkStorage, store }).extend({
  guards: {
    isUpToDate: ({ context }) => context.found?.content === undefined,
    showsProgress: ({ context }) => showsProgress(context.object),
    patchFailed: ({ context }) => context.patchError !== undefined,
  },
  actions: {
    logStall: emit(({ context }) => ({
      type: 'log',
      level: 'error',
      message: common.stalled({}, context),
      error: context.error?.message,
    })),
    logUpToDate: emit(({ context: { found } }) => ({
      type: 'log',
      level: 'info',
      message: found?.log ?? common.upToDate({ revision: found?.artifact.revision }),
    })),
  },
});

type States = Readonly<Record<string, Parameters<typeof sourceSetup.createStateConfig>[0]>>;

/**
 * The states that all sources share. A kind adds its `fetch`, the states that decide on what it reports, and perhaps
 * some that prepare it. Progress is written only where something can see it: while the remote is slow, or when the
 * artifact is gone. Source: source-controller v1.0.1, internal/controller.
 */
export function sourceChart(fetch: Fetch, deciding: States, preparing: States = {}): () => AnyStateMachine {
  return () => buildChart(fetch, deciding, preparing);
}

function buildChart(fetch: Fetch, deciding: States, preparing: States): AnyStateMachine {
  const [start = 'fetching'] = Object.keys(preparing);
  const saving = <Config>(next: string): Config =>
    patchStage([{ guard: 'patchFailed', target: 'abandoned' }, next], { wholeStatus: beforeRewrite });
  const isInStorage = ({ event }: { event: { output?: unknown } }): boolean => event.output === true;
  const machine: AnyStateMachine = sourceSetup.createMachine({
    context: ({ input }) => input,
    initial: 'starting',
    states: {
      starting: {
        entry: assign(({ context }) => (beforeRewrite(context) ? {} : { object: begun(context.object) })),
        always: [{ guard: 'hasArtifact', target: 'checkingStorage' }, { target: 'withoutArtifact' }],
      },
      checkingStorage: {
        invoke: {
          src: 'checkStorage',
          input: ({ context }) => artifactOf(context.object),
          onDone: [{ guard: isInStorage, target: start }, { target: 'artifactLost' }],
        },
      },
      withoutArtifact: { entry: assign(({ context }) => withoutArtifact(context, common.noArtifact)), always: start },
      artifactLost: {
        entry: assign(({ context }) => withoutArtifact(context, common.artifactLost)),
        always: 'reportingLoss',
      },
      reportingLoss: saving(start),
      ...preparing,
      fetching: calling('fetch', Object.keys(deciding)[0] ?? 'fetched', 'remoteIsSlow'),
      remoteIsSlow: { always: [{ guard: 'showsProgress', target: 'reportingProgress' }, { target: 'awaitingRemote' }] },
      reportingProgress: saving('awaitingRemote'),
      awaitingRemote: { after: { remoteAnswers: 'fetching' } },
      ...deciding,
      fetched: {
        always: [{ guard: 'isUpToDate', target: 'stored', actions: 'logUpToDate' }, { target: 'storing' }],
      },
      storing: { invoke: { src: 'store', input: ({ context }) => context.found, onDone: 'stored' } },
      stored: { type: 'final', entry: assign(({ context }) => withArtifact(context)) },
      ...errorStates(report, { stallsWith: 'sourceRewrite', actions: ['logStall', 'explainStall'] }),
      abandoned: { type: 'final', entry: assign({ result: ({ context }) => ({ error: context.patchError }) }) },
    },
  });
  return machine.provide({ actors: { fetch: fetchCall(fetch) } });
}

export function isStored(object: KubeObject, { revision, digest }: Artifact): boolean {
  const current = artifactOf(object);
  return current?.revision === revision && current.digest === digest;
}

/** Leaves out the content if the artifact is the one in storage, so that nothing is stored again. */
export function unlessStored(object: KubeObject, fetched: Fetched): Fetched {
  return isStored(object, fetched.artifact) ? { ...fetched, content: undefined } : fetched;
}
