import { BUILTIN_RESOURCES } from '../../../model/kubernetes/builtin/catalog.js';
import { CRD_KIND, type ObjectKey, objectKey, parseKey, qualified } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { isJsonObject, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { bodiesOf, isFlux, mappingOf, mapTexts, rewritten } from './manifests.js';
import { controllerOf } from './needs.js';

const NAMESPACE_FIELDS = ['namespace', 'targetNamespace', 'storageNamespace'];
/** Free text, in which a key called `namespace` means nothing to the server. */
const OPAQUE = ['data', 'stringData', 'values', 'substitute', 'labels', 'matchLabels', 'annotations'];
const CLUSTER_WIDE = BUILTIN_RESOURCES.filter(({ namespaced }) => !namespaced).map(({ kind }) => kind);
const SERVERS_ROLES = /^(cluster-admin|admin|edit|view|system:.*)$/;

/** The labels that send an object to a controller's process, by controller. */
export type Shards = ReadonlyMap<string, Readonly<Record<string, string>>>;

/**
 * Keeps a timeline apart from the others in the cluster. Its namespaces, cluster-wide objects and API groups get a
 * prefix, which `plain` takes out of whatever comes back.
 */
export class Isolation {
  private readonly groups: readonly string[];

  constructor(
    readonly prefix: string,
    scenario: Scenario,
  ) {
    const crds = bodiesOf(scenario).filter(({ kind }) => kind === CRD_KIND);
    this.groups = crds.map(({ body }) => String(valueAt(body, 'spec', 'group')));
  }

  plain(text: string): string {
    return text.replaceAll(this.prefix, '');
  }

  /** Also for an API version. */
  group(name: string): string {
    return this.groups.includes(name.replace(/\/.*/, '')) ? this.prefix + name : name;
  }

  key(key: ObjectKey): ObjectKey {
    const { kind, group, namespace, name } = parseKey(key);
    return objectKey(qualified(kind, this.group(group)), namespace && this.prefix + namespace, this.name(kind, name));
  }

  /** The objects that steps name stay as they are, since a controller may have put the prefix in a name. */
  apply(scenario: Scenario, shards: Shards): Scenario {
    return rewritten(scenario, (body, kind, isPatch) => {
      const moved = mapTexts(body, (text, path, parent) => this.text(text, path, parent, String(body.kind)));
      return isFlux(kind) ? labelled(moved, kind, isPatch, shards) : moved;
    });
  }

  private name(kind: string, name: string): string {
    if (kind === parseKey(CRD_KIND).kind) return name.replace(/(?<=\.).*/, (group) => this.group(group));
    return CLUSTER_WIDE.includes(kind) && !SERVERS_ROLES.test(name) ? this.prefix + name : name;
  }

  private text(text: string, path: readonly string[], parent: JsonObject, kind: string): string {
    const { prefix } = this;
    const field = path.at(-1) ?? '';
    if (text === '' || path.some((key) => OPAQUE.includes(key))) return text;
    if (NAMESPACE_FIELDS.includes(field)) return prefix + text;
    if (['apiVersion', 'group', 'apiGroup', 'apiGroups'].includes(field)) return this.group(text);
    if (field === 'patch')
      return text.replace(/(\b(?:n|targetN|storageN)amespace"?(?::|,?\s+value:) *["']?)(?=\w)/g, `$1${prefix}`);
    if (field !== 'name') return text;
    if (text.startsWith('system:serviceaccount')) return text.replace(/^system:serviceaccounts?:/, `$&${prefix}`);
    return this.name(path.join() === 'metadata,name' ? kind : String(parent.kind), text);
  }
}

function withLabels(holder: JsonObject, labels: JsonObject | undefined): JsonObject {
  if (Object.keys(labels ?? {}).length === 0) return holder;
  const metadata = mappingOf(holder.metadata);
  return { ...holder, metadata: { ...metadata, labels: { ...mappingOf(metadata.labels), ...labels } } };
}

/** A HelmRelease passes the label on to its HelmChart. */
function labelled(body: JsonObject, kind: string, isPatch: boolean, shards: Shards): JsonObject {
  const spec = mappingOf(body.spec);
  const own = isPatch ? body : withLabels(body, shards.get(controllerOf(kind) ?? ''));
  if (!kind.startsWith('HelmRelease.') || !isJsonObject(spec.chart)) return own;
  return { ...own, spec: { ...spec, chart: withLabels(spec.chart, shards.get('source-controller')) } };
}
