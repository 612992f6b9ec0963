/** A remedy that changes the stuck object itself. */
export type ObjectRemedy = 'recreate' | 'remove-finalizer' | 'remove-field' | 'reset-managed-fields';

export interface RemedySettings {
  /** What is tried beside reconciling, restarting and upgrading, which are tried for every property. */
  readonly remedies: readonly ObjectRemedy[];
  /** The object to reconcile is the one that applies the stuck object. */
  readonly blamesApplier?: boolean;
  /** A remedy after which the object stays deleted is no cure. */
  readonly needsObject?: boolean;
}

export interface PropertySettings extends RemedySettings {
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
  'eventually-ready': {
    holdsWhen: 'each object becomes Ready, and stays so',
    onByDefault: true,
    remedies: ['recreate'],
    needsObject: true,
  },
  'converges-to-source': {
    holdsWhen: 'the cluster comes to match Git, charts and tags',
    onByDefault: true,
    remedies: ['recreate', 'remove-field', 'reset-managed-fields'],
    blamesApplier: true,
  },
  'deletion-completes': {
    holdsWhen: 'each object with a deletionTimestamp goes',
    onByDefault: true,
    remedies: ['remove-finalizer'],
  },
  settles: {
    holdsWhen: 'controllers stop changing objects and Helm revisions',
    onByDefault: true,
    remedies: ['recreate'],
  },
  'fresh-credentials': {
    holdsWhen: 'no call uses an expired token while a good one is at hand',
    onByDefault: true,
    remedies: ['recreate'],
  },
  'names-resolve': {
    holdsWhen: 'each kubectlGet reaches the resource that it means',
    onByDefault: true,
    remedies: ['recreate'],
  },
  'recovers-within': {
    holdsWhen: 'each object is Ready this soon after the last single step or fault (by default 15m)',
    onByDefault: false,
    remedies: ['recreate'],
    takesDuration: true,
  },
  'errors-surface': {
    holdsWhen: 'a lasting error shows on the object that the user created',
    onByDefault: false,
    remedies: ['recreate'],
  },
  'keeps-live-objects': {
    holdsWhen:
      'an object that a change only moves between Kustomizations is never pruned, and Helm deletes only its own',
    onByDefault: false,
    remedies: ['recreate'],
  },
} as const satisfies Record<string, PropertySettings>;

export type PropertyName = keyof typeof PROPERTY_SETTINGS;

export const PROPERTY_NAMES = Object.keys(PROPERTY_SETTINGS) as readonly PropertyName[];

/** Undefined for a user's own property. */
export const settingsOfProperty = (name: string): PropertySettings | undefined =>
  Object.hasOwn(PROPERTY_SETTINGS, name) ? PROPERTY_SETTINGS[name as PropertyName] : undefined;
