import type { JsonObject } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import { Masker } from '../../secrets/masker.js';

/** Starts the name of an object that must exist and that the evidence does not name. */
export const UNNAMED = 'unnamed';

/** An object as the evidence names it. Tables and fragments often leave the namespace out. */
export interface Ref {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export interface QuotedFact {
  readonly quote: Quote;
  /** The place in the evidence as a whole: a later fact has a greater number. */
  readonly order: number;
  /** The `--context` of the command that printed it. */
  readonly context?: string;
  /** The sentence above it speaks of the past, as in "Before the upgrade:". */
  readonly isPast?: boolean;
  /** A number that grows with time, such as an object's AGE. Only those on the same scale can be compared. */
  readonly position?: { readonly scale: string; readonly value: number } | undefined;
}

/** One appearance of an object in the text. It never holds the data of a Secret or a ConfigMap. */
export interface ObservedObject extends QuotedFact, Ref {
  /** `manifest`: what somebody wrote. `live`: what the cluster returned. `row`: a line of a table or a fragment. */
  readonly form: 'manifest' | 'live' | 'row';
  readonly object: JsonObject;
  /** The metadata is the server's and nothing was cut, so what it lacks is really absent. */
  readonly whole: boolean;
  readonly askedForManagedFields: boolean;
  /** It is a manifest, and its caption says that it is the one in Git. */
  readonly fromGit?: boolean;
  /** The line of the field at a path, or of the nearest one above it. List items go by their index. */
  quoteAt(...path: readonly string[]): Quote;
}

/** A controller's log line, or an event. */
export interface LogLine extends QuotedFact {
  readonly about?: Ref;
  /** Milliseconds since 1970. */
  readonly time?: number;
  readonly failed: boolean;
  readonly message: string;
  /** How often an event has happened. */
  readonly count?: number;
  /** It was found in free text, so it may be from any time. */
  readonly isQuoted?: boolean;
}

/** A `kubectl get` whose output is in the evidence in full: an object that it would have listed, and does not, did not exist. */
export interface Listing extends QuotedFact {
  /** As it was typed. */
  readonly resource: string;
  readonly kind: string;
  /** `*` for all namespaces. Absent where the command left it to the context. */
  readonly namespace?: string;
  readonly name?: string;
  readonly empty: boolean;
}

export interface VersionMention {
  /** A controller's name, `flux` for the installation, or `cli` for a number that may be only the client's. */
  readonly component: string;
  readonly version: string;
}

export interface HelmRevision extends QuotedFact {
  readonly release?: string;

  readonly status: string;
  readonly chart?: string;
  readonly version?: string;
}

/** A custom resource that the cluster serves. */
export interface ServedResource extends QuotedFact {
  readonly plural: string;
  readonly group: string;
}

/** All that the readers have found. */
export class Facts {
  readonly observed: ObservedObject[] = [];
  readonly logs: LogLine[] = [];
  /** Known errors in lines that no other reader understood. */
  readonly quoted: LogLine[] = [];
  /** The sentences, and the first that says that something is wrong. They only rank candidates, and are never shown. */
  readonly prose: string[] = [];
  complaint?: Quote;
  /** The first sentence that may say so in other words, or in another language. */
  remark?: Quote;
  /** All of the evidence, in which clues are looked for. It is never shown. */
  text = '';
  readonly audits: (QuotedFact & { readonly account: string })[] = [];
  readonly listings: Listing[] = [];
  /** Commands that may have changed what came after: a restart, a manual reconcile, an edit. */
  readonly interventions: QuotedFact[] = [];
  readonly versions: VersionMention[] = [];
  readonly revisions: HelmRevision[] = [];
  readonly resources: ServedResource[] = [];
  readonly profiles: ('eks' | 'k3s')[] = [];
  /** Each controller's command line, from its Deployment or Pod. */
  readonly flags = new Map<string, readonly string[]>();
  /** Lines that look like output about a failure, and that no reader understood. */
  readonly unread: Quote[] = [];
  /** What `date` printed. */
  readonly clock: number[] = [];
  /** Kept only so that an echo of one in a log line or a message can be blanked. */
  readonly secrets = new Masker();
}
