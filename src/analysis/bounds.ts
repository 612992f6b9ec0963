import { ASSUMPTIONS } from '../../model/flux/releases.js';
import { groupKindOf } from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/type-lookup.js';
import { isInternal } from '../../model/remotes/prebuilt.js';
import type { World } from '../../model/runtime/definition.js';
import { FAULT_LIMITS } from '../../model/runtime/faults.js';
import { FAULT_KINDS, type FaultBudgets } from '../../model/world/scenario.js';
import { formatDuration } from '../engine/duration.js';
import { removedVersionOf } from '../scenario/misspellings.js';

export function describeFaults(budgets: FaultBudgets): string {
  const limits: Partial<Record<string, number>> = FAULT_LIMITS;
  const parts = [...FAULT_KINDS, 'any' as const].flatMap((kind) => {
    const limit = limits[kind];
    const lasting = limit ? ` (each up to ${formatDuration(limit)})` : '';
    return budgets[kind] ? [`${budgets[kind]} ${kind === 'any' ? 'of any kind' : kind}${lasting}`] : [];
  });
  return parts.length > 0 ? `${parts.join(', ')}, at any moment` : 'none';
}

/** What is taken for granted in every run of the scenario. */
export function staticAssumptions({ scenario, manifests, models, installedCrd, awaitedCrd }: World): string[] {
  const applied = manifests.filter((manifest) => !isInternal(manifest));
  const kinds = [...new Set(applied.map(groupKindOf))];
  const schemaless = kinds.filter(
    (kind) => !installedCrd(kind) && !awaitedCrd(kind) && (builtinType(kind)?.schemaless ?? true),
  );
  return [
    ...scenario.assume.map((name) => `${name}: ${ASSUMPTIONS[name]}`),
    ...(scenario.assumptions ?? []),
    ...manifests.flatMap((manifest) => models.flatMap((model) => model.unmodelled?.(manifest) ?? [])),
    ...manifests.flatMap(removedVersionOf),
    ...(schemaless.length > 0
      ? [
          `No schema, so maps merge and lists are replaced, with no defaults or validation: ${schemaless.sort().join(', ')}.`,
        ]
      : []),
  ];
}
