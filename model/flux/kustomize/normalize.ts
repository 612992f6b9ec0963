// Source: fluxcd/pkg ssa/v0.76.1, ssa/normalize and ssa/manager_apply.go (the drift ignore rules).
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { type KubeObject, keyOf, parseKey } from '../../kubernetes/object.js';
import { asObject, entriesOf, isList, own, withFields } from '../../kubernetes/plain-data.js';
import type { IgnoreRule } from './spec.js';

export function withStringDataAsData(manifest: KubeObject): KubeObject {
  if (manifest.kind !== 'Secret' || !isJsonObject(manifest.stringData)) return manifest;
  const encoded = entriesOf(manifest.stringData).map(([key, text]) => [key, Buffer.from(`${text}`).toString('base64')]);
  return withFields(manifest, {
    stringData: undefined,
    data: { ...asObject(manifest.data), ...Object.fromEntries(encoded) },
  });
}

/** The manifest with the live object's values wherever `spec.ignore` tolerates drift. */
export function withIgnoredAdopted(
  manifest: KubeObject,
  live: KubeObject,
  rules: readonly IgnoreRule[] = [],
): KubeObject {
  return ignoredPaths(manifest, rules).reduce((object, path) => adopt(object, live, path) as KubeObject, manifest);
}

export function ignoredPaths(manifest: KubeObject, rules: readonly IgnoreRule[] = []): string[][] {
  const identity = { ...parseKey(keyOf(manifest)), version: manifest.apiVersion.replace(/.*\//, '') };
  const selects = ({ target = {} }: IgnoreRule): boolean =>
    (['group', 'version', 'kind', 'namespace', 'name'] as const).every((field) =>
      matches(target[field], identity[field]),
    );
  const segments = (pointer: string): string[] =>
    pointer
      .split('/')
      .slice(1)
      .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
  return rules.filter(selects).flatMap(({ paths = [] }) => paths.map(segments));
}

function matches(pattern: string | undefined, text: string): boolean {
  try {
    return !pattern || new RegExp(`^(?:${pattern})$`).test(text);
  } catch {
    return false;
  }
}

function adopt(wanted: Json | undefined, live: Json | undefined, [step, ...rest]: readonly string[]): Json | undefined {
  if (step === undefined) return live;
  if (isList(wanted)) {
    const current = isList(live) ? live[Number(step)] : undefined;
    return wanted.flatMap((item, index) => (String(index) === step ? [adopt(item, current, rest) ?? item] : [item]));
  }
  if (!isJsonObject(wanted)) return wanted;
  return withFields(wanted, { [step]: adopt(own(wanted, step), own(asObject(live), step), rest) });
}
