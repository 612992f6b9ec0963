import { ALL_FLUX_KINDS, isFluxGroup } from '../../../model/flux/kinds.js';
import { type KubeObject, parseApiVersion, qualified } from '../../../model/kubernetes/object.js';
import { statusOf } from '../../../model/kubernetes/workloads/kstatus.js';
import { valueAt } from '../../engine/json.js';
import type { Result } from '../../report/report.js';
import { InputError } from '../../scenario/input-error.js';
import { ClusterReader, type Collected, documentOf, type Listing, type Resource } from './cluster-reader.js';
import { kubectl } from './kubectl.js';

export interface ClusterOptions {
  /** In place of kubectl's current context. */
  readonly context?: string;
  /** The only namespace to read. */
  readonly namespace?: string;
}

export interface Collection {
  readonly context: string;
  readonly documents: readonly Collected[];
  /** What could not be read, and why. */
  readonly notes: readonly string[];
  /** Whether some of Flux's own objects are missing from it. Nothing can then be said to be well. */
  readonly isPartial: boolean;
}

const WORKLOADS = ['deployments.apps', 'statefulsets.apps', 'daemonsets.apps', 'jobs.batch'];
const LOG_LINES = 2000;
const MOST_POD_NAMESPACES = 20;

/** kubectl prints the names of the keys, and no value, so none reaches this process. */
const NAMES_TEMPLATE =
  '{{range .items}}{{.metadata.namespace}} {{.metadata.name}} {{or .metadata.creationTimestamp "-"}} {{or .type "-"}}' +
  '{{range $key, $_ := .data}} {{$key}}{{end}}{{range $key, $_ := .binaryData}} {{$key}}{{end}}{{"\\n"}}{{end}}';

function namesOnly(kind: string, ...flags: readonly string[]): Resource {
  const objectOf = (line: string): KubeObject => {
    const [namespace, name = '', creationTimestamp, type, ...keys] = line
      .split(' ')
      .map((word) => (word === '-' ? undefined : word));
    const data = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, ''])) : undefined;
    return { apiVersion: 'v1', kind, metadata: { name, namespace, creationTimestamp }, type, data };
  };
  return {
    name: `${kind.toLowerCase()}s`,
    flags: ['-o', `go-template=${NAMES_TEMPLATE}`, ...flags],
    parse: (text) => text.split('\n').filter(Boolean).map(objectOf),
  };
}

/** Without a context, kubectl would try localhost:8080. */
async function connect({ context, namespace }: ClusterOptions): Promise<{ name: string; reader: ClusterReader }> {
  const fields = 'jsonpath={.current-context}{"\\n"}{.contexts[0].context.namespace}';
  const { text, refusal } = await kubectl(context, 'config view', ['--minify', '-o', fields]);
  const [name, home] = text.split('\n');
  if (refusal || !name) {
    const cause =
      context === undefined ? 'kubectl has no current context; name one with --context' : `kubectl can't use it`;
    throw new InputError(refusal ? `${cause} (${refusal})` : cause, {
      file: context === undefined ? '--cluster' : '--context',
    });
  }
  return { name, reader: new ClusterReader(name, namespace ?? (home || 'default'), namespace !== undefined) };
}

/** A row has a name, perhaps short names, and then the API version, whether it is namespaced, and the kind. */
function fluxResourcesIn(table: string): Resource[] {
  return table.split('\n').flatMap((row) => {
    const words = row.trim().split(/\s+/);
    const [apiVersion = '', namespaced] = words.slice(-3);
    const name = qualified(words[0] ?? '', parseApiVersion(apiVersion).group);
    const flags = ['-o', 'json', '--show-managed-fields'];
    return isFluxGroup(apiVersion) ? [{ name, isClusterWide: namespaced === 'false', flags }] : [];
  });
}

const isController = ({ kind, metadata }: KubeObject): boolean =>
  kind === 'Deployment' &&
  (metadata.labels?.['app.kubernetes.io/part-of'] === 'flux' ||
    ALL_FLUX_KINDS.some(({ controller }) => controller === metadata.name));

const isFromFlux = ({ metadata }: KubeObject): boolean => Object.keys(metadata.labels ?? {}).some(isFluxGroup);
const isUnwell = (object: KubeObject): boolean => statusOf(object) !== 'Current';
const itemsOf = (listings: readonly Listing[]): KubeObject[] => listings.flatMap(({ items }) => items);

async function logsOf(reader: ClusterReader, { metadata: { name, namespace = '' } }: KubeObject): Promise<Collected[]> {
  const args = [`deployment/${name}`, '-n', namespace];
  const { text, refusal } = await reader.call('logs', [...args, `--tail=${LOG_LINES}`, '--pod-running-timeout=2s']);
  if (refusal) reader.missed(`the log of ${name}`, refusal);
  return refusal ? [] : [{ file: `kubectl logs ${args.join(' ')}`, text }];
}

/** Reads what a diagnosis needs from a live cluster. @throws InputError */
export async function collect(options: ClusterOptions): Promise<Collection> {
  const { name: context, reader } = await connect(options);
  const refuse = (cause: string): InputError => new InputError(cause, { file: `the context ${context}` });
  const all = async (resources: readonly Resource[]): Promise<Listing[]> =>
    (await Promise.all(resources.map((resource) => reader.list(resource)))).flatMap((listing) => listing ?? []);

  // One broken API service fails the call, though it lists all the rest.
  const discovery = await reader.call('api-resources', []);
  const kinds = fluxResourcesIn(discovery.text);
  if (kinds.length === 0) throw refuse(discovery.refusal ?? "the cluster has none of Flux's kinds");
  if (discovery.refusal) reader.missed('some API groups', discovery.refusal);
  const flux = await all(kinds);
  if (flux.length === 0)
    throw refuse(
      `none of Flux's objects could be read. ${reader.notes.join(' ')} If you may read one namespace, name it with --namespace`,
    );
  const isPartial = flux.length < kinds.length || (!options.namespace && flux.some(({ scope }) => scope[0] === '-n'));

  const [workloads, names, events] = await Promise.all([
    all(WORKLOADS.map((name) => ({ name }))),
    all([
      // Helm keeps each revision of each release in a large Secret.
      namesOnly('Secret', '--field-selector=type!=helm.sh/release.v1'),
      namesOnly('ConfigMap'),
      namesOnly('ServiceAccount'),
      { name: 'namespaces', isClusterWide: true },
    ]),
    all([{ name: 'events' }]),
  ]);
  const matters = (workload: KubeObject): boolean => isController(workload) || isFromFlux(workload);
  const unwell = itemsOf(workloads).filter((each) => matters(each) && isUnwell(each));
  const namespaces = [...new Set(unwell.map(({ metadata }) => metadata.namespace))];
  for (const namespace of namespaces.splice(MOST_POD_NAMESPACES))
    reader.missed(`pods in ${namespace}`, `pods are read in at most ${MOST_POD_NAMESPACES} namespaces`);
  const controllers = itemsOf(workloads).filter(isController);
  if (controllers.length === 0) reader.missed("the controllers' versions and logs", 'no Deployment of theirs was seen');
  const [pods, logs] = await Promise.all([
    all(namespaces.map((namespace) => ({ name: 'pods', namespace }))),
    Promise.all(controllers.map((controller) => logsOf(reader, controller))),
  ]);

  // A pod's name, and that of its ReplicaSet, begins with its workload's.
  const isOfUnwell = (namespace: unknown, name: unknown): boolean =>
    unwell.some(({ metadata }) => metadata.namespace === namespace && `${name}-`.startsWith(`${metadata.name}-`));
  const isTelling = ({ involvedObject: about }: KubeObject): boolean =>
    isFluxGroup(String(valueAt(about, 'apiVersion'))) ||
    isOfUnwell(valueAt(about, 'namespace'), valueAt(about, 'name'));
  const documents = [
    { file: 'kubectl api-resources', text: `$ kubectl api-resources\n${discovery.text}` },
    ...[...flux, ...names].map((listing) => documentOf(listing)),
    ...workloads.map((listing) => documentOf(listing, matters)),
    ...pods.map((listing) =>
      documentOf(listing, (pod) => isUnwell(pod) && isOfUnwell(pod.metadata.namespace, pod.metadata.name)),
    ),
    ...events.map((listing) => documentOf(listing, isTelling)),
    ...logs.flat(),
  ];
  return { context, documents, notes: reader.notes, isPartial };
}

/** Adds what was not read. An object that was not seen may be stuck, so the verdict is then never `holds`. */
export function withGaps(result: Result, { notes, isPartial }: Collection): Result {
  const verdict = isPartial && result.verdict === 'holds' ? 'inconclusive' : result.verdict;
  return { ...result, verdict, complete: result.complete && !isPartial, notes: [...notes, ...result.notes] };
}
