import { assign, setup } from 'xstate';
import type { Address, Component } from '../../src/engine/system.js';
import type { ClusterView, World } from '../runtime/definition.js';
import type { Action, Manifests, RemoteAuth } from '../world/action.js';
import type { RemoteSpec } from '../world/scenario.js';
import { matchRemote } from './address.js';
import { type Charts, digestOf, entryOf, type Files } from './content.js';

export type Commit = { readonly id: string; readonly files: Files };

type RemoteContext = {
  readonly name: string;
  readonly auth: RemoteAuth;
  readonly delay: number;
  /** Credentials that the model did not mint stop working at the first revocation. */
  readonly revoked: boolean;
  /** Absent in a repository that nothing was pushed to. */
  readonly head?: Commit;
  readonly commits: number;
  /** A timeline that pushes for ever must come back to the same revisions, or no loop would close. */
  readonly revisionsRepeat: boolean;
  /** Each tag, with the head as it was when the tag was pushed. */
  readonly tags: readonly { readonly name: string; readonly commit?: Commit }[];
  /** The branches that were pushed since the start, if the remote lists its refs. */
  readonly branches?: readonly string[];
  readonly charts: Charts;
};

type RemoteEvent =
  | { type: 'commit'; files: Readonly<Record<string, Manifests | null>> }
  | { type: 'tag'; tag: string }
  | { type: 'branch'; branch: string }
  | { type: 'chart'; chart: string; version: string; manifests: Manifests }
  | { type: 'configure'; auth?: RemoteAuth; delay?: number; revoke?: boolean }
  | { type: 'fail' }
  | { type: 'recover' };

const REPEATING_REVISIONS = 3;

function committed(remote: RemoteContext, files: Files): Pick<RemoteContext, 'head' | 'commits'> {
  const commits = remote.revisionsRepeat ? (remote.commits + 1) % REPEATING_REVISIONS : remote.commits + 1;
  return { commits, head: { id: digestOf([remote.name, commits, files]), files } };
}

/** A Git host, a Helm repository, a registry or a bucket: they differ only in what their clients ask for. */
export const remoteMachine = setup({
  types: { context: {} as RemoteContext, input: {} as RemoteContext, events: {} as RemoteEvent },
}).createMachine({
  id: 'remote',
  context: ({ input }) => input,
  initial: 'up',
  on: {
    commit: {
      actions: assign(({ context, event }) => {
        const entries = Object.entries({ ...context.head?.files, ...event.files });
        return committed(context, Object.fromEntries(entries.filter(([, manifests]) => manifests !== null)) as Files);
      }),
    },
    tag: {
      actions: assign({
        tags: ({ context: { tags, head }, event }) => [
          ...tags.filter(({ name }) => name !== event.tag),
          { name: event.tag, commit: head },
        ],
      }),
    },
    branch: {
      actions: assign({ branches: ({ context, event }) => [...new Set([...(context.branches ?? []), event.branch])] }),
    },
    chart: {
      actions: assign(({ context, event: { chart, version, manifests } }) => ({
        charts: { ...context.charts, [chart]: { ...entryOf(context.charts, chart), [version]: manifests } },
      })),
    },
    configure: {
      actions: assign(({ context, event }) => ({
        auth: event.auth ?? context.auth,
        delay: event.delay ?? context.delay,
        revoked: context.revoked || event.revoke === true,
      })),
    },
  },
  states: { up: { on: { fail: 'down' } }, down: { on: { recover: 'up' } } },
});

export const remoteAddress = (name: string): Address => `remote ${name}`;

/** The timeline's actions of one type on a remote. */
export function actionsOn<Type extends 'commit' | 'publish' | 'issueToken'>(
  { scenario }: World,
  type: Type,
  remote: string,
): (Action & { readonly type: Type })[] {
  return scenario.timeline
    .map(({ action }) => action)
    .filter((action): action is Action & { type: Type } => action.type === type && action.remote === remote);
}

export const isCommitHash = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/i.test(text);

/** A bare name in `refs` stands for a branch and for a tag. */
const tagsAmong = (refs: readonly string[]): string[] =>
  refs.map((ref) => ref.replace(/^refs\/tags\//, '')).filter((ref) => !ref.startsWith('refs/') && !isCommitHash(ref));

export function remoteComponent(name: string, { scenario }: World): Component {
  const { auth, files, tags = [], refs = [], charts } = entryOf(scenario.remotes, name) as RemoteSpec;
  const revisionsRepeat = scenario.timeline.some(
    ({ action, every }) => every !== undefined && action.type === 'commit' && action.remote === name,
  );
  const empty = { name, auth, delay: 0, revoked: false, commits: 0, revisionsRepeat, tags: [], charts: charts ?? {} };
  const first: RemoteContext =
    files || charts || refs.length > 0 ? { ...empty, ...committed(empty, files ?? {}) } : empty;
  const input = {
    ...first,
    tags: [...new Set([...tags, ...tagsAmong(refs)])].map((tag) => ({ name: tag, commit: first.head })),
  };
  // A controller that changes a remote affects all who read it.
  return { machine: remoteMachine, input, shared: true };
}

export type Remote = RemoteContext & { readonly up: boolean; readonly spec: RemoteSpec };

export function remoteNamed({ tx, world }: ClusterView, name: string): Remote {
  const { value, context } = tx.peek<RemoteContext>(remoteAddress(name));
  return { ...context, up: value === 'up', spec: entryOf(world.scenario.remotes, name) as RemoteSpec };
}

/** The remote that serves a URL, as it is now. Undefined if the scenario describes none. */
export function remoteAt(cluster: ClusterView, url: string): Remote | undefined {
  const match = matchRemote(cluster.world.scenario.remotes, url);
  return match && remoteNamed(cluster, match.name);
}
