// The store with what surrounds it inside kube-apiserver: the served types, admission, and the CRD controllers.

import { createRefusal } from '../admission.js';
import type { ApiResource } from '../builtin/catalog.js';
import { acceptNames, namingStatus } from '../crd-names.js';
import { discover } from '../discovery.js';
import { type Chore, type ClusterLookup, choresFor, crdChores } from '../housekeeping.js';
import {
  CRD_KIND,
  formatApiVersion,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  objectKey,
  qualified,
} from '../object.js';
import type { ResourceType } from '../resource-type.js';
import { withMetadata } from '../store.js';
import { builtinType, fallbackType, isBuiltin, typeFor } from '../type-lookup.js';
import { readStored, write } from '../write.js';
import type { WriteRequest, WriteResult } from '../write-request.js';
import { Storage } from './storage.js';
import type { WorkloadChore } from './workloads/chore.js';
import { workloadStages } from './workloads/stages.js';

const CONTROLLER_MANAGER = 'kube-controller-manager';

export class ControlPlane {
  readonly storage = new Storage();
  /** Kinds of loaded objects that have no CRD. */
  private readonly schemaless = new Map<GroupKind, ApiResource>();
  private served: ApiResource[] | undefined;

  /** The generations of the loaded objects that are still there. */
  private readonly loaded = new Map<ObjectKey, number | undefined>();

  constructor(
    readonly now: () => string,
    /** Whether `runControllers` also does the work of the workload controllers and the kubelet. */
    private readonly runsWorkloads = false,
  ) {}

  /** In discovery order. */
  get resources(): readonly ApiResource[] {
    this.served ??= [...discover(this.storage.all(CRD_KIND)), ...this.schemaless.values()];
    return this.served;
  }

  crdOf({ plural, group }: Pick<ApiResource, 'plural' | 'group'>): KubeObject | null {
    return this.storage.get(objectKey(CRD_KIND, '', qualified(plural, group)));
  }

  typeOf(resource: ApiResource): ResourceType {
    const { group, version, kind, namespaced } = resource;
    return typeFor(this.crdOf(resource), formatApiVersion(group, version), kind, namespaced);
  }

  /** Puts in an object as it was stored elsewhere, managedFields and all. */
  load(object: KubeObject): void {
    const kind = groupKindOf(object);
    if (!isBuiltin(kind) && !this.resourceFor(kind)) {
      const { group, version, plural, namespaced } = this.typeOfObject(object);
      const names = { plural, kind: object.kind, singular: object.kind.toLowerCase(), shortNames: [], categories: [] };
      this.schemaless.set(kind, { group, version, namespaced, ...names });
      this.served = undefined;
    }
    const { uid = this.nextUid(), creationTimestamp = this.now() } = object.metadata;
    const resourceVersion = String(this.storage.revision + 1);
    this.storage.commit(keyOf(object), withMetadata(object, { uid, creationTimestamp, resourceVersion }));
    this.loaded.set(keyOf(object), object.metadata.generation);
    if (kind === CRD_KIND) this.nameCrds();
  }

  /** Throws a Refusal if admission turns the write away. */
  submit(type: ResourceType, request: WriteRequest): WriteResult {
    this.admit(type, request);
    const result = this.store(type, request);
    const crd = type.custom ? this.crdOf(type) : null;
    if (result.changed && groupKindOf(type) === CRD_KIND) this.nameCrds();
    if (result.changed && (groupKindOf(type) === CRD_KIND || crd?.metadata.deletionTimestamp)) {
      this.settle(() => this.storage.all(CRD_KIND).flatMap((each) => crdChores(this.inventory, each)));
    }
    return result;
  }

  /** Runs the garbage collector, the namespace controller and the workloads until they have nothing left to do. */
  runControllers(): void {
    const concerns = ({ metadata }: KubeObject): unknown => metadata.ownerReferences ?? metadata.deletionTimestamp;
    this.settle(() => {
      if (this.runsWorkloads) this.runWorkloads();
      return this.storage
        .all()
        .filter(concerns)
        .flatMap((object) => choresFor(this.inventory, object));
    });
  }

  private readonly inventory: ClusterLookup = {
    get: (key) => this.storage.get(key),
    instancesOf: (kind) => this.storage.all(kind),
    contentsOf: (namespace) => this.storage.all().filter(({ metadata }) => metadata.namespace === namespace),
    candidateDependents: () => this.storage.all(),
    isNamespaced: (reference) => this.resourceFor(groupKindOf(reference))?.namespaced,
    resourceOf: (object) => {
      const { plural, group } = this.typeOfObject(object);
      return `${plural}.${group}`;
    },
  };

  private settle(due: () => readonly Chore[]): void {
    for (let revision = 0; revision !== this.storage.revision; ) {
      revision = this.storage.revision;
      for (const chore of due()) this.perform(chore);
    }
  }

  private perform({ key, write: request }: Chore): void {
    const object = this.storage.get(key);
    if (!object) return;
    const { name, namespace } = object.metadata;
    const { stored } = this.store(this.typeOfObject(object), { ...request, name, namespace });
    if (!stored && groupKindOf(object) === CRD_KIND) this.nameCrds();
  }

  /** Runs the first stage that changes anything. */
  private runWorkloads(): void {
    const { revision } = this.storage;
    for (const stage of workloadStages(this.storage, this.loaded, this.now())) {
      for (const chore of stage) this.performForWorkload(chore);
      if (this.storage.revision !== revision) return;
    }
  }

  private performForWorkload({ object, write: request }: WorkloadChore): void {
    const { name, namespace } = object.metadata;
    const isRefused =
      request.verb === 'create' &&
      this.storage.get(objectKey('Namespace', '', namespace ?? ''))?.metadata.deletionTimestamp;
    if (!isRefused) this.store(this.typeOfObject(object), { ...request, name, namespace, manager: CONTROLLER_MANAGER });
  }

  private resourceFor(kind: GroupKind): ApiResource | undefined {
    return this.resources.find((resource) => qualified(resource.kind, resource.group) === kind);
  }

  private typeOfObject(object: KubeObject): ResourceType {
    const resource = this.resourceFor(groupKindOf(object));
    return resource
      ? this.typeOf(resource)
      : fallbackType(object.apiVersion, object.kind, Boolean(object.metadata.namespace));
  }

  private nextUid(): string {
    return `00000000-0000-4000-8000-${(this.storage.revision + 1).toString(16).padStart(12, '0')}`;
  }

  protected store(type: ResourceType, request: WriteRequest): WriteResult {
    const key = objectKey(groupKindOf(type), request.namespace, request.name);
    const result = write(type, this.storage.get(key), request, {
      uid: this.nextUid(),
      resourceVersion: String(this.storage.revision + 1),
      now: this.now(),
      runsPods: this.runsWorkloads,
      nextGeneration: (current = 0) => current + 1,
    });
    if (result.changed) this.storage.commit(key, result.stored);
    if (!result.stored) this.loaded.delete(key);
    return result;
  }

  private admit(type: ResourceType, request: WriteRequest): void {
    const { verb, name, namespace, subresource } = request;
    const { get } = this.inventory;
    const creates =
      verb === 'create' || (verb === 'apply' && !subresource && !get(objectKey(groupKindOf(type), namespace, name)));
    const refusal = creates && createRefusal(type, request, type.custom ? this.crdOf(type) : null, get);
    if (refusal) throw refusal;
  }

  private nameCrds(): void {
    const type = builtinType(CRD_KIND) as ResourceType;
    for (const acceptance of acceptNames(this.storage.all(CRD_KIND))) {
      const body = { ...readStored(type, acceptance.crd), status: namingStatus(acceptance, this.now()) };
      const { name } = body.metadata;
      this.store(type, { verb: 'update', subresource: 'status', manager: 'kube-apiserver', name, body });
    }
    this.served = undefined;
  }
}
