import { CallFailure } from '../../src/engine/effects.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { type Json, jsonEqual, valueAt } from '../../src/engine/json.js';
import { generateName, MOST_NAMES } from '../kubernetes/cluster/generated-names.js';
import type { Write } from '../kubernetes/cluster/server.js';
import { objectAddress } from '../kubernetes/cluster/stored-object.js';
import { relist } from '../kubernetes/cluster/watch-cache.js';
import { displayKey, type GroupKind, type KubeObject, type ObjectKey, parseKey } from '../kubernetes/object.js';
import { asObject, withPath } from '../kubernetes/plain-data.js';
import { SELECTABLE_FIELDS } from '../kubernetes/selectors.js';
import { isBuiltin } from '../kubernetes/type-lookup.js';
import { readCell, writeCell } from '../runtime/cell.js';
import { type Client, type Failure, fail } from '../runtime/client.js';
import type { Cluster, ProcessDefinition, Settings } from '../runtime/definition.js';
import { leads, pauseOf } from '../runtime/lease.js';
import { changeFlags, hasInformer, settingsOf } from '../runtime/settings.js';
import { hold, newMoment, see } from './clock/clock-model.js';
import { momentsIn, PRESENT, WHOLE_NUMBER, withPresent } from './clock/stamps.js';
import { tellOfDroppedFields } from './dropped-fields.js';
import { chooseOrder, ordersOf } from './list-order.js';
import { recordFailedCall } from './outcome.js';
import { type Reach, reconcilesOf } from './reach.js';
import type { ReconcilerSetting, Reply, Request } from './request.js';
import { describeFields, fieldsOfMemory } from './secrets-seen.js';
import { byPath, select } from './selection.js';
import { callService, serviceAddress } from './service-model.js';

type Asking<Type extends Request['type']> = Extract<Request, { type: Type }>;

/** The flag under which a process keeps the kinds that it has come to cache. */
export const CACHED_KINDS = 'cached-kinds';

export function startInformer(cluster: Cluster, process: ProcessDefinition, kind: GroupKind): void {
  const { tx } = cluster;
  const { flags } = settingsOf(tx, process.name) as Settings;
  changeFlags(tx, process.name, { [CACHED_KINDS]: [...(flags[CACHED_KINDS] ?? []), kind].sort() });
  tx.aside(() => relist(cluster, process, kind));
}

/** The first cached read of a kind starts its informer. Source: controller-runtime v0.24.1, pkg/cache/informer_cache.go. */
function ensureInformer(client: Client, kind: GroupKind, reach: Reach): void {
  const { process, settings, key } = client;
  const isRunning = hasInformer(process, settings, kind);
  if (!isRunning || process.caches?.(kind, settings)) reach.needInformer(process.name, kind, key);
  if (!isRunning) startInformer(client, process, kind);
}

function list(client: Client, request: Asking<'list'>, { indexes, reach }: ReconcilerSetting): KubeObject[] {
  const { kind, live, selection } = request;
  const by = reconcilesOf(client.key);
  if (live) {
    const known = ['metadata.name', 'metadata.namespace', ...(SELECTABLE_FIELDS[kind] ?? [])];
    const unknown = Object.keys(selection.fields ?? {}).find((field) => !known.includes(field));
    const message =
      isBuiltin(kind) && !SELECTABLE_FIELDS[kind]
        ? `"${unknown}" is not a known field selector: only "metadata.name", "metadata.namespace"`
        : `field label not supported: ${unknown}`;
    if (unknown) fail({ code: 400, reason: 'BadRequest', message });
    reach.list(by, kind, selection, byPath);
    // To be refused one object fails the list, whether or not it matches.
    for (const { action } of client.world.scenario.timeline)
      if (action.type === 'reject' && parseKey(action.rule.object).groupKind === kind)
        reach.read(by, action.rule.object);
    return select(client.list(kind, selection.namespace), selection, byPath);
  }
  ensureInformer(client, kind, reach);
  const refusal = indexes.refusal(kind, selection);
  if (refusal) fail({ message: refusal });
  reach.list(by, kind, selection, indexes.valuesOf(kind), client.process.name);
  return select(client.listCached(kind, selection.namespace), selection, indexes.valuesOf(kind));
}

/** Unless it is told otherwise, the server orphans a Job's Pods. Source: kubernetes v1.34.3, pkg/registry/batch/job/strategy.go. */
function withDefaultPolicy(key: ObjectKey, write: Write): Write {
  if (write.verb !== 'delete' || parseKey(key).groupKind !== 'Job.batch') return write;
  return {
    ...write,
    body: { ...asObject(write.body), propagationPolicy: valueAt(write.body, 'propagationPolicy') ?? 'Orphan' },
  };
}

function write(
  client: Client,
  { key: given, write, generates }: Asking<'write'>,
  setting: ReconcilerSetting,
): Json | undefined {
  setting.growth.see(displayKey(given), write.body);
  if (momentsIn(valueAt(write.body, 'stringData')).length > 0)
    throw new ModelMistake(
      `${setting.who} puts a time in a Secret's data, where no search can follow it: use an annotation`,
    );
  const send = (key: ObjectKey, sent: Write): Json | undefined => {
    const stored = fenced(client, objectAddress(key), displayKey(key), () => client.write(key, sent));
    if (sent.verb === 'delete') return undefined;
    tellOfDroppedFields(client, key, sent, stored);
    return stored;
  };
  if (!generates) return send(given, setting.modelled.needs.pods ? withDefaultPolicy(given, write) : write);
  const key = generateName(client.tx, given) ?? refuseRunaway(client, given);
  return send(key, { ...write, body: withPath(asObject(write.body), ['metadata', 'name'], parseKey(key).name) });
}

/** Objects that pile up for ever would leave the run without an end, and so without a verdict. */
function refuseRunaway(client: Client, prefix: ObjectKey): never {
  const message = `exceeded quota: ${MOST_NAMES} objects exist with the generateName of ${displayKey(prefix)}`;
  client.note({ kind: 'assumption', text: `A quota allows ${MOST_NAMES} objects with one generateName.` });
  client.note({ kind: 'change', object: client.key, text: `it creates one ${parseKey(prefix).kind} after another` });
  return fail({ code: 403, reason: 'Forbidden', message });
}

/** Notes it if a replica that has lost its lease changes the component. */
function fenced<Value>(client: Client, at: string, name: string, run: () => Value): Value {
  const { tx, process, key } = client;
  const before = pauseOf(tx, process) && tx.peek(at);
  try {
    return run();
  } finally {
    const text = `${process.name} changes ${name} after it has lost its lease to another replica.`;
    if (before && tx.peek(at) !== before) client.note({ kind: 'unleased', object: key, text });
  }
}

function tellOfMemory(client: Client, before: Json | undefined, { value, hidden }: Asking<'remember'>): void {
  const [was, is] = [fieldsOfMemory(before), fieldsOfMemory(value)];
  const changed = Object.keys({ ...was, ...is }).filter((field) => !jsonEqual(was[field], is[field]));
  const kept = describeFields(Object.fromEntries(changed.map((field) => [field, is[field]])), hidden);
  const lost = changed.filter((field) => is[field] === undefined).join(', ');
  if (kept) client.tell('event', `remembers ${kept}`);
  if (lost) client.tell('event', `forgets ${lost}`);
}

/** What sort of thing holds the times in the reply to a request. */
function holderOf({ process }: Client, request: Request): string {
  if ('key' in request) return parseKey(request.key).groupKind;
  if (request.type === 'call') return serviceAddress(request.service);
  return request.type === 'list' ? request.kind : `memory ${process.lease?.name ?? process.name}`;
}

function answer(client: Client, request: Request, setting: ReconcilerSetting): Json | undefined {
  const { tx, process } = client;
  const { memory, modelled } = setting;
  const at = `memory ${process.name} ${memory.name}`;
  const recall = (): Json | undefined => {
    const value = readCell(tx, at);
    return value === undefined ? memory.initial : value;
  };
  switch (request.type) {
    case 'get':
      if (request.live) return client.get(request.key);
      ensureInformer(client, parseKey(request.key).groupKind, setting.reach);
      setting.reach.read(reconcilesOf(client.key), request.key);
      return client.getCached(request.key);
    case 'list':
      // Of all that it reads, only what matches bears on the reconcile.
      return tx.aside(() => list(client, request, setting));
    case 'order':
      return chooseOrder(client, request);
    case 'write':
      return write(client, request, setting);
    case 'recall':
      return recall();
    case 'remember':
      if (request.expected && !jsonEqual(request.expected.memory, recall())) return false;
      tellOfMemory(client, recall(), request);
      setting.growth.see(`the memory of ${process.name}`, request.value);
      writeCell(tx, at, jsonEqual(request.value, memory.initial) ? undefined : request.value);
      hold(tx, modelled, { name: at, sort: holderOf(client, request) }, request.value);
      return request.expected && true;
    case 'leads':
      return !process.lease || leads(client.settings);
    case 'call': {
      const { service, event, hidden } = request;
      const name = serviceAddress(service);
      const reply = fenced(client, name, service, () => callService(client, service, event, hidden));
      hold(tx, modelled, { name, sort: name }, tx.peek(name).context);
      return reply;
    }
  }
}

export function carryOut(client: Client, given: Request, setting: ReconcilerSetting): Reply {
  const { tx } = client;
  const isTimed = setting.modelled.needs.clock && momentsIn(given as Json).includes(PRESENT);
  const present = isTimed ? newMoment(tx) : undefined;
  const request = present ? (withPresent(given as Json, present) as Request) : given;
  if (request.location) tx.note({ kind: 'location', location: request.location });
  try {
    const value = answer(client, request, setting);
    const orders = request.type === 'list' && !request.live ? ordersOf(client, (value as Json[]).length) : undefined;
    return { to: request.type, value, present, orders, moments: see(tx, value, holderOf(client, request)) };
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    const failure = error.error as Failure;
    if (isNumberRefused(request, failure))
      throw new ModelMistake(
        `${setting.who} puts a time in a field whose type is a number, where no search can follow it: store it as a text`,
      );
    recordFailedCall(client, failure.message);
    return { to: request.type, failure, present };
  }
}

/** The stamp for a number is a text. */
const isNumberRefused = (request: Request, { message }: Failure): boolean =>
  /integer|number|numeric|int64/.test(message) && WHOLE_NUMBER.test(JSON.stringify(request));
