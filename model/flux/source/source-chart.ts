import { type AnyStateMachine, assign, emit, setup } from 'xstate';
import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { Content } from '../../remotes/content.js';
import type { Slow } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { withoutConditions, withStatus } from '../common/conditions.js';
import { call, type PassContext, type PassEmitted } from '../common/pass.js';
import { patchActors, patchStage } from '../common/patch-stage.js';
import { type Artifact, artifactOf, fileOf } from './artifact.js';
import { has, type SourceBehaviour } from './behaviours.js';
import type { Problem } from './problem.js';
import { folderOf } from './storage.js';
import { failedBeforeRewrite, inProgress, intervalOf, onlyReady, sourceFailed, sourceStored } from './summary.js';

/** What a kind's fetch found. */
export type Fetched = {
  readonly artifact: Artifact;
  /** Absent if the stored artifact is up to date. */
  readonly content?: Content;
  /** For the Ready condition. */
  readonly reason: string;
  readonly message: string;
  /** The log line for an artifact that is up to date, if the kind has its own. */
  readonly log?: string;
  /** Status fields that go with it. */
  readonly status?: JsonObject;
  /** Leaves the conditions as they were. */
  readonly keepsConditions?: boolean;
};

export type FetchInput = { readonly object: KubeObject; readonly waited?: boolean };

export type SourceContext = PassContext<SourceBehaviour> & {
  readonly fetched?: Fetched;
  readonly problem?: Problem;
  readonly wait?: number;
};

export const beforeRewrite = (context: PassContext<SourceBehaviour>): boolean => !has(context, 'sourceRewrite');

/** Collects the object's garbage, and tells whether its artifact is still there. */
const checkStorage = call((artifact: Artifact, client): boolean => {
  if (!fileOf(client.tx, artifact)) return false;
  const count = client.tx.send<number>(folderOf(client.process.name, artifact.path), {
    type: 'collect',
    keep: artifact.path,
  });
  if (count > 0 && has(client, 'sourceRewrite')) client.log('info', `garbage collected ${count} artifacts`);
  return true;
});

const store = call(({ artifact: { path, digest }, content, message }: Fetched, client) => {
  const countsLock = has(client, 'lockFilesCounted');
  client.tx.send(folderOf(client.process.name, path), { type: 'store', file: { path, digest, content }, countsLock });
  client.log('info', message);
});

function withoutArtifact(context: SourceContext, message: string): KubeObject {
  const object = withStatus(withoutConditions(context.object, 'ArtifactInStorage'), { artifact: undefined });
  return beforeRewrite(context)
    ? onlyReady(object, 'Unknown', { reason: 'Progressing', message: 'reconciliation in progress' })
    : inProgress(object, message);
}

function withArtifact(context: SourceContext): Partial<SourceContext> {
  const { artifact, status, keepsConditions, ...text } = context.fetched as Fetched;
  const object = withStatus(context.object, { artifact, ...status });
  if (!beforeRewrite(context)) return { ...sourceStored(object, text), fetched: undefined };
  const result = { after: intervalOf(object) };
  return { object: keepsConditions ? object : onlyReady(object, 'True', text), result, fetched: undefined };
}

function withProblem(context: SourceContext): Partial<SourceContext> {
  const problem = context.problem as Problem;
  const object = withStatus(context.object, problem.status ?? {});
  const outcome = (beforeRewrite(context) ? failedBeforeRewrite : sourceFailed)(object, problem, context.settings);
  return { ...outcome, problem: undefined };
}

export const STALLED = 'It has stalled: only a change to it, a reconcile request or a restart brings another attempt.';

/**
 * The stages that all sources share; `fetch` is the kind's own. Progress is written only where something can see it:
 * while the remote is slow, or when the artifact is gone. Source: source-controller v1.0.1, internal/controller.
 */
export function sourceChart(id: string, fetch: (input: FetchInput, client: Client) => Fetched): AnyStateMachine {
  const patching = { wholeStatus: beforeRewrite };
  return setup({
    types: { context: {} as SourceContext, input: {} as SourceContext, emitted: {} as PassEmitted },
    actors: { ...patchActors, checkStorage, fetch: call(fetch), store },
    guards: {
      hasArtifact: ({ context }) => artifactOf(context.object) !== undefined,
      patchFailed: ({ context }) => context.patchError !== undefined,
      stalls: ({ context }) => context.problem?.retry === 'stall' && !beforeRewrite(context),
    },
    delays: { remoteAnswers: ({ context }) => context.wait ?? 0 },
  }).createMachine({
    id,
    context: ({ input }) => input,
    initial: 'starting',
    states: {
      starting: { always: [{ guard: 'hasArtifact', target: 'checkingStorage' }, { target: 'withoutArtifact' }] },
      checkingStorage: {
        invoke: {
          src: 'checkStorage',
          input: ({ context }) => artifactOf(context.object) as Artifact,
          onDone: [
            { guard: ({ event }) => event.output, target: 'fetching' },
            {
              target: 'reportingLostArtifact',
              actions: assign({
                object: ({ context }) => withoutArtifact(context, 'building artifact: disappeared from storage'),
              }),
            },
          ],
        },
      },
      withoutArtifact: {
        entry: assign({ object: ({ context }) => withoutArtifact(context, 'building artifact') }),
        always: 'fetching',
      },
      reportingLostArtifact: patchStage([{ guard: 'patchFailed', target: 'abandoned' }, 'fetching'], patching),
      fetching: {
        invoke: {
          src: 'fetch',
          input: ({ context }) => ({ object: context.object, waited: context.wait !== undefined }),
          onDone: [
            {
              guard: ({ event }) => event.output.content !== undefined,
              target: 'storing',
              actions: assign({ fetched: ({ event }) => event.output }),
            },
            { target: 'upToDate', actions: assign({ fetched: ({ event }) => event.output }) },
          ],
          onError: [
            {
              guard: ({ event }) => (event.error as Slow).wait !== undefined,
              target: 'reportingProgress',
              actions: assign({ wait: ({ event }) => (event.error as Slow).wait }),
            },
            { target: 'failed', actions: assign({ problem: ({ event }) => event.error as Problem }) },
          ],
        },
      },
      reportingProgress: patchStage([{ guard: 'patchFailed', target: 'abandoned' }, 'awaitingRemote'], patching),
      awaitingRemote: { after: { remoteAnswers: 'fetching' } },
      storing: { invoke: { src: 'store', input: ({ context }) => context.fetched as Fetched, onDone: 'stored' } },
      upToDate: {
        entry: emit(({ context }) => ({
          type: 'log',
          level: 'info',
          message:
            context.fetched?.log ?? `artifact up-to-date with remote revision: '${context.fetched?.artifact.revision}'`,
        })),
        always: 'stored',
      },
      stored: { type: 'final', entry: assign(({ context }) => withArtifact(context)) },
      failed: { always: [{ guard: 'stalls', target: 'stalled' }, { target: 'retrying' }] },
      retrying: { type: 'final', entry: assign(({ context }) => withProblem(context)) },
      stalled: {
        type: 'final',
        entry: [
          emit(({ context }) => ({
            type: 'log',
            level: 'error',
            message: 'reconciliation stalled',
            error: context.problem?.message,
          })),
          emit({ type: 'cause', text: STALLED }),
          assign(({ context }) => withProblem(context)),
        ],
      },
      abandoned: { type: 'final', entry: assign({ result: ({ context }) => ({ error: context.patchError }) }) },
    },
  });
}

/** The fetch's answer where an artifact is up to date whenever its revision and digest are. */
export function unlessStored(object: KubeObject, fetched: Fetched): Fetched {
  const current = artifactOf(object);
  const same = current?.revision === fetched.artifact.revision && current.digest === fetched.artifact.digest;
  return same ? { ...fetched, content: undefined } : fetched;
}
