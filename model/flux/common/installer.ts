// What kustomize-controller and helm-controller have in common.

import { type Json, valueAt } from '../../../src/engine/json.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { pointerKeys } from '../../kubernetes/patch/json-patch.js';
import { asList } from '../../kubernetes/plain-data.js';
import { matchesLabels, parseSelector } from '../../kubernetes/selectors.js';
import type { Model, Settings, Watch } from '../../runtime/definition.js';
import { note } from '../../runtime/facts.js';
import { type FilledMessage, shared } from './messages.js';
import { featureGate } from './process-settings.js';
import { isTargeted } from './targets.js';

/** Why the controller may not read a source, if it may not. */
export function denialOf(settings: Settings, source: ObjectKey, isBlocked: boolean): FilledMessage | undefined {
  const parts = parseKey(source);
  if (isBlocked) return shared.crossNamespaceBlocked(parts);
  const isGated = parts.kind === 'ExternalArtifact' && !featureGate(settings, 'ExternalArtifact');
  return isGated ? shared.externalArtifactGateOff(parts) : undefined;
}

export const withStatuses = (objects: readonly { readonly key: ObjectKey; readonly status: string }[]) => ({
  objects: objects.map(({ key, status }) => `${displayKey(key)} status: '${status}'`).join(', '),
});

/** Source: kustomize-controller v1.9.4 and helm-controller v1.6.3, internal/controller/*_manager.go. */
export const configWatches = (behaviour: string, keysOf: (own: KubeObject) => ObjectKey[]): Watch[] =>
  ['ConfigMap', 'Secret'].map((kind) => ({
    kind,
    runs: (settings) => behaviour in settings.behaviours && !featureGate(settings, 'DisableConfigWatchers'),
    passes: (before, after, { flags }) => {
      const selector = flags['watch-configs-label-selector']?.join(',') ?? 'reconcile.fluxcd.io/watch=Enabled';
      return matchesLabels(parseSelector(selector), (after ?? before)?.metadata.labels);
    },
    references: (own) => keysOf(own).filter((key) => key.startsWith(`${kind}/`)),
  }));

/** Reports each flag of the controller that the model ignores. `others` is a regular expression. */
export const reportIgnoredFlags =
  (controller: string, others: string): Model['boot'] =>
  ({ tx, world }) => {
    const args = world.scenario.controllers[controller]?.args?.join(' ') ?? '';
    const ignored = new RegExp(`watch-label-selector|watch-all-namespaces=false|DirectSourceFetch=true|${others}`, 'g');
    for (const flag of args.match(ignored) ?? []) {
      note(tx, { kind: 'assumption', text: `${controller}: ${flag} is not modelled, and is ignored.` });
    }
  };

/** The paths at which drift is tolerated, from the `ignore` rules that target the object. */
export function pathsIgnoredBy(
  rules: Json | undefined,
  identity: Readonly<Record<string, string>>,
  metadata?: KubeObject['metadata'],
): string[][] {
  return asList(rules)
    .filter((rule) => isTargeted(valueAt(rule, 'target'), identity, metadata))
    .flatMap((rule) => asList(valueAt(rule, 'paths')).map(String).map(pointerKeys));
}
