import type { Model } from '../runtime/definition.js';
import { authCacheMachine } from './auth-cache.js';
import { remoteAddress, remoteComponent } from './remote.js';
import { issueToken, revokeTokens, tokenComponent } from './tokens.js';

/** Git hosts, Helm repositories, registries and buckets, and their credentials. */
export const remotesModel: Model = {
  families: {
    remote: { component: remoteComponent },
    token: { component: tokenComponent },
    'auth-cache': { lifetime: 'memory', component: () => ({ machine: authCacheMachine, shared: true }) },
  },
  actions: {
    commit: ({ remote, files }, { tx }) => tx.send(remoteAddress(remote), { type: 'commit', files }),
    publish: ({ remote, chart, version, manifests = [], tag, branch }, { tx }) => {
      const at = remoteAddress(remote);
      if (branch) tx.send(at, { type: 'branch', branch });
      else tx.send(at, tag ? { type: 'tag', tag } : { type: 'chart', chart, version, manifests });
    },
    issueToken: ({ remote, secret }, cluster) => issueToken(cluster, remote, secret),
    setRemote: ({ remote, auth, down, delay, revoke }, cluster) => {
      cluster.tx.send(remoteAddress(remote), { type: 'configure', auth, delay, revoke });
      if (down !== undefined) cluster.tx.send(remoteAddress(remote), { type: down ? 'fail' : 'recover' });
      if (revoke) revokeTokens(cluster, remote);
    },
  },
};
