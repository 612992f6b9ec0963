export interface PropertySettings {
  /** Completes "Holds when". Editors show it. */
  readonly holdsWhen: string;
  readonly onByDefault: boolean;
  /** Whether a scenario can set it to a duration, as well as to true or false. */
  readonly takesDuration?: boolean;
}

/**
 * What a scenario can set for each built-in property. Its code is listed in catalogue.ts.
 * This file imports nothing, so that a scenario can be read without loading the models.
 */
export const PROPERTY_SETTINGS = {
  'eventually-ready': { holdsWhen: 'each object becomes Ready, and stays so', onByDefault: true },
  'converges-to-source': { holdsWhen: 'the cluster comes to match Git, charts and tags', onByDefault: true },
  'deletion-completes': { holdsWhen: 'each object with a deletionTimestamp goes', onByDefault: true },
  settles: { holdsWhen: 'controllers stop changing objects and Helm revisions', onByDefault: true },
  'fresh-credentials': { holdsWhen: 'no call uses an expired token while a good one is at hand', onByDefault: true },
  'names-resolve': { holdsWhen: 'each kubectlGet reaches the resource that it means', onByDefault: true },
  'recovers-within': {
    holdsWhen: 'each object is Ready this soon after the last single step or fault. true means 15m',
    onByDefault: false,
    takesDuration: true,
  },
  'errors-surface': { holdsWhen: 'a lasting error shows on the object that the user created', onByDefault: false },
  'keeps-live-objects': {
    holdsWhen: 'an object that a change only moves between Kustomizations is never pruned',
    onByDefault: false,
  },
} as const satisfies Record<string, PropertySettings>;

export type PropertyName = keyof typeof PROPERTY_SETTINGS;

export const PROPERTY_NAMES = Object.keys(PROPERTY_SETTINGS) as readonly PropertyName[];
