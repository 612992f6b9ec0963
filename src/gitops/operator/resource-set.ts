// Source: controlplaneio-fluxcd/flux-operator v0.58.1, internal/builder/resourceset.go.
import { fromGoYaml } from '../../../model/flux/common/go-yaml.js';
import { asManifest } from '../../../model/flux/kustomize/substitute.js';
import { toGoYaml } from '../../../model/flux/kustomize/yaml-text.js';
import { isDisabled, STEP } from '../../../model/flux/operator/kinds.js';
import { displayKey, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { withPath } from '../../../model/kubernetes/plain-data.js';
import { type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { listAt } from '../read/fields.js';
import { combinedInputs, unknownInputsOf } from './inputs.js';
import { renderTemplate } from './template.js';
import type { Value } from './template-functions.js';
import { TemplateError, Unsupported } from './template-syntax.js';

export interface Expansion {
  readonly manifests: readonly KubeObject[];
  /** Why it may make more than these. */
  readonly gaps: readonly string[];
}

function objectsIn(template: string, inputs: JsonObject): KubeObject[] {
  return renderTemplate(template, inputs as Value)
    .split(/^---(?: .*)?$/m)
    .flatMap((document) => {
      const read = fromGoYaml(document);
      if ('error' in read) throw new TemplateError(`failed to read object: ${read.error}`);
      if (read.value === null) return [];
      if (!valueAt(read.value, 'kind')) throw new TemplateError("failed to read object: Object 'Kind' is missing");
      const items = String(valueAt(read.value, 'kind')).endsWith('List') && valueAt(read.value, 'items');
      return (Array.isArray(items) ? items : [read.value]).flatMap((item: Json) => asManifest(item) ?? []);
    });
}

/** `step` is the spec, or one of its steps. Of objects with the same name, the first is kept. */
function objectsOf(step: Json | undefined, inputs: readonly JsonObject[]): KubeObject[] {
  const templates = [...listAt(step, 'resources').map(toGoYaml), String(valueAt(step, 'resourcesTemplate') ?? '')];
  const made = new Map<string, KubeObject>();
  for (const manifest of templates.flatMap((template) => inputs.flatMap((set) => objectsIn(template, set)))) {
    if (!isDisabled(manifest) && !made.has(keyOf(manifest))) made.set(keyOf(manifest), manifest);
  }
  return [...made.values()];
}

function objectsOfSteps({ spec }: KubeObject, inputs: readonly JsonObject[]): KubeObject[] {
  const steps = listAt(spec, 'steps');
  if (steps.length === 0) return objectsOf(spec, inputs);
  if (listAt(spec, 'resources').length > 0 || spec?.resourcesTemplate)
    throw new TemplateError('spec.steps is mutually exclusive with spec.resources and spec.resourcesTemplate');
  const made = steps.flatMap((step, index) =>
    objectsOf(step, inputs).map((manifest) => withPath(manifest, ['metadata', 'annotations', STEP], String(index))),
  );
  const twice = made.map(keyOf).find((key, index, keys) => keys.indexOf(key) < index);
  if (twice) throw new TemplateError(`duplicate resource ${displayKey(twice)} in two steps`);
  return made;
}

/** What Flux Operator makes of a ResourceSet and its input providers. @throws BuildFailure, Unbuildable */
export function expand(resourceSet: KubeObject, providers: readonly KubeObject[]): Expansion {
  const inputs = combinedInputs(resourceSet, providers);
  const gaps = unknownInputsOf(resourceSet, providers);
  if (inputs.length === 0 && listAt(resourceSet.spec, 'inputsFrom').length > 0) return { manifests: [], gaps };
  try {
    return { manifests: objectsOfSteps(resourceSet, inputs.length > 0 ? inputs : [{}]), gaps };
  } catch (error) {
    if (error instanceof Unsupported) throw new Unbuildable(`its template has ${error.message}, which is not modelled`);
    throw error instanceof TemplateError ? new BuildFailure(`build failed: ${error.message}`) : error;
  }
}
