// Source: controlplaneio-fluxcd/flux-operator v0.58.1, internal/inputs and `getInputs` in resourceset_controller.go.
import { textAt } from '../../../model/flux/kinds/references.js';
import { INPUT_PROVIDER, namedProvidersOf } from '../../../model/flux/operator/kinds.js';
import { displayKey, groupKindOf, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { asObject, compareText } from '../../../model/kubernetes/plain-data.js';
import { matchesLabels, requirementsOf } from '../../../model/kubernetes/selectors.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import type { Inventory } from '../build/sources.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { listAt } from '../read/fields.js';
import type { Located } from '../read/manifests.js';

const MOST_PERMUTATIONS = 10_000;

/** The providers that a ResourceSet names or selects, and that the repository has, in the operator's order. */
export function providersOf(resourceSet: KubeObject, inventory: Inventory): Located[] {
  const references = listAt(resourceSet.spec, 'inputsFrom');
  if (references.length === 0) return [];
  const named = namedProvidersOf(resourceSet);
  const selectors = references.flatMap((reference) => valueAt(reference, 'selector') ?? []);
  const isUsed = ({ manifest }: Located): boolean =>
    groupKindOf(manifest) === INPUT_PROVIDER &&
    manifest.metadata.namespace === resourceSet.metadata.namespace &&
    (named.includes(keyOf(manifest)) ||
      selectors.some((one) => matchesLabels(requirementsOf(one), manifest.metadata.labels)));
  return [...inventory.values()]
    .filter(isUsed)
    .sort((a, b) => compareText(a.manifest.metadata.name, b.manifest.metadata.name));
}

const isStatic = ({ spec }: KubeObject): boolean => spec?.type === 'Static';

/** Why the inputs can't all be known. */
export function unknownInputsOf(resourceSet: KubeObject, providers: readonly KubeObject[]): string[] {
  const absent = namedProvidersOf(resourceSet).filter((key) => !providers.some((one) => keyOf(one) === key));
  return [
    ...absent.map((key) => `its inputs come from ${displayKey(key)}, which is not in the repository`),
    ...providers
      .filter((one) => !isStatic(one))
      .map((one) => `${displayKey(keyOf(one))} gets its inputs from the network`),
  ];
}

/** Adler-32, as the operator's ids are. */
function idOf(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of Buffer.from(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return String(high * 65536 + low);
}

function inputsOf(holder: KubeObject): JsonObject[] {
  const { apiVersion, kind, metadata, spec } = holder;
  const provider = { apiVersion, kind, name: metadata.name, namespace: metadata.namespace };
  // The real id comes from the uid, which no repository has.
  const exported = isStatic(holder) ? [{ ...asObject(spec?.defaultValues), id: idOf(keyOf(holder)) }] : [];
  const own = groupKindOf(holder) === INPUT_PROVIDER ? exported : listAt(spec, 'inputs');
  return own.map((inputs) => ({ ...asObject(inputs), provider }));
}

/** The sets of inputs for which the templates are rendered. @throws BuildFailure, Unbuildable */
export function combinedInputs(resourceSet: KubeObject, providers: readonly KubeObject[]): JsonObject[] {
  const holders = [resourceSet, ...providers];
  const strategy = textAt(resourceSet.spec, 'inputStrategy', 'name') ?? 'Flatten';
  if (strategy === 'Flatten') return holders.flatMap(inputsOf);
  if (strategy !== 'Permute') throw new BuildFailure(`failed to compute inputs: unknown input strategy: '${strategy}'`);
  const [unknown] = unknownInputsOf(resourceSet, providers);
  if (unknown) throw new Unbuildable(unknown);
  const keepsEmpty = valueAt(resourceSet.spec, 'inputStrategy', 'includeEmptyProviders') === true;
  const factors = holders.filter((holder) => keepsEmpty || inputsOf(holder).length > 0);
  let combinations = factors.length > 0 ? [{ inputs: {} as JsonObject, path: [] as string[] }] : [];
  for (const holder of factors) {
    const name = holder.metadata.name
      .split(/[^a-z0-9]+/)
      .filter(Boolean)
      .join('_');
    const sets = inputsOf(holder);
    if (combinations.length * sets.length > MOST_PERMUTATIONS)
      throw new BuildFailure('failed to compute inputs: it would exceed the maximum allowed permutations');
    combinations = combinations.flatMap(({ inputs, path }) =>
      sets.map((set, index) => ({ inputs: { ...inputs, [name]: set }, path: [...path, `${name}=${index}`] })),
    );
  }
  return combinations.map(({ inputs, path }) => ({ ...inputs, id: idOf(path.join('/')) }));
}
