import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { MINUTE } from '../../engine/duration.js';
import type { Quote } from '../../report/report.js';
import { resourceName } from '../kinds.js';
import type { Picture } from '../picture.js';
import type { Draft } from '../rebuild/draft.js';
import type { Suspect } from '../suspects/suspect.js';

/** When the healthy cluster has settled and a cause strikes. */
export const STRIKES = 5 * MINUTE;
/** When the user does what the evidence shows to have been tried: a deletion, a commit. No timer is due then. */
export const ATTEMPT = 10.5 * MINUTE;
/** When a passing trouble ends: late enough for retries to have backed off all the way. */
export const MENDED = 40 * MINUTE;

/** Something that may have happened and that the evidence does not show. It says nothing of what follows from it. */
export interface Cause {
  /** A sentence. */
  readonly text: string;
  /** The command that would show whether it did. */
  readonly check?: string | undefined;
  /** Causes with one idea are variants of each other: the first that reproduces the evidence stands for them all. */
  readonly idea?: string;
  /** The ideas that it adds to. It is dropped if one of them reproduces the evidence as well. */
  readonly beyond?: readonly string[];
  /** What in the evidence makes it possible. */
  readonly quotes?: readonly Quote[];
  /** The time in the evidence of its last step, or undefined for any time. Left out: when the failure began. */
  readonly since?: number | undefined;
  /** How long after its last step it may take to show. */
  readonly takes?: number;
  /** Tried only if no common cause reproduces the evidence. */
  readonly rare?: boolean;
  /** It may explain work that is under way, although that work goes on to fail in other words. */
  readonly doomsWork?: boolean;
  /** See `Setting`. */
  readonly foreignWords?: boolean;
  /** How a user takes it away. */
  readonly undo?: { readonly action: string; readonly command: string; steps(draft: Draft): readonly Action[] };
  plant(draft: Draft): Draft;
}

export interface Context {
  readonly picture: Picture;
  readonly suspect: Suspect;
  readonly draft: Draft;
}

export type CauseFamily = (context: Context) => Cause[];

export const named = displayKey;

export function getCommand(key: ObjectKey, output = ''): string {
  const { kind, namespace, name } = parseKey(key);
  return ['kubectl get', resourceName(kind), name, namespace && `-n ${namespace}`, output].filter(Boolean).join(' ');
}

/** Prints a Kustomization's manifests, in a clone of its repository. */
export function buildCommand({ metadata: { name, namespace }, spec }: KubeObject): string {
  const path = /^[\w./-]{1,200}$/.exec(String(spec?.path ?? ''))?.[0] ?? '.';
  return `flux build kustomization ${name} -n ${namespace} --path ${path}`;
}

export const IN_FULL = '-o yaml --show-managed-fields';
