import { isJsonObject, type Json } from '../../src/engine/json.js';
import { canonicalName } from './image-name.js';

/** The registries for which a Docker config has credentials, or why it is not JSON. */
export type DockerConfig = { readonly registries: readonly string[] } | { readonly error: string };

/** Undefined for a text that only stands for a config, as the values in a repository and in a saved scenario do. */
export function readDockerConfig(text: string, isLegacy: boolean): DockerConfig | undefined {
  if (!text.trimStart().startsWith('{')) return undefined;
  let config: Json;
  try {
    config = JSON.parse(text);
  } catch {
    return { error: 'invalid character in JSON input' };
  }
  const auths = isLegacy || !isJsonObject(config) ? config : config.auths;
  if (!isJsonObject(auths) || !Object.values(auths).every(isJsonObject)) return undefined;
  const entries = Object.entries(auths).filter(([, entry]) => Object.keys(entry ?? {}).length > 0);
  return { registries: entries.map(([registry]) => registry.replace(/^https?:\/\//, '')) };
}

export const hostIn = (registry: string): string => registry.split('/')[0] ?? '';

/** Whether a pull Secret's entry is for a repository. Source: go-containerregistry v0.21.6, pkg/authn/kubernetes. */
export function covers(registry: string, repository: string): boolean {
  const path = registry.slice(hostIn(registry).length).replace(/^\/v[12]\//, '/');
  const host = hostIn(registry)
    .replace(/[^\w*]/g, '\\$&')
    .replace(/\*+/g, '[^.:]*');
  return new RegExp(`^${host}$`).test(hostIn(repository)) && repository.startsWith(hostIn(repository) + path);
}

/** The repository that an image or an `oci://` URL names. */
export const repositoryAt = (address: string): string => canonicalName(address.replace(/^oci:\/\//, ''));

/** Registries that serve the same of `addresses` as the given ones do, spelt with nothing but parts of those addresses. */
export function registriesLike(registries: readonly string[], addresses: readonly string[]): string[] {
  const served = addresses.map(repositoryAt).filter((name) => registries.some((entry) => covers(entry, name)));
  // Helm and the older image controller look at the host alone.
  const hosts = addresses.flatMap((address) => [repositoryAt(address), address.replace(/^oci:\/\//, '')]).map(hostIn);
  const listed = hosts.filter((host) => registries.map(hostIn).includes(host));
  return [...new Set([...served, ...listed.map((host) => `${host}/-`)])];
}
