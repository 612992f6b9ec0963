// Source: go-containerregistry v0.16.1 and v0.21.6, pkg/name.

const CHARACTERS = 'abcdefghijklmnopqrstuvwxyz0123456789_-./';
const DOCKER_HUB = 'index.docker.io';

/** The first segment is a registry only if it has a dot or a colon. */
function split(name: string): { readonly registry?: string; readonly path: string } {
  const [, registry, path] = /^([^/]*[.:][^/]*)\/(.*)$/s.exec(name) ?? [];
  return path === undefined ? { path: name } : { registry, path };
}

/** With Docker Hub's defaults filled in. */
export function canonicalName(name: string): string {
  const { registry = DOCKER_HUB, path } = split(name);
  if (registry !== 'docker.io' && registry !== DOCKER_HUB) return name;
  return `${DOCKER_HUB}/${path.includes('/') ? path : `library/${path}`}`;
}

/** Why a name, without tag or digest, is not that of a repository. */
export function repositoryNameError(name: string): string | undefined {
  const { registry = '', path } = split(name);
  if (name === '') return 'a repository name must be specified';
  if (path.length < 2 || path.length > 255) return `repository must be between 2 and 255 characters in length: ${path}`;
  if (/[^a-z0-9_./-]/.test(path)) return `repository can only contain the characters \`${CHARACTERS}\`: ${path}`;
  const isAuthority = /^(\[.*\]|[^\s@:?#\\^`{|}]*)(:\d*)?$/.test(registry);
  return isAuthority ? undefined : `registries must be valid RFC 3986 URI authorities: ${registry}`;
}

/** What follows the repository in a reference, up to any further colon. Undefined if it is not a reference. */
export function parseReference(reference: string): { readonly tag?: string } | undefined {
  const [, name = '', tag] = /^(.*?)(?::([\w.-]{1,128}))?(?:@sha256:[0-9a-f]{64})?$/s.exec(reference) ?? [];
  if (repositoryNameError(name)) return undefined;
  return { tag: tag || name !== reference ? split(reference).path.split(':')[1] : undefined };
}

/** Source: go-containerregistry v0.21.6, pkg/v1/hash.go. */
export function digestError(digest: string): string | undefined {
  const [algorithm, hex, ...more] = digest.split(':');
  if (hex === undefined || more.length > 0) return `cannot parse hash: "${digest}"`;
  const stray = /[^0-9a-f]/.exec(hex)?.[0];
  if (stray) return `found non-hex character in hash: ${stray}`;
  if (algorithm !== 'sha256') return `unsupported hash: "${algorithm}"`;
  return hex.length === 64 ? undefined : `wrong number of hex digits for sha256: ${hex}`;
}
