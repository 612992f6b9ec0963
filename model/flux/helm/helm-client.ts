import type { Address } from '../../../src/engine/system.js';
import type { Write } from '../../kubernetes/cluster/server.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { presentCopiedToken } from '../../kubernetes/tokens/copied-token.js';
import { type Account, accessDenial } from '../../kubernetes/workloads/access.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import { type Client, fail } from '../../runtime/client.js';
import { failureIn, wrapping } from '../common/calls.js';
import { flagValue } from '../common/process-settings.js';
import { textAt } from '../kinds/references.js';
import type { HelmContext, HelmJob } from './context.js';
import { library } from './messages.js';
import { kubeConfigKey, namespaceOf, targetNamespace } from './spec.js';
import { bounded, type Revision, storageAddress, THIS_CLUSTER } from './storage.js';

/** The ServiceAccount that Helm acts as in this cluster. Source: helm-controller v0.22.1 internal/kube/impersonate.go. */
export function helmAccount({ object, settings }: HelmContext): Account | undefined {
  const name = textAt(object.spec, 'serviceAccountName') ?? flagValue(settings, 'default-service-account');
  if (!name || kubeConfigKey(object)) return undefined;
  const misplaced = settings.behaviours.helmImpersonatesInTargetNamespace;
  return { namespace: misplaced ? targetNamespace(object) : namespaceOf(object), name };
}

/** The client that the controller builds for Helm, with its own credentials, and one release's storage. */
export class HelmClient {
  /** `spec.kubeConfig` leads to a cluster that is not modelled, and that accepts everything. */
  readonly isRemote: boolean;
  private readonly account: Account | undefined;
  private readonly address: Address;
  private readonly secret: ObjectKey;

  constructor(
    readonly client: Client,
    private readonly context: HelmContext,
    private readonly release: Pick<HelmJob, 'name' | 'storageNamespace'>,
  ) {
    const remote = kubeConfigKey(context.object);
    this.isRemote = remote !== undefined;
    this.account = helmAccount(context);
    this.address = storageAddress(remote ?? THIS_CLUSTER, release.storageNamespace, release.name);
    this.secret = objectKey('Secret', release.storageNamespace, `sh.helm.release.v1.${release.name}`);
  }

  get(key: ObjectKey): KubeObject | null {
    this.admit('get', key);
    return this.client.inspect(key);
  }

  write(key: ObjectKey, write: Write): KubeObject {
    this.admit(write.verb === 'apply' || write.verb.endsWith('Patch') ? 'patch' : write.verb, key);
    return this.client.write(key, write);
  }

  /** Fails as a create in the namespace would. */
  requireNamespace(name: string): void {
    if (this.isRemote) return;
    const namespace = this.client.inspect(objectKey('Namespace', '', name));
    if (!namespace) fail({ code: 404, message: `namespaces "${name}" not found` });
    if (!namespace.metadata.deletionTimestamp) return;
    fail({ code: 403, message: `unable to create new content in namespace ${name} because it is being terminated` });
  }

  history(): readonly Revision[] {
    wrapping(this.client, library.queryFailed, {}, () => this.reachStorage('list'));
    return this.stored();
  }

  /** What the storage holds, with no request. */
  stored(): readonly Revision[] {
    return readCell<readonly Revision[]>(this.client.tx, this.address) ?? [];
  }

  create(revision: Revision): void {
    wrapping(this.client, library.storeFailed, { verb: 'create' }, () => {
      this.reachStorage('create');
      this.requireNamespace(this.release.storageNamespace);
    });
    writeCell(this.client.tx, this.address, bounded([revision, ...this.stored()]));
    const text = `stores revision ${revision.version} of the Helm release ${revision.name} as ${revision.status}`;
    this.client.note({ kind: 'change', object: this.client.key, text });
    this.client.tell('event', text);
  }

  /** A revision that becomes `deployed` supersedes those that were, and so does one that is uninstalled by Helm 4. */
  amend(version: number, fields: Partial<Pick<Revision, 'status' | 'testHooks'>>, superseded?: number): void {
    wrapping(this.client, library.storeFailed, { verb: 'update' }, () => this.reachStorage('update'));
    const isUninstalled = fields.status === 'uninstalled' && this.context.settings.behaviours.helm4Defaults;
    const endsOthers = fields.status === 'deployed' || isUninstalled;
    const revisions = this.stored().map((revision): Revision => {
      if (revision.version === version) return { ...revision, ...fields };
      const ends = revision.version === superseded || (endsOthers && revision.status === 'deployed');
      return ends ? { ...revision, status: 'superseded' } : revision;
    });
    if (revisions.length > 0) writeCell(this.client.tx, this.address, bounded(revisions));
  }

  /** Helm carries on if this write fails. */
  markUninstalling(job: HelmJob): HelmJob {
    const revision: Revision = { ...(job.revision as Revision), status: 'uninstalling' };
    const failure = failureIn(() => this.amend(revision.version, { status: revision.status }));
    return failure ? job : { ...job, revision, stored: true };
  }

  purge(): void {
    wrapping(this.client, library.purgeFailed, {}, () => this.reachStorage('delete'));
    writeCell(this.client.tx, this.address, undefined);
  }

  private reachStorage(verb: string): void {
    this.admit(verb, this.secret);
    // The request for the Secrets, which can fail like any other.
    if (!this.isRemote) this.client.inspect(this.secret);
  }

  private admit(verb: string, key: ObjectKey): void {
    if (this.isRemote) return;
    const usesAccountToken = this.account && this.context.settings.behaviours.helmImpersonatesWithAccountToken;
    if (!usesAccountToken) presentCopiedToken(this.client);
    const refusal = this.account && accessDenial(this.client, this.account, verb, key);
    if (!refusal) return;
    // Helm finds its Secrets by label, so the refusal names none.
    fail({ code: 403, reason: 'Forbidden', message: refusal.replace(/ "sh\.helm\.release\.[^"]*"/, '') });
  }
}
