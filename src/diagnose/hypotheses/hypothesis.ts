import type { Unknown } from '../../../model/flux/errors/site.js';
import type { Treatment } from '../../analysis/remedies/remedy-catalogue.js';
import type { Quote } from '../../report/report.js';
import type { ClusterEvidence } from '../read/cluster-evidence.js';
import type { Draft } from '../rebuild/draft.js';
import type { Symptom } from '../symptoms/symptom.js';

/** A cause that the evidence does not show, such as a deleted Secret. Only a run tells what follows from it. */
export interface Hypothesis {
  /** The cause, as a sentence. */
  readonly text: string;
  /** The command that would show whether this is the cause. */
  readonly check?: string;
  /** Hypotheses with the same idea are variants: only the best is reported. The cluster as shown has the idea ''. */
  readonly idea?: string;
  /** Simpler ideas. It is dropped if one of them reproduces the evidence too. */
  readonly beyond?: readonly string[];
  /** What in the evidence makes it possible. */
  readonly quotes?: readonly Quote[];
  /** When its last step happened, by the evidence's clock. Undefined: at any time. Left out: when the failure began. */
  readonly since?: number;
  /** How long after its last step it may take to show. */
  readonly takes?: number;
  /** Tried only if no common cause reproduces the evidence. */
  readonly rare?: boolean;
  /** It may explain a reconcile in progress, even though that later fails with another message. */
  readonly doomsWork?: boolean;
  /** The unknown that it brings about. */
  readonly unknown?: Unknown;
  /** The error site has better words for it. */
  readonly isGeneral?: boolean;
  /** The evidence shows it, so it is no guess. */
  readonly isShown?: boolean;
  /** How a user takes it away. */
  readonly undo?: (draft: Draft) => Treatment;
  inject(draft: Draft): Draft;
}

export interface HypothesisContext {
  readonly cluster: ClusterEvidence;
  readonly symptom: Symptom;
  readonly draft: Draft;
}

export type HypothesisFamily = (context: HypothesisContext) => Hypothesis[];

export const ideaOf = ({ idea, text }: Hypothesis): string => idea ?? text;
