import { parseKey } from '../../../model/kubernetes/object.js';
import { hostOf, matchRemote } from '../../../model/remotes/address.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { JsonObject } from '../../../src/engine/json.js';
import { isFlux, mappingOf, mapTexts, rewritten } from './manifests.js';

/** The scenario names an address that is not one of its remotes, so no real controller may see it. */
export class ForeignAddress extends Error {}

const ADDRESS_FIELDS: Readonly<Record<string, string>> = {
  GitRepository: 'url',
  HelmRepository: 'url',
  OCIRepository: 'url',
  ImageRepository: 'image',
  Bucket: 'endpoint',
};
/** Fields with which a controller would call a cloud, a key service, a proxy, a signature log or another cluster. */
const CALLS_OUT = ['kubeConfig', 'proxySecretRef', 'verify', 'sts'];
const KEY_SERVICES = ['kms', 'gcp_kms', 'azure_kv', 'hc_vault', 'hckms'];
const AUTHORITY = /^((?:[a-z][a-z0-9+.-]*:\/\/)?(?:[^/@]*@)?)[^/]*/i;

function refuseCallsOut(body: JsonObject, kind: string, hasBareAddresses: boolean): void {
  const spec = isFlux(kind) ? mappingOf(body.spec) : {};
  const template = mappingOf(mappingOf(spec.chart).spec);
  const field = CALLS_OUT.find((name) => spec[name] ?? template[name]);
  if (field) throw new ForeignAddress(`spec.${field} makes a controller call something that is not a remote`);
  if ((spec.provider ?? 'generic') !== 'generic') throw new ForeignAddress('it uses a cloud provider');
  if (new RegExp(`"(${KEY_SERVICES.join('|')})":\\[\\{`).test(JSON.stringify(body.sops ?? {})))
    throw new ForeignAddress('a manifest is encrypted with a key service');
  const { url: _url, endpoint: _endpoint, image: _image, values: _values, postBuild: _variables, ...rest } = spec;
  const text = JSON.stringify(kind.endsWith('.kustomize.config.k8s.io') ? body : rest);
  const patched = hasBareAddresses ? 'url|provider|kubeConfig|endpoint|image' : 'url|provider|kubeConfig';
  if (/:\/\/|git@|github\.com/.test(text) || new RegExp(`"patch":.*\\b(${patched})\\b`).test(text))
    throw new ForeignAddress('a patch or a base may name an address');
}

/** A registry's login names its host. */
function withLogins(secret: JsonObject, moved: readonly (readonly [host: string, address: string])[]): JsonObject {
  return mapTexts(secret, (text, [field, key]) => {
    if (key !== '.dockerconfigjson') return text;
    const encoding = field === 'data' ? 'base64' : 'utf8';
    const plain = String(Buffer.from(text, encoding));
    const changed = moved.reduce((config, [host, address]) => config.replace(host, address), plain);
    return changed === plain ? text : Buffer.from(changed).toString(encoding);
  });
}

/**
 * The scenario with the host of each address replaced by that of its remote's server.
 * @throws ForeignAddress
 */
export function withAddresses(scenario: Scenario, addresses: ReadonlyMap<string, string>): Scenario {
  const moved = Object.entries(scenario.remotes).map(
    ([name, { url }]) => [hostOf(url), addresses.get(name) ?? ''] as const,
  );
  const hasBareAddresses = /"kind":"(ImageRepository|Bucket)"/.test(JSON.stringify(scenario));
  return rewritten(scenario, (body, kind) => {
    if (kind === 'Secret') return withLogins(body, moved);
    refuseCallsOut(body, kind, hasBareAddresses);
    const spec = mappingOf(body.spec);
    const field = isFlux(kind) ? ADDRESS_FIELDS[parseKey(kind).kind] : undefined;
    const url = field && spec[field];
    if (!field || typeof url !== 'string') return body;
    const remote = matchRemote(scenario.remotes, field === 'endpoint' ? `${url}/${spec.bucketName}` : url);
    const address = remote && addresses.get(remote.name);
    if (!address) throw new ForeignAddress(`no remote has the address ${hostOf(url)}`);
    if (/^ssh:/i.test(url)) throw new ForeignAddress('there is no SSH server');
    if (/[$\\?#]/.test(AUTHORITY.exec(url)?.[0] ?? '')) throw new ForeignAddress('the host of an address is not plain');
    return { ...body, spec: { ...spec, [field]: url.replace(AUTHORITY, (_, start) => start + address) } };
  });
}
