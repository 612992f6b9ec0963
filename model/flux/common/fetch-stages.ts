// A reconcile makes all its requests in one call, which is one step of the search. The call reports what it found, or
// the first error that it met. The states after it decide what follows, by `always` transitions that add no step.
import { type AnyActorLogic, type AnyEventObject, assign, emit, setup } from 'xstate';
import type { KubeObject } from '../../kubernetes/object.js';
import type { Slow } from '../../remotes/session.js';
import { artifactOf } from '../source/artifact.js';
import type { ReconcileError, Retry } from './calls.js';
import type { Template } from './messages.js';
import type { ReconcileContext, ReconcileEmitted } from './reconcile.js';

export type FetchContext<Found = unknown> = ReconcileContext & {
  readonly found?: Found;
  readonly error?: ReconcileError;
  /** How long a slow remote takes to answer. */
  readonly wait?: number;
  readonly sharesAuthCache?: boolean;
};

export type FetchInput = { readonly object: KubeObject; readonly waited?: boolean; readonly sharesAuthCache?: boolean };

/** A guard: the call met one of these errors. */
export const met = (...errors: readonly { readonly template: Template }[]) =>
  ({ type: 'met', params: errors.map(({ template }) => template.name) }) as const;

/** A guard: the running release has this entry of the controller's behaviours.ts. */
export const inRelease = (behaviour: string) => ({ type: 'release', params: behaviour }) as const;

const STALLED = 'It has stalled: only a change to it, a reconcile request or a restart brings another attempt.';

export const fetchSetup = <Found>(actors: Record<string, AnyActorLogic>) =>
  setup({
    actors,
    types: { context: {} as FetchContext<Found>, input: {} as FetchContext<Found>, emitted: {} as ReconcileEmitted },
    guards: {
      met: ({ context }, names: readonly string[]) => names.includes(context.error?.name ?? ''),
      release: ({ context }, behaviour: string) => behaviour in context.settings.behaviours,
      hasArtifact: ({ context }) => artifactOf(context.object) !== undefined,
    },
    actions: { explainStall: emit({ type: 'cause', text: STALLED }) },
    delays: { remoteAnswers: ({ context }) => context.wait ?? 0 },
  });

type Args = { readonly context: FetchContext; readonly event: AnyEventObject };

/** Makes the call and goes to `next`, however it ends. If the remote is slow, it goes to `whenSlow` instead. */
export function calling<Config>(src: string, next: string, whenSlow?: string): Config {
  const remoteIsSlow = ({ event }: Args): boolean => (event.error as Slow).wait !== undefined;
  const wait = assign(({ event }: Args) => ({ wait: (event.error as Slow).wait }));
  return {
    invoke: {
      src,
      input: ({ context: { object, wait, sharesAuthCache } }: Args): FetchInput => ({
        object,
        waited: wait !== undefined,
        sharesAuthCache,
      }),
      onDone: { target: next, actions: assign(({ event }: Args) => ({ found: event.output ?? undefined })) },
      onError: [
        ...(whenSlow ? [{ guard: remoteIsSlow, target: whenSlow, actions: wait }] : []),
        { target: next, actions: assign(({ event }: Args) => ({ error: event.error })) },
      ],
    },
  } as Config;
}

export type Conclusion = Pick<ReconcileContext, 'object' | 'result'>;
export type ReportError = (context: ReconcileContext, error: ReconcileError, retry: Retry) => Conclusion;

/** The states in which a failed reconcile ends. Without the behaviour `stallsWith`, no error stalls. */
export function errorStates(
  report: ReportError,
  stalling?: { stallsWith?: string; actions: readonly unknown[] },
): object {
  const ending = (retry: Retry, first: readonly unknown[] = []): object => ({
    type: 'final',
    entry: [
      ...first,
      assign(({ context }: Args) => ({
        ...report(context, context.error as ReconcileError, retry),
        error: undefined,
        found: undefined,
      })),
    ],
  });
  const guard = stalling?.stallsWith && inRelease(stalling.stallsWith);
  const stalled = ending('Stalling', stalling?.actions);
  return {
    ...(guard ? { Stalling: { always: [{ guard, target: 'stalled' }, 'Generic'] }, stalled } : { Stalling: stalled }),
    Waiting: ending('Waiting'),
    Generic: ending('Generic'),
    Requeue: ending('Requeue'),
  };
}
