// What kustomize-controller does to a built-in kind before its dry run: it converts it to its Go type and back.
// Source: fluxcd/pkg ssa/v0.76.1 ssa/normalize/normalize.go; ssa/v0.32.1 ssa/utils.go, `SetNativeKindsDefaults`.
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { goSchemaOf } from '../../kubernetes/builtin/go-structs.js';
import { withPodSpec } from '../../kubernetes/builtin/pod-spec-path.js';
import { inEach } from '../../kubernetes/builtin/struct-defaults.js';
import { displayKey, type KubeObject, keyOf } from '../../kubernetes/object.js';
import { asObject, withPath } from '../../kubernetes/plain-data.js';
import { defaults, goTypeOf, tryDecodeGo, Undecodable } from '../../kubernetes/schema/go-types.js';
import type { Schema } from '../../kubernetes/schema/schema.js';
import { unknownFields } from '../../kubernetes/server/request-body.js';
import { type Client, fail } from '../../runtime/client.js';
import type { KustomizeSettings } from './context.js';
import { ssa } from './messages.js';
import { withStringDataAsData } from './normalize.js';

type Behaviours = KustomizeSettings['behaviours'];

const FIRST_KINDS = 'Service Pod Deployment StatefulSet DaemonSet ReplicaSet HorizontalPodAutoscaler'.split(' ');

function goTypeFor({ apiVersion, kind }: KubeObject, behaviours: Behaviours): Schema | undefined {
  const isConverted = behaviours.convertsAllBuiltinKinds
    ? !(behaviours.rolesAreNotConverted && (kind === 'Role' || kind === 'ClusterRole'))
    : (behaviours.convertsWorkloads && FIRST_KINDS.includes(kind) && apiVersion !== 'autoscaling/v1') ||
      (behaviours.convertsStringData && kind === 'Secret');
  return isConverted ? goSchemaOf(apiVersion, kind) : undefined;
}

function withProtocols(object: KubeObject): KubeObject {
  const ported = (holder: JsonObject): JsonObject => inEach(holder, 'ports', defaults({ protocol: 'TCP' }));
  if (object.kind === 'Service') return withPath(object, ['spec'], ported(asObject(object.spec)));
  return withPodSpec(object, (spec) => inEach(spec, 'containers', ported));
}

const goKindOf = (value: Json): string => {
  if (typeof value === 'number') return Number.isInteger(value) ? 'int64' : 'float64';
  return Array.isArray(value) ? 'slice' : isJsonObject(value) ? 'map' : (typeof value).replace('boolean', 'bool');
};

/** Source: kubernetes/apimachinery v0.34.3, pkg/runtime/converter.go. */
function converterError({ message, misfit }: Undecodable): string {
  if (!misfit || misfit.schema.canonical) return message;
  const { schema, value } = misfit;
  const found = goKindOf(value);
  if (schema.fields) return `cannot restore struct from: ${found}`;
  if (schema.items || schema.values) return `cannot restore ${schema.items ? 'slice' : 'map'} from ${found}`;
  const isConvertible = schema.type === 'string' ? found === 'int64' : schema.type === 'integer' && found === 'float64';
  return isConvertible ? `cannot convert ${found} to ${goTypeOf(schema)}` : `unrecognized type: ${goTypeOf(schema)}`;
}

/** The manifest without unknown fields, and with the zero value or null of each field that Go always writes. */
export function roundTrip(client: Client, manifest: KubeObject, behaviours: Behaviours): KubeObject {
  const schema = goTypeFor(manifest, behaviours);
  if (!schema) return manifest;
  const key = keyOf(manifest);
  const typed = tryDecodeGo(schema, manifest, 'encode');
  if (typed instanceof Undecodable) {
    // Later releases send such a manifest as it is, and the server refuses it.
    if (behaviours.convertsAllBuiltinKinds) return manifest;
    return fail(ssa.conversionFailed({ object: displayKey(key), error: converterError(typed) }));
  }
  for (const path of unknownFields(schema, manifest)) {
    client.warn(`${manifest.kind} has no field ${path}, so kustomize-controller drops it without a word.`, key);
  }
  return withStringDataAsData(withProtocols(withPath(typed as KubeObject, ['status'], undefined)));
}
