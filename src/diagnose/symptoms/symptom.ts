import type { Explanation } from '../../../model/flux/errors/explain.js';
import type { Unknown } from '../../../model/flux/errors/site.js';
import type { ObjectKey } from '../../../model/kubernetes/object.js';
import type { Quote } from '../../report/report.js';
import type { Draft } from '../rebuild/draft.js';
import type { FieldPath } from '../rebuild/fields.js';
import type { Moment } from '../watch.js';
import type { Observation } from './observations.js';

/** Something in the evidence that looks wrong, with all that an explanation of it has to reproduce. */
export interface Symptom {
  /** The object that shows it, which waits for no other failing object. */
  readonly key: ObjectKey;
  /** What is seen, as the end of a sentence that starts with the object. */
  readonly description: string;
  /** Its own error, unless it only says that it waits or works. */
  readonly message?: string;
  readonly explanation?: Explanation;
  /** The unknowns to try, beside the cluster as it is shown. If absent, no model is run. */
  readonly needs?: readonly Unknown[];
  /** Its error was found only in free text. */
  readonly isQuoted?: boolean;
  /** The failing objects that only wait for it. */
  readonly affected?: readonly ObjectKey[];
  /** Other objects that fail with exactly the same error. */
  readonly alike?: readonly ObjectKey[];
  /** The first is the symptom itself. */
  readonly observations: readonly Observation[];
  /** Related lines, which are quoted but need not be reproduced. */
  readonly background?: readonly Quote[];
  readonly failedAt?: number;
  readonly lastFailedAt?: number;
  /** Why it may be no fault at all. With a doubt, the case is always undecided. */
  readonly doubt?: string;
  readonly leftover?: Leftover;
  /** The property that it would violate, where that is not the first that a run violates. */
  readonly property?: string;
  /** How long it may take to show in a healthy cluster. */
  readonly takes?: number;
  /** It counts only once every source has been fetched again. */
  readonly afterSync?: boolean;
  /** It is reported only if a run reproduces it. */
  readonly tentative?: boolean;
  /** The command whose output settles its `doubt`. */
  readonly settledBy?: string;
  /** A finding of `property` is its cause, though it names an object that the evidence does not show. */
  readonly blamesCluster?: boolean;
  /** The healthy cluster around it, and what the user is known to have done. */
  draft(): Draft;
  /** Absent if nothing can show it to have ended. */
  isOver?(moment: Moment): boolean;
}

/** Fields that an object has in the cluster although its source no longer does. */
export interface Leftover {
  readonly fields: readonly FieldPath[];
  /** Who holds them, where managedFields show it. */
  readonly owner?: { readonly manager: string; readonly operation: string; readonly wroteLast: boolean };
  /** The object has managedFields. */
  readonly tracked: boolean;
  /** They were asked for, and the server returned none. */
  readonly untracked: boolean;
  /** The manifest that it differs from may be abridged, or not the one in Git. */
  readonly doubtful: boolean;
  readonly quotes: readonly Quote[];
}
