import { formatDuration } from '../../src/engine/duration.js';
import { displayKey, keyOf, parseKey } from '../kubernetes/object.js';
import { isPrebuiltPath } from '../remotes/prebuilt.js';
import type { Action, Manifests } from './action.js';

const names = (manifests: Manifests): string => manifests.map((manifest) => displayKey(keyOf(manifest))).join(', ');
const by = (manager: string | undefined): string => (manager ? ` as ${manager}` : '');

/** What the user does, as a phrase for the timeline. It quotes no field values, which could be secret. */
export function describeAction(action: Action): string {
  switch (action.type) {
    case 'apply':
      return `applies ${names(action.manifests)}${action.clientSide ? ' client-side' : ''}${by(action.manager)}`;
    case 'replace':
      return `replaces ${names(action.manifests)}${by(action.manager)}`;
    case 'patch':
      return `patches ${displayKey(action.object)}${by(action.manager)}`;
    case 'delete':
    case 'suspend':
    case 'resume':
      return `${action.type}s ${displayKey(action.object)}`;
    case 'reconcile':
      return `asks for a reconcile of ${displayKey(action.object)}`;
    case 'commit': {
      const paths = Object.keys(action.files);
      return `commits ${paths.length > 3 || paths.some(isPrebuiltPath) ? 'the change' : paths.join(', ')} to ${action.remote}`;
    }
    case 'publish':
      return `publishes ${action.tag ?? action.branch ?? `${action.chart} ${action.version}`} to ${action.remote}`;
    case 'issueToken':
      return `writes a new credential for ${action.remote} to ${displayKey(action.secret)}`;
    case 'setRemote':
      return describeRemoteChange(action);
    case 'restart':
      return `restarts ${action.controller}${action.down ? `, which stays down for ${formatDuration(action.down)}` : ''}`;
    case 'stop':
      return `stops ${action.controller}`;
    case 'upgrade':
      return `upgrades to Flux ${action.flux}`;
    case 'stall':
      return `${action.controller ? `${action.controller}'s informer` : "the API server's watch cache"} for ${parseKey(action.kind).kind} freezes`;
    case 'reject':
      return `the server starts to refuse ${action.rule.verb ?? 'any request'} of ${displayKey(action.rule.object)}`;
    case 'kubectlGet':
      return `runs kubectl get ${action.name}`;
    case 'waitFor':
      return 'has waited for its condition';
    case 'expect':
      return 'looks at the cluster';
  }
}

function describeRemoteChange({ remote, auth, down, delay, revoke }: Action & { readonly type: 'setRemote' }): string {
  const changes = [
    auth !== undefined && `now has ${typeof auth === 'string' ? `auth ${auth}` : 'expiring tokens'}`,
    down !== undefined && (down ? 'goes down' : 'is up again'),
    delay !== undefined && `now answers after ${formatDuration(delay)}`,
    revoke && 'revokes its credentials',
  ];
  return `${remote} ${changes.filter(Boolean).join(' and ')}`;
}
