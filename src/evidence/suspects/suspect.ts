import type { ObjectKey } from '../../../model/kubernetes/object.js';
import type { Quote } from '../../report/report.js';
import type { Leftover } from '../leftovers.js';
import type { Observation } from '../observations.js';
import type { Draft } from '../rebuild/draft.js';
import type { Moment } from '../run.js';

/** Something in the evidence that looks wrong, with all that an explanation of it has to reproduce. */
export interface Suspect {
  /** The object that shows it, and that waits for no other troubled one. */
  readonly key: ObjectKey;
  /** What is seen, as the end of a sentence that starts with the object. */
  readonly symptom: string;
  /** Its own error, unless it only says that it waits or works. */
  readonly message?: string | undefined;
  /** The troubled objects that wait for it. */
  readonly victims: readonly ObjectKey[];
  /** Objects of which the evidence shows only the very same error. */
  readonly alike?: readonly ObjectKey[];
  /** The first is the symptom itself. */
  readonly observations: readonly Observation[];
  /** Lines that bear on it, and that no run has to reproduce. */
  readonly background?: readonly Quote[];
  readonly failedAt?: number | undefined;
  readonly lastFailedAt?: number | undefined;
  /** Its controller has not acted on its latest change. */
  readonly unobserved?: boolean;
  /** Why it may be no fault at all, whatever reproduces it. */
  readonly doubt?: string | undefined;
  readonly leftover?: Leftover;
  /** The property that it would violate, where that is not the first that a run violates. */
  readonly property?: string;
  /** How long it may take to show in a healthy cluster. */
  readonly takes?: number;
  /** It counts only once every source has been fetched again. */
  readonly afterSync?: boolean;
  /** If no run reproduces it, it was a false lead and is not reported. */
  readonly tentative?: boolean;
  /** The evidence only leaves it possible, so it is not tried on releases that the evidence speaks against. */
  readonly speculative?: boolean;
  /** The command whose output settles its `doubt`. */
  readonly settledBy?: string;
  /** A finding of `property` is its cause, though it names an object that the evidence does not show. */
  readonly blamesCluster?: boolean;
  /** No hidden cause bears on it. */
  readonly selfEvident?: boolean;
  /** The healthy cluster around it, and what the user is known to have done. */
  draft(): Draft;
  isOver(moment: Moment): boolean;
}
