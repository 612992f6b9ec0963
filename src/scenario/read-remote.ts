import type { Manifests, RemoteAuth } from '../../model/world/action.js';
import type { RemoteSpec } from '../../model/world/scenario.js';
import { compact, type Field } from './field.js';
import type { Reading } from './reading.js';

export function readRemote(field: Field, reading: Reading): RemoteSpec {
  const { url, auth, charts, tags, files } = field.shape('url', 'auth', 'charts', 'tags', 'files');
  return compact({
    url: url.text(),
    auth: auth.ifPresent(readAuth) ?? 'none',
    charts: charts.optional?.record((versions) => readVersions(versions, reading)),
    tags: tags.optional?.list().map((tag) => tag.text()),
    files: files.optional?.record((manifests) => reading.stored(manifests)),
  });
}

function readVersions(field: Field, reading: Reading): Record<string, Manifests> {
  if (Array.isArray(field.value)) return Object.fromEntries(field.list().map((version) => [version.text(), []]));
  if (!field.isMapping) field.expected('a list of versions, or a mapping from versions to manifests');
  return field.record((manifests) => reading.stored(manifests));
}

export function readAuth(field: Field): RemoteAuth {
  if (!field.isMapping) return field.oneOf('kind of auth', ['none', 'password', 'ssh', 'ecr', 'gcr', 'acr']);
  const { ttl, expiredStatus } = field.shape('ttl', 'expiredStatus');
  return { ttl: ttl.positiveDuration(), expiredStatus: expiredStatus.optional?.integer(400, 599) ?? 401 };
}
