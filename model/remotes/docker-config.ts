import { isJsonObject, type Json } from '../../src/engine/json.js';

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
