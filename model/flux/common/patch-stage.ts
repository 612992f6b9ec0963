import { assign } from 'xstate';
import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import type { Write } from '../../kubernetes/cluster/server.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { failureOf } from '../../runtime/client.js';
import { call } from './calls.js';
import type { ReconcileContext } from './reconcile.js';

type Part = 'conditions' | 'metadata' | 'status' | 'wholeStatus';

function mergePatchBetween(before: Json | undefined, after: Json | undefined): Json | undefined {
  if (jsonEqual(before, after)) return undefined;
  if (!isJsonObject(before) || !isJsonObject(after)) return after ?? null;
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return Object.fromEntries(
    [...keys].map((key) => [key, mergePatchBetween(valueAt(before, key), valueAt(after, key))]),
  );
}

function partOf({ status, ...main }: KubeObject, part: Part): JsonObject {
  const { conditions, ...rest } = status ?? {};
  if (part === 'metadata') return main;
  return { status: { conditions: { conditions }, status: rest, wholeStatus: status ?? {} }[part] };
}

const patchOf = ({ saved, object }: ReconcileContext, part: Part): Json | undefined =>
  mergePatchBetween(partOf(saved, part), partOf(object, part));

export const patchActors = {
  patch: call((write: Write, client) => {
    client.write(client.key, write);
  }),
};

type Args = { readonly context: ReconcileContext };
type ErrorArgs = Args & { readonly event: object };

function partStage(part: Part, next: string, manager: ((context: ReconcileContext) => string) | undefined): object {
  const recordError = assign(({ context, event }: ErrorArgs) => {
    const failure = failureOf(event as { error: unknown });
    const gone = failure.code === 404 && context.object.metadata.deletionTimestamp !== undefined;
    return { patchError: gone ? context.patchError : failure.message };
  }) as unknown;
  const isUnchanged = ({ context }: Args): boolean => patchOf(context, part) === undefined;
  return {
    always: { guard: isUnchanged, target: next },
    invoke: {
      src: 'patch',
      input: ({ context }: Args): Write => ({
        verb: 'mergePatch',
        body: patchOf(context, part),
        manager: manager?.(context),
        subresource: part === 'metadata' ? undefined : 'status',
      }),
      onDone: next,
      onError: { target: next, actions: recordError },
    },
  };
}

export interface PatchOptions<Context> {
  /** The field manager; the process's name by default. */
  readonly manager?: (context: Context) => string;
  /** Conditions and the rest of the status go in one patch, as before the patch helper. */
  readonly wholeStatus?: (context: Context) => boolean;
}

/**
 * A stage that saves the working copy in up to three patches, and then takes `onDone`. An empty patch is skipped; a
 * failed one sets `patchError` and stops none of the others. The real conditions patch is retried on a conflict
 * until the cache has caught up, which takes no time here, so the model sends it without a lock.
 * Source: fluxcd/pkg runtime/v0.38.1, patch/patch.go.
 */
export function patchStage<Config, Context = ReconcileContext>(
  onDone: unknown,
  options: PatchOptions<Context> = {},
): Config {
  const { manager, wholeStatus } = options as PatchOptions<unknown>;
  const isWhole = ({ context }: Args): boolean => wholeStatus?.(context) ?? false;
  const isSaved = ({ context }: Args): boolean => jsonEqual(context.saved, context.object);
  return {
    entry: assign({ patchError: undefined }),
    initial: 'comparing',
    states: {
      comparing: {
        always: [
          { guard: isSaved, target: 'patched' },
          { guard: isWhole, target: 'patchingWholeStatus' },
          { target: 'patchingConditions' },
        ],
      },
      patchingWholeStatus: partStage('wholeStatus', 'patchingMetadataLast', manager),
      patchingMetadataLast: partStage('metadata', 'patched', manager),
      patchingConditions: partStage('conditions', 'patchingMetadata', manager),
      patchingMetadata: partStage('metadata', 'patchingStatus', manager),
      patchingStatus: partStage('status', 'patched', manager),
      patched: {
        type: 'final',
        entry: assign(({ context }: Args) => (context.patchError === undefined ? { saved: context.object } : {})),
      },
    },
    onDone,
  } as Config;
}
