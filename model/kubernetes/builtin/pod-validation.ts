// The commonest mistakes in a Deployment's pod template.
// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { asList, asObject, isEmpty } from '../plain-data.js';
import { annotationCauses, labelCauses, labelName, nameCauses } from '../schema/validate-metadata.js';
import { type Cause, causes } from '../status.js';

const POD = 'spec.template.spec';
const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];
const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc'];

function inEach(list: Json | undefined, path: string, check: (item: JsonObject, path: string) => Cause[]): Cause[] {
  return asList(list).flatMap((item, index) => check(asObject(item), `${path}[${index}]`));
}

/** Each of these dotted fields is required where its parent is present. */
function required(value: JsonObject, path: string, ...fields: readonly string[]): Cause[] {
  return fields
    .filter((field) => valueAt(value, ...field.split('.').slice(0, -1)) && !valueAt(value, ...field.split('.')))
    .map((field) => causes.required(`${path}.${field}`));
}

function memberNameCauses(members: Json | undefined, path: string, emptyRepeats: boolean): Cause[] {
  const seen = new Set<Json>();
  return inEach(members, path, ({ name = '' }, at) => {
    const repeated = seen.has(name) && (name !== '' || emptyRepeats);
    seen.add(name);
    return [
      ...(name ? nameCauses(labelName, `${at}.name`, String(name)) : [causes.required(`${at}.name`)]),
      ...(repeated ? [causes.duplicate(`${at}.name`, name)] : []),
    ];
  });
}

function variableCauses(variable: JsonObject, path: string): Cause[] {
  const { value, valueFrom } = variable;
  const found = required(variable, path, 'name', 'valueFrom.fieldRef.fieldPath');
  if (!valueFrom) return found;
  const problem = isEmpty(asObject(valueFrom))
    ? 'must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`'
    : value && 'may not be specified when `value` is not empty';
  return problem ? [...found, causes.invalid(`${path}.valueFrom`, '', problem)] : found;
}

function environmentCauses({ env, envFrom }: JsonObject, path: string): Cause[] {
  const sourceless = causes.invalid(`${path}.envFrom`, '', 'must specify one of: `configMapRef` or `secretRef`');
  return [
    ...inEach(env, `${path}.env`, variableCauses),
    ...inEach(envFrom, `${path}.envFrom`, (source, at) =>
      source.configMapRef || source.secretRef
        ? required(source, at, 'configMapRef.name', 'secretRef.name')
        : [sourceless],
    ),
  ];
}

function probeCauses(probe: JsonObject, path: string): Cause[] {
  const [handler, ...others] = HANDLERS.filter((name) => probe[name]);
  if (!handler) return [causes.required(path, 'must specify a handler type')];
  const portless = valueAt(probe, handler, 'port') === 0;
  return [
    ...(portless ? [causes.invalid(`${path}.${handler}.port`, 0, 'must be between 1 and 65535, inclusive')] : []),
    ...others.map((other) => causes.forbidden(`${path}.${other}`, 'may not specify more than 1 handler type')),
  ];
}

function containerCauses(pod: JsonObject, list: string): Cause[] {
  const volumes = asList(pod.volumes).map((volume) => valueAt(volume, 'name'));
  return [
    ...memberNameCauses(pod[list], `${POD}.${list}`, true),
    ...inEach(pod[list], `${POD}.${list}`, (container, path) => [
      ...required(container, path, 'image'),
      ...environmentCauses(container, path),
      ...inEach(container.ports, `${path}.ports`, (port, at) => required(port, at, 'containerPort')),
      ...inEach(container.volumeMounts, `${path}.volumeMounts`, ({ name = '' }, at) =>
        volumes.includes(name) ? [] : [causes.notFound(`${at}.name`, name)],
      ),
      ...PROBES.flatMap((probe) =>
        container[probe] ? probeCauses(asObject(container[probe]), `${path}.${probe}`) : [],
      ),
    ]),
  ];
}

export function templateCauses({ metadata, spec }: JsonObject): Cause[] {
  const pod = asObject(spec);
  return [
    ...labelCauses(valueAt(metadata, 'labels'), 'spec.template.labels'),
    ...annotationCauses(valueAt(metadata, 'annotations'), 'spec.template.annotations'),
    ...memberNameCauses(pod.volumes, `${POD}.volumes`, false),
    ...inEach(pod.volumes, `${POD}.volumes`, (volume, at) =>
      required(volume, at, 'secret.secretName', 'configMap.name'),
    ),
    ...(asList(pod.containers).length === 0 ? [causes.required(`${POD}.containers`)] : []),
    ...labelCauses(pod.nodeSelector, `${POD}.nodeSelector`),
    ...containerCauses(pod, 'containers'),
    ...containerCauses(pod, 'initContainers'),
    ...(pod.restartPolicy === 'Always'
      ? []
      : [causes.unsupported(`${POD}.restartPolicy`, pod.restartPolicy, ['Always'])]),
  ];
}
