import { type AnyStateMachine, assign, emit, setup } from 'xstate';
import type { GroupKind, KubeObject } from '../../kubernetes/object.js';
import { failureOf } from '../../runtime/client.js';
import type { ControllerDefinition, EventPredicate, Settings, Watch, WorkResult } from '../../runtime/definition.js';
import { conditionOf, withStatus } from './conditions.js';
import { hasFinalizer, updateWithFinalizer, withFinalizer } from './finalizer.js';
import { shared } from './messages.js';
import { type PatchOptions, patchActors, patchStage } from './patch-stage.js';
import { generationOrRequestChanged, REQUESTED_AT, type ReconcileContext, type ReconcileEmitted } from './reconcile.js';

/**
 * How a missing finalizer is added. With `own-reconcile`, the reconcile only patches it in and is then requeued with
 * backoff. With `patch` and `update`, it makes that request and carries on.
 */
export type FinalizerStyle = 'none' | 'own-reconcile' | 'patch' | 'update';

/** A large chart is given as a function, so that it is built only if its controller runs. */
type Stages = AnyStateMachine | (() => AnyStateMachine);
const built = (stages: Stages): AnyStateMachine => (typeof stages === 'function' ? stages() : stages);

export interface FluxController<Context extends ReconcileContext> extends PatchOptions<Context> {
  /** Unique, and without spaces. */
  readonly name: string;
  readonly kind: GroupKind;
  readonly runs?: (settings: Context['settings']) => boolean;
  /** Which objects of the kind are this controller's; all by default. */
  readonly handles?: (object: KubeObject, settings: Context['settings']) => boolean;
  readonly passes?: EventPredicate;
  readonly watches?: readonly Watch[];
  readonly finalizer: (settings: Context['settings']) => FinalizerStyle;
  /** The stages for a live object. They set `object` and `result`, and end in a final state. */
  readonly work: Stages;
  /** The stages for an object being deleted. If they leave `result` empty, the finalizer is removed. */
  readonly finalize?: Stages;
  /** Runs before the last patch, however the reconcile went. By default it acknowledges a reconcile request. */
  readonly conclude?: (context: Context) => Partial<Context>;
}

export function acknowledgeRequest(object: KubeObject): KubeObject {
  const requested = object.metadata.annotations?.[REQUESTED_AT];
  return requested === undefined ? object : withStatus(object, { lastHandledReconcileAt: requested });
}

const SPENT_ON_FINALIZER =
  'The finalizer is missing, so the reconcile only puts it back: it does no work, logs nothing, and doubles the retry delay.';

/** The stages of a machine, as a state of another. */
function embedded<Config>(machine: AnyStateMachine | undefined, onDone: unknown): Config {
  if (!machine) return { always: onDone } as Config;
  const { context: _context, output: _output, ...config } = machine.config;
  return { ...config, onDone } as Config;
}

/**
 * What every Flux reconcile shares: finalizer, deletion, suspension, the last patch and the result.
 * Source: source-controller v1.0.0-rc.5 and v1.1.0, kustomize-controller v1.0.1, internal/controller.
 */
function reconcileChart(options: FluxController<ReconcileContext>): AnyStateMachine {
  const [work, finalize] = [built(options.work), options.finalize && built(options.finalize)];
  const conclude = options.conclude ?? (({ object }) => ({ object: acknowledgeRequest(object) }));
  const parts = (kind: 'actors' | 'actions' | 'guards' | 'delays'): object => ({
    ...finalize?.implementations[kind],
    ...work.implementations[kind],
  });
  const isSettled = ({ error, after, requeue }: WorkResult): boolean => error === undefined && !after && !requeue;
  return setup({
    types: {
      context: {} as ReconcileContext,
      input: {} as ReconcileContext,
      output: {} as WorkResult,
      emitted: {} as ReconcileEmitted,
    },
    actors: { ...patchActors, updateWithFinalizer, ...parts('actors') },
    guards: {
      isDeleting: ({ context }) => context.object.metadata.deletionTimestamp !== undefined,
      needsFinalizer: ({ context }, style: FinalizerStyle) =>
        !hasFinalizer(context.object) && options.finalizer(context.settings) === style,
      isNew: ({ context }) => !conditionOf(context.object, 'Ready'),
      patchFailed: ({ context }) => context.patchError !== undefined,
      isSuspended: ({ context }) => context.object.spec?.suspend === true,
      ...parts('guards'),
    },
    actions: {
      addFinalizer: assign({ object: ({ context }) => withFinalizer(context.object, true) }),
      removeFinalizerIfDone: assign({
        object: ({ context }) => (isSettled(context.result) ? withFinalizer(context.object, false) : context.object),
      }),
      conclude: assign(({ context }) => conclude(context)),
      ...parts('actions'),
    },
    delays: parts('delays'),
  }).createMachine({
    id: options.name,
    context: ({ input }) => input,
    initial: 'fetched',
    output: ({ context: { patchError, result } }) =>
      patchError === undefined ? result : { error: [result.error, patchError].filter(Boolean).join(', ') },
    states: {
      fetched: {
        always: [
          { guard: 'isDeleting', target: 'finalizing' },
          { guard: { type: 'needsFinalizer', params: 'own-reconcile' }, target: 'onlyAddingFinalizer' },
          { guard: { type: 'needsFinalizer', params: 'patch' }, target: 'patchingFinalizer', actions: 'addFinalizer' },
          { guard: { type: 'needsFinalizer', params: 'update' }, target: 'updatingFinalizer' },
          { target: 'admitted' },
        ],
      },
      onlyAddingFinalizer: {
        entry: ['addFinalizer', assign({ result: { requeue: true } })],
        always: [
          { guard: 'isNew', target: 'concluding' },
          { actions: emit({ type: 'cause', text: SPENT_ON_FINALIZER }), target: 'concluding' },
        ],
      },
      patchingFinalizer: patchStage([{ guard: 'patchFailed', target: 'done' }, 'admitted'], options),
      updatingFinalizer: {
        invoke: {
          src: 'updateWithFinalizer',
          input: ({ context }) => context.object,
          onDone: {
            target: 'admitted',
            actions: assign(({ event }) => ({ object: event.output, saved: event.output })),
          },
          onError: {
            target: 'done',
            actions: assign({ result: ({ event }) => ({ error: failureOf(event).message }) }),
          },
        },
      },
      admitted: { always: [{ guard: 'isSuspended', target: 'suspended' }, { target: 'working' }] },
      suspended: {
        entry: emit({ type: 'log', level: 'info', message: shared.suspended({}) }),
        always: 'concluding',
      },
      working: embedded(work, 'concluding'),
      finalizing: embedded(finalize, { target: 'concluding', actions: 'removeFinalizerIfDone' }),
      concluding: { entry: 'conclude', always: 'patching' },
      patching: patchStage('done', options),
      done: { type: 'final' },
    },
  });
}

/** Only the old finalizer update needs the resourceVersion, and keeping it would multiply the states. */
function workingCopy(object: KubeObject, style: FinalizerStyle): KubeObject {
  const resourceVersion = style === 'update' && !hasFinalizer(object) ? object.metadata.resourceVersion : undefined;
  return { ...object, metadata: { ...object.metadata, managedFields: undefined, resourceVersion } };
}

export function fluxController<Context extends ReconcileContext>(typed: FluxController<Context>): ControllerDefinition {
  const options = typed as unknown as FluxController<ReconcileContext>;
  const handles = (object: KubeObject | null, settings: Settings): object is KubeObject =>
    object !== null && (options.handles?.(object, settings) ?? true);
  let machine: AnyStateMachine | undefined;
  return {
    name: options.name,
    kind: options.kind,
    runs: options.runs,
    // Building a chart takes milliseconds, which a scenario without the kind should not pay.
    get machine() {
      machine ??= reconcileChart(options);
      return machine;
    },
    input: (_, cached, settings): ReconcileContext | undefined => {
      const found = cached();
      if (!handles(found, settings)) return undefined;
      const object = workingCopy(found, options.finalizer(settings));
      return { object, saved: object, settings, result: {} };
    },
    passes: (before, after, settings) =>
      handles(after ?? before, settings) && (options.passes ?? generationOrRequestChanged)(before, after, settings),
    watches: options.watches ?? [],
  };
}
