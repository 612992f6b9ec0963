import { assign, enqueueActions, setup } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { effects } from '../../../src/engine/effects.js';
import type { Address, Transaction, View } from '../../../src/engine/system.js';
import type { Content } from '../../remotes/content.js';

export type StoredFile = { readonly path: string; readonly digest: string; readonly content: Content };

type StorageContext = {
  readonly files: readonly StoredFile[];
  /** Lock files that are past the retention time, in the releases that count them. */
  readonly oldLocks: number;
};

type StorageEvent = { type: 'store'; file: StoredFile; countsLock: boolean } | { type: 'collect'; keep: string };

const RETENTION_TTL = MINUTE;

/**
 * One object's folder on its controller's disk. A replaced artifact lasts until the object's next reconcile, and is taken to
 * be past the retention time by then. Source: source-controller v0.25.10 and v1.0.1, storage.go.
 */
export const storageMachine = setup({
  types: { context: {} as StorageContext, events: {} as StorageEvent },
  actions: {
    ...effects,
    write: assign(({ context, event }) =>
      event.type === 'store'
        ? { files: [...context.files.filter(({ path }) => path !== event.file.path), event.file] }
        : {},
    ),
    collect: enqueueActions(({ context, event, enqueue }) => {
      const files = context.files.filter(({ path }) => event.type === 'collect' && path === event.keep);
      enqueue({ type: 'reply', params: { value: context.files.length - files.length + context.oldLocks } });
      enqueue.assign({ files, oldLocks: 0 });
    }),
  },
  guards: { countsLock: ({ event }) => event.type === 'store' && event.countsLock },
}).createMachine({
  id: 'artifactStorage',
  context: { files: [], oldLocks: 0 },
  initial: 'empty',
  on: {
    store: [
      { guard: 'countsLock', target: '.lockIsRecent', actions: 'write' },
      { target: '.stored', actions: 'write' },
    ],
    collect: { actions: 'collect' },
  },
  states: {
    empty: {},
    lockIsRecent: { after: { [RETENTION_TTL]: { target: 'stored', actions: assign({ oldLocks: 1 }) } } },
    stored: {},
  },
});

/** The folder of the artifact at `path`, which starts with its object's kind, namespace and name. */
export function folderOf(process: string, path: string): Address {
  return `artifacts ${process} ${path.split('/').slice(0, 3).join('/')}`;
}

const fileIn = (view: View, folder: Address, path: string): StoredFile | undefined =>
  view.peek<StorageContext>(folder).context.files.find((file) => file.path === path);

/** A file that is there reads the same whatever is added beside it. A miss depends on all of the folder. */
export function storedFile(view: View | Transaction, process: string, path: string): StoredFile | undefined {
  const find = (): StoredFile | undefined => fileIn(view, folderOf(process, path), path);
  return ('atEnd' in view && view.atEnd('head', find)) || find();
}

export function storeFile(tx: Transaction, process: string, file: StoredFile, countsLock: boolean): void {
  const folder = folderOf(process, file.path);
  const store = (): void => tx.send(folder, { type: 'store', file, countsLock });
  if (tx.atEnd('tail', () => fileIn(tx, folder, file.path))) store();
  else tx.atEnd('tail', store);
}
