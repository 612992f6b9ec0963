import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { select } from '../../../model/kubernetes/cluster/json-path.js';
import { groupKindOf, type KubeObject, keyOf, objectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { RejectRule } from '../../../model/world/action.js';
import { jsonEqual } from '../../../src/engine/json.js';
import { Port } from '../remotes/port.js';
import type { Stage } from './stage.js';

interface Review {
  readonly uid: string;
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
  readonly subResource?: string;
  readonly object: KubeObject | null;
  readonly oldObject: KubeObject | null;
}

/** Admission sees what a request does, not its verb. A patch can both create and update. */
const OPERATIONS: Readonly<Record<string, readonly Review['operation'][]>> = {
  create: ['CREATE'],
  update: ['UPDATE'],
  patch: ['CREATE', 'UPDATE'],
  delete: ['DELETE'],
};

const statusFor = (code: number) => ({
  code,
  reason: code === 500 ? 'InternalError' : STATUS_CODES[code]?.replaceAll(' ', ''),
  message: code === 403 ? 'refused' : `refused with ${code}`,
});

function refuses({ verb, subresource, field }: RejectRule, review: Review): boolean {
  if (verb && !OPERATIONS[verb]?.includes(review.operation)) return false;
  if (subresource !== undefined && subresource !== review.subResource) return false;
  return field === undefined || !jsonEqual(select(review.object, field), select(review.oldObject, field));
}

/** Installs a validating webhook for the timeline's `reject` steps. It enforces the rules that are put in the set. */
export async function installRejections(stage: Stage): Promise<Set<RejectRule>> {
  const { cluster, isolation, scenario } = stage;
  const active = new Set<RejectRule>();
  const keys = scenario.timeline.flatMap(({ action }) =>
    action.type === 'reject' ? parseKey(isolation.key(action.rule.object)) : [],
  );
  if (keys.length === 0) return active;
  const port = await Port.open(cluster.tls, async ({ body }) => {
    const review: Review = JSON.parse(String(body)).request;
    const key = keyOf((review.object ?? review.oldObject) as KubeObject);
    const isOwn = (rule: RejectRule): boolean => key.includes(isolation.prefix) && isolation.plain(key) === rule.object;
    const rule = [...active].find((it) => isOwn(it) && refuses(it, review));
    const response = { uid: review.uid, allowed: !rule, status: rule && statusFor(rule.code) };
    const reply = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response };
    return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(reply) };
  });
  const names = keys.map(({ namespace, name }) => namespace || name);
  const webhook = {
    ...{ name: 'reject.example.com', admissionReviewVersions: ['v1'], sideEffects: 'None', failurePolicy: 'Ignore' },
    clientConfig: { url: `https://${port.address}/`, caBundle: Buffer.from(cluster.tls.cert).toString('base64') },
    namespaceSelector: { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: names }] },
    rules: [
      {
        apiGroups: [...new Set(keys.map(({ group }) => group))],
        apiVersions: ['*'],
        operations: ['*'],
        resources: ['*/*'],
      },
    ],
  };
  const type = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'ValidatingWebhookConfiguration' };
  const name = `${isolation.prefix}reject`;
  const { code, body } = await cluster.api.create({ ...type, metadata: { name }, webhooks: [webhook] });
  if (code >= 300) stage.faults.push(String(body.message));
  stage.endings.push(async () => {
    active.clear();
    await cluster.api.send('DELETE', objectKey(groupKindOf(type), '', name));
    port.shut();
  });
  // The server takes a moment to notice a new webhook.
  await sleep(1000);
  return active;
}
