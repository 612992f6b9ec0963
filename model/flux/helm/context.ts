import type { JsonObject } from '../../../src/engine/json.js';
import type { ObjectKey } from '../../kubernetes/object.js';
import type { Chart } from '../../remotes/content.js';
import type { Manifests } from '../../world/action.js';
import type { ReconcileContext } from '../common/reconcile.js';
import type { HelmBehaviour } from './behaviours.js';
import type { Verb } from './spec.js';
import type { Revision } from './storage.js';

/** The HelmChart, OCIRepository or ExternalArtifact of a release. */
export type SourceView = {
  readonly artifact?: JsonObject;
  /** The whole message, if it is not ready. */
  readonly problem?: string;
  readonly interval?: number;
};

/** One Helm action, from its start to its outcome. */
export type HelmJob = {
  readonly verb: Verb;
  readonly name: string;
  readonly storageNamespace: string;
  /** The version that a rollback returns to; the last but one by default. */
  readonly to?: number;
  /** What Helm returns, which it may not have been able to store. */
  readonly revision?: Revision;
  /** Whether the storage was changed. */
  readonly stored?: boolean;
  /** The objects of the revision that is replaced. */
  readonly replaces?: Manifests;
  /** The revision that an upgrade or rollback starts from. */
  readonly original?: Pick<Revision, 'version' | 'serverSide'>;
  /** The place of the running hook among those of its event. */
  readonly hook?: number;
  /** That hook's last run has been deleted, and is not gone yet. */
  readonly lingers?: boolean;
  readonly created?: readonly ObjectKey[];
  /** How long the unseen workload of a chart without manifests takes to become ready. */
  readonly rollout?: number;
  readonly error?: string;
  /** Unset for a failed wait. */
  readonly failedIn?: 'hooks' | 'objects';
  /** The error of an uninstall's wait, after which it goes on. */
  readonly leftover?: string;
  /** An uninstall found nothing to remove. */
  readonly nothingLeft?: 'not found' | 'already deleted';
};

export type HelmStep = Verb | 'unlock' | 'correct cluster drift';

export type HelmContext = ReconcileContext<HelmBehaviour> & {
  readonly source?: SourceView;
  /** The composed values. */
  readonly config?: JsonObject;
  /** Their digest. */
  readonly values?: string;
  readonly chart?: Chart;
  /** How often the download of the chart has been tried again. */
  readonly downloadRetries?: number;
  /** Helm's storage as last seen, newest first. */
  readonly revisions?: readonly Revision[];
  /** A line for each object that has drifted or is excluded. Empty if none has drifted. */
  readonly drifted?: readonly string[];
  readonly job?: HelmJob;
  /** Before the rewrite: the install or upgrade of this reconcile, and the error that the reconcile will return. */
  readonly attempt?: {
    readonly action: 'install' | 'upgrade';
    readonly madeRevision: boolean;
    readonly version?: number;
    readonly failure?: { readonly reason: string; readonly message: string };
  };
  /** After the rewrite: the next action, the types of those already run, and whether an annotation forces one. */
  readonly next?: HelmStep;
  readonly ran?: readonly string[];
  readonly forced?: boolean;
  /** The reconcile ends in a wait for another object, which leaves the generation unobserved. */
  readonly waits?: boolean;
  /**
   * The attempt repeats one that Helm refused outright. Its progress is saved only once Helm accepts it, so that a reconcile
   * that is refused again writes nothing.
   */
  readonly defersProgress?: boolean;
  readonly historyChanged?: boolean;
};

export type Update = Partial<HelmContext>;
export type WithJob = HelmContext & { readonly job: HelmJob };

export const wholeContext = ({ context }: { readonly context: HelmContext }): HelmContext => context;
export const releaseOnly = ({ context }: { readonly context: HelmContext }) => context.object;
export const jobContext = ({ context }: { readonly context: HelmContext }): WithJob => context as WithJob;
