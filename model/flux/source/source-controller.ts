import { type AnyStateMachine, emit, setup } from 'xstate';
import type { ControllerDefinition } from '../../runtime/definition.js';
import { call } from '../common/calls.js';
import { conditionsOf, observed, withStatus } from '../common/conditions.js';
import { hasFinalizer } from '../common/finalizer.js';
import type { ReconcileEmitted } from '../common/reconcile.js';
import {
  acknowledgeRequest,
  type FinalizerStyle,
  type FluxController,
  fluxController,
} from '../common/reconcile-chart.js';
import { artifactFolder } from './artifact.js';
import { has, type SourceSettings } from './behaviours.js';
import { common } from './messages.js';
import { beforeRewrite, type SourceContext } from './source-chart.js';
import { folderOf } from './storage.js';
import { passedOver } from './summary.js';

const SKIPPED =
  'It is suspended, and this release looks at suspension before deletion, so the finalizer is never removed.';

const isSuspended = ({ object }: SourceContext): boolean => object.spec?.suspend === true;
const isSkipped = (context: SourceContext): boolean => has(context, 'suspensionBlocksDeletion') && isSuspended(context);

export const removeArtifacts = call((_: null, client) => {
  const folder = folderOf(client.process.name, artifactFolder(client.key));
  if (client.tx.isAwake(folder)) client.log('info', common.removed({}));
  client.tx.reset(folder);
});

const finalize: AnyStateMachine = setup({
  types: { context: {} as SourceContext, input: {} as SourceContext, emitted: {} as ReconcileEmitted },
  actors: { removeArtifacts },
  guards: { suspensionComesFirst: ({ context }) => isSkipped(context) },
}).createMachine({
  context: ({ input }) => input,
  initial: 'deleting',
  states: {
    deleting: { always: [{ guard: 'suspensionComesFirst', target: 'skipped' }, { target: 'removingArtifacts' }] },
    skipped: { type: 'final', entry: emit({ type: 'cause', text: SKIPPED }) },
    removingArtifacts: { invoke: { src: 'removeArtifacts', input: null, onDone: 'removed' } },
    removed: { type: 'final' },
  },
});

function conclude(context: SourceContext): Partial<SourceContext> {
  const { object, saved } = context;
  if (isSkipped(context)) return { object: saved, result: {} };
  if (beforeRewrite(context)) return isSuspended(context) ? {} : { object: acknowledgeRequest(object) };
  if (object.metadata.deletionTimestamp !== undefined) {
    // The status matters only if another finalizer keeps the object.
    return object.metadata.finalizers ? { object: withStatus(object, { artifact: undefined }) } : {};
  }
  const addsFinalizer = !hasFinalizer(saved);
  if (!(addsFinalizer || isSuspended(context))) return { object: acknowledgeRequest(object) };
  const idle = acknowledgeRequest(passedOver(object));
  return { object: addsFinalizer || conditionsOf(idle).length === 0 ? idle : observed(idle) };
}

function finalizer(settings: SourceSettings): FinalizerStyle {
  if (has({ settings }, 'sourceRewrite')) return 'own-reconcile';
  return has({ settings }, 'finalizerByUpdate') ? 'update' : 'patch';
}

type Options = Omit<FluxController<SourceContext>, 'finalizer'> & Partial<FluxController<SourceContext>>;

/** A reconciler of source-controller, with the finalizer, the deletion and the last status that all its kinds share. */
export function sourceController(options: Options): ControllerDefinition {
  return fluxController<SourceContext>({ finalizer, finalize, conclude, wholeStatus: beforeRewrite, ...options });
}
