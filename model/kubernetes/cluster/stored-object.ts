import { enqueueActions, setup } from 'xstate';
import { memoizeByValue } from '../../../src/engine/collections.js';
import { firstCounter, nextCounter, restartCounter } from '../../../src/engine/counters.js';
import { effects } from '../../../src/engine/effects.js';
import type { JsonObject } from '../../../src/engine/json.js';
import type { View } from '../../../src/engine/system.js';
import type { GroupKind, KubeObject, ObjectKey } from '../object.js';
import { typeAcross } from '../pinned-crd.js';
import { fallbackType, typeFor } from '../type-lookup.js';
import { readStored, write } from '../write.js';
import type { Stamps, WriteRequest } from '../write-request.js';

/** Time is kept out of objects, or no two states would be equal. */
export const NOW = '2000-01-01T00:00:00Z';

type StoredContext = {
  readonly key: ObjectKey;
  readonly stored: KubeObject | null;
  /** What a read returns. */
  readonly shown: KubeObject | null;
  /** The last values given out. They are kept after a delete, so that a new object gets new ones. */
  readonly uid?: number;
  readonly resourceVersion?: number;
};

export type WriteEvent = {
  readonly type: 'write';
  readonly request: WriteRequest;
  readonly isSketch?: boolean;
  readonly stamps?: Pick<Stamps, 'timestamp' | 'runsPods'>;
  readonly apiVersion: string;
  readonly kind: string;
  readonly crd?: KubeObject;
  /** For a kind that the models keep under one version: the version that was asked for, and the stored one's CRD. */
  readonly requested?: string;
  readonly storage?: KubeObject;
};
export type WriteReply = { readonly code: number; readonly body: JsonObject };

function afterWrite(context: StoredContext, event: WriteEvent): { next: StoredContext; reply: WriteReply } {
  const { request, crd, storage } = event;
  const kept = event.isSketch
    ? fallbackType(event.apiVersion, event.kind, true)
    : typeFor(storage ?? crd, event.apiVersion, event.kind, Boolean(request.namespace));
  const type = crd && storage ? typeAcross(crd)(storage) : kept;
  const following = (name: string, last: number | undefined): number =>
    last === undefined ? firstCounter(`${name} ${context.key}`) : nextCounter(last);
  const uid = context.stored ? context.uid : following('uid', context.uid);
  const resourceVersion = following('resourceVersion', context.resourceVersion);
  const { code, body, stored, changed } = write(type, context.stored, request, {
    uid: `uid-${uid}`,
    resourceVersion: String(resourceVersion),
    now: NOW,
    ...event.stamps,
    nextGeneration: (current) =>
      current === undefined ? restartCounter(`generation ${context.key}`) : nextCounter(current),
  });
  const next = changed
    ? { ...context, stored, shown: stored && readStored(kept, stored), uid, resourceVersion }
    : context;
  if (body.kind === event.kind) return { next, reply: { code, body: storage ? kept.decode(body) : body } };
  return { next, reply: { code, body: namingVersion(event, body) } };
}

/** A refusal names the version of the request. */
function namingVersion({ apiVersion, requested = apiVersion }: WriteEvent, status: JsonObject): JsonObject {
  if (requested === apiVersion || typeof status.message !== 'string') return status;
  return { ...status, message: status.message.replace(`; ${apiVersion}, Kind=`, () => `; ${requested}, Kind=`) };
}

/** One key of the API server's store. */
export const storedObjectMachine = setup({
  types: { context: {} as StoredContext, input: {} as Pick<StoredContext, 'key'>, events: {} as WriteEvent },
  actions: effects,
  guards: {
    exists: ({ context }) => context.stored !== null,
    isGone: ({ context }) => context.stored === null,
    isDeleting: ({ context }) => context.stored?.metadata.deletionTimestamp !== undefined,
  },
}).createMachine({
  id: 'storedObject',
  context: ({ input }) => ({ ...input, stored: null, shown: null }),
  initial: 'absent',
  on: {
    write: {
      actions: enqueueActions(({ context, event, enqueue }) => {
        const { next, reply } = afterWrite(context, event);
        if (next !== context) enqueue.assign(next);
        enqueue({ type: 'reply', params: { value: reply } });
      }),
    },
  },
  states: {
    absent: { always: { guard: 'exists', target: 'live' } },
    live: {
      always: [
        { guard: 'isGone', target: 'absent' },
        { guard: 'isDeleting', target: 'terminating' },
      ],
    },
    terminating: { always: { guard: 'isGone', target: 'absent' } },
  },
});

/** A text that is put together anew must be copied and hashed before it can be looked up. */
export const objectAddress = memoizeByValue((key: ObjectKey) => `object ${key}`);

/** The object as the server has it. This is no request: it can't fail, and nobody is told. */
export function storedObject(view: View, key: ObjectKey): KubeObject | null {
  return view.peek<StoredContext>(objectAddress(key)).context.shown;
}

/** The keys of all objects, or of all of one kind. */
export function storedKeys(view: View, kind?: GroupKind): ObjectKey[] {
  const keys = view.list(objectAddress(kind ? `${kind}/` : '')).map((at) => at.slice(objectAddress('').length));
  return keys.filter((key) => storedObject(view, key) !== null);
}
