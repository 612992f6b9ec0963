import { select } from '../../model/kubernetes/cluster/json-path.js';
import { rejected } from '../../model/kubernetes/cluster/server.js';
import {
  groupKindOf,
  type KubeObject,
  type ObjectKey,
  objectKey,
  parseApiVersion,
  parseKey,
} from '../../model/kubernetes/object.js';
import type { ResourceType } from '../../model/kubernetes/resource-type.js';
import { ControlPlane } from '../../model/kubernetes/server/control-plane.js';
import { StatusError } from '../../model/kubernetes/status.js';
import { readStored } from '../../model/kubernetes/write.js';
import type { WriteRequest, WriteResult } from '../../model/kubernetes/write-request.js';
import type { FactOf } from '../../model/runtime/facts.js';
import type { RejectRule } from '../../model/world/action.js';
import { jsonEqual } from '../engine/json.js';

export type ClusterFact = FactOf<'write' | 'request'>;

/** A write that has reached the server, and has not been carried out yet. */
export interface PendingWrite {
  readonly key: ObjectKey;
  readonly request: WriteRequest;
  readonly before: KubeObject | null;
  /** The object as the write would leave it. */
  preview(): KubeObject | null;
  proceed(): WriteResult;
  refuse(refusal: StatusError): WriteResult;
}

export interface Caller {
  readonly name: string;
  intercept?(write: PendingWrite): WriteResult;
}

export const CONTROL_PLANE: Caller = { name: 'cluster' };

const refusedWith = (refusal: StatusError, stored: KubeObject | null): WriteResult => ({
  code: refusal.code,
  body: refusal.status,
  stored,
  changed: false,
});

/** The model's API server in real time. It tells of each request and write, and of who made it. */
export class LiveCluster extends ControlPlane {
  /** As a read returns them. */
  readonly objects = new Map<ObjectKey, KubeObject>();
  readonly rejections = new Set<RejectRule>();
  private caller = CONTROL_PLANE;

  constructor(private readonly onFact: (fact: ClusterFact) => void) {
    super(() => `${new Date().toISOString().slice(0, 19)}Z`, true);
  }

  as<Value>(caller: Caller, act: () => Value): Value {
    const outer = this.caller;
    this.caller = caller;
    try {
      return act();
    } finally {
      this.caller = outer;
    }
  }

  /** Undefined if the server lacks the kind, or that version of it. */
  typeAt(key: ObjectKey, apiVersion?: string): ResourceType | undefined {
    const { group, kind } = parseKey(key);
    const version = apiVersion && parseApiVersion(apiVersion).version;
    const resource = this.resources.find(
      (each) => each.group === group && each.kind === kind && each.version === (version ?? each.version),
    );
    return resource && this.typeOf(resource);
  }

  /** The refusal that a `reject` step gives a request, if any. */
  rejection(
    key: ObjectKey,
    verb: string,
    subresource?: string,
    changes = (_field: string) => false,
  ): StatusError | undefined {
    const rule = [...this.rejections].find(
      (each) =>
        each.object === key &&
        (each.verb ?? verb) === verb &&
        (each.subresource ?? subresource) === subresource &&
        (!each.field || changes(each.field)),
    );
    const status = rule && rejected(rule, key, verb).body;
    return status && new StatusError(rule.code, status.reason as string | undefined, String(status.message));
  }

  override runControllers(): void {
    this.as(CONTROL_PLANE, () => super.runControllers());
  }

  override submit(type: ResourceType, request: WriteRequest): WriteResult {
    const { verb, subresource, dryRun, namespace, name } = request;
    const key = objectKey(groupKindOf(type), namespace, name);
    const before = this.objects.get(key) ?? null;
    const attempt = (sent: WriteRequest): WriteResult => {
      try {
        return super.submit(type, sent);
      } catch (error) {
        if (error instanceof StatusError) return refusedWith(error, before);
        throw error;
      }
    };
    const preview = (): KubeObject | null => {
      const { code, body } = attempt({ ...request, dryRun: true });
      if (code >= 300) return before;
      return body.kind === 'Status' ? null : (body as KubeObject);
    };
    const told = (result: WriteResult): WriteResult => {
      const { code, body } = result;
      const message = code < 300 ? undefined : String(body.message);
      this.onFact({
        kind: 'request',
        actor: this.caller.name,
        object: key,
        verb,
        subresource,
        dryRun,
        code,
        message,
        before,
      });
      return result;
    };
    const refuse = (refusal: StatusError): WriteResult => told(refusedWith(refusal, before));
    const changes = (field: string): boolean => !jsonEqual(select(before, field), select(preview(), field));
    const refusal = this.rejection(
      key,
      verb === 'apply' || verb.endsWith('Patch') ? 'patch' : verb,
      subresource,
      changes,
    );
    if (refusal) return refuse(refusal);
    const proceed = (): WriteResult => told(attempt(request));
    return this.caller.intercept?.({ key, request, before, preview, proceed, refuse }) ?? proceed();
  }

  protected override store(type: ResourceType, request: WriteRequest): WriteResult {
    const result = super.store(type, request);
    if (!result.changed) return result;
    const object = objectKey(groupKindOf(type), request.namespace, request.name);
    const before = this.objects.get(object) ?? null;
    const after = result.stored && readStored(type, result.stored);
    if (after) this.objects.set(object, after);
    else this.objects.delete(object);
    this.onFact({ kind: 'write', actor: this.caller.name, object, subresource: request.subresource, before, after });
    return result;
  }
}
