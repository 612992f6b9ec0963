import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { ReconcileError } from '../common/calls.js';
import { marked, withoutConditions, withStatus } from '../common/conditions.js';
import type { FilledMessage, InRelease } from '../common/messages.js';
import { artifactOf } from './artifact.js';
import { has } from './behaviours.js';
import { common } from './messages.js';
import { inProgress, VERIFIED } from './summary.js';

/** `shownAs` are the conditions that report the error, where those are not just the error itself. */
export type SourceError = ReconcileError & { readonly shownAs?: readonly FilledMessage[] };

/**
 * A source as its fetch changes it. Each stage clears the conditions of its own earlier failures, so which of them are
 * left depends on how far a reconcile gets. Before the rewrite there is only Ready, which no stage touches.
 */
export class WorkingCopy {
  constructor(
    public object: KubeObject,
    private readonly release: InRelease,
  ) {}

  observe(fields: JsonObject): void {
    this.change(withStatus(this.object, fields));
  }

  clear(...types: readonly string[]): void {
    this.change(withoutConditions(this.object, ...types));
  }

  verified(text: FilledMessage): void {
    this.change(marked(this.object, VERIFIED, 'True', text));
  }

  /** Reports that a new artifact is being built, and why. */
  building(why: FilledMessage): void {
    if (artifactOf(this.object)) this.change(marked(this.object, 'ArtifactOutdated', 'True', why));
    this.progress(why.message);
  }

  progress(why: string): void {
    this.change(inProgress(this.object, common.building({ why }, this.release)));
  }

  failed(error: SourceError): void {
    for (const { condition = 'FetchFailed', ...text } of error.shownAs ?? [error]) {
      this.change(marked(this.object, condition, condition === VERIFIED ? 'False' : 'True', text));
    }
  }

  private change(object: KubeObject): void {
    if (has(this.release, 'sourceRewrite')) this.object = object;
  }
}
