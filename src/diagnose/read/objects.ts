import { isFluxGroup } from '../../../model/flux/kinds.js';
import { CONTROLLERS } from '../../../model/flux/releases.js';
import { asObject } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import type { Masker } from '../../secrets/masker.js';
import { mapSecrets } from '../../secrets/places.js';
import { asksAboutFlux, kindAskedFor, namespaceAskedFor } from './command.js';
import { type ObservedObject, type Ref, UNNAMED } from './facts.js';
import { addLogRecord } from './logs.js';
import { kindByWording } from './messages.js';
import { factAt, noteUnread, type Page, quoteOf } from './page.js';
import type { ParsedBlock } from './tree.js';
import { itemsAt, stringAt, timeOf } from './values.js';

const FURTHEST_KEY = 400;

/** Adds to the facts whatever a parsed block holds: objects, a list of them, a fragment of one, events or log records. */
export function addTree(page: Page, tree: ParsedBlock, value: Json | undefined = tree.value): void {
  if (Array.isArray(value)) {
    const conditions = value.filter((item) => stringAt(item, 'type') && valueAt(item, 'status') !== undefined);
    if (conditions.length > 0) addObject(page, tree, { status: { conditions } });
    else for (const item of value) addTree(page, tree, item);
  } else if (isJsonObject(value)) {
    if (Array.isArray(value.items)) addTree(page, tree, value.items);
    else if (isJsonObject(value.involvedObject ?? value.regarding)) addEvent(page, tree, value);
    else if (Array.isArray(value.conditions)) addObject(page, tree, { status: value });
    else if (!addLogRecord(page, tree.starts.get(value) ?? tree.end - 1, value)) addObject(page, tree, value);
  }
}

function addEvent(page: Page, tree: ParsedBlock, event: JsonObject): void {
  const about = event.involvedObject ?? event.regarding;
  const [kind, name] = [stringAt(about, 'kind'), stringAt(about, 'name')];
  const message = stringAt(event, 'message') ?? stringAt(event, 'note');
  if (!kind || !name || !message) return;
  const quote = quoteField(page, tree, event, ['message']);
  page.facts.logs.push({
    quote,
    order: page.offset + quote.line - 1,
    about: { kind, name, namespace: stringAt(about, 'namespace') },
    time: timeOf(event.lastTimestamp ?? event.eventTime),
    failed: event.type === 'Warning',
    count: Number(stringAt(event, 'count') ?? stringAt(event, 'series', 'count')) || undefined,
    message,
  });
}

function addObject(page: Page, tree: ParsedBlock, object: JsonObject): void {
  dropSecrets(object, page.facts.secrets);
  const ref = identify(page, object);
  const at = tree.starts.get(object) ?? tree.end - 1;
  if (!ref) {
    if (isLostFluxObject(page, object)) noteUnread(page, at, '(an object whose kind or name cannot be read)');
    return;
  }
  const metadata = object.metadata;
  noteInstallation(page, at, object);
  const fromServer = ['uid', 'resourceVersion', 'generation'].some((key) => valueAt(metadata, key) !== undefined);
  const version = Number(stringAt(metadata, 'resourceVersion'));
  page.facts.observed.push({
    ...ref,
    ...factAt(page, at, `kind: ${ref.kind}`),
    position: version ? { scale: 'resourceVersion', value: version } : undefined,
    form: formOf(page, object, fromServer),
    object,
    whole: isJsonObject(metadata) && fromServer && isUncut(tree, object, metadata),
    askedForManagedFields: page.command?.showsManagedFields === true,
    fromGit: /\b(?:git|repo|repository|desired|cat|kustomize build|flux build)\b/i.test(page.caption.slice(0, 100)),
    quoteAt: (...path) => quoteField(page, tree, object, path),
  });
}

/** Whether a block with no identity is a Flux object from the cluster, and not just a snippet of a manifest. */
function isLostFluxObject({ command, facts, offset }: Page, object: JsonObject): boolean {
  const isAnswered = (facts.observed.at(-1)?.order ?? -1) > offset + (command?.at ?? 0);
  if (asksAboutFlux(command) && command?.verb !== 'logs' && !command?.filtered && !isAnswered) return true;
  return isFluxGroup(stringAt(object, 'apiVersion') ?? '') && 'status' in object;
}

/** A controller's flags, and the name that a CRD serves. */
function noteInstallation(page: Page, at: number, object: JsonObject): void {
  const pod = valueAt(object.spec, 'template', 'spec') ?? object.spec;
  for (const { image, args } of itemsAt(pod, 'containers')) {
    const controller = CONTROLLERS.find((name) => String(image).includes(`/${name}:`));
    const flags = Array.isArray(args)
      ? args.map(String).filter((arg) => !/token|password|key|addr/i.test(arg.split('=')[0] ?? ''))
      : [];
    if (controller && flags.length > 0) page.facts.flags.set(controller, flags);
  }
  const [plural, group] = [stringAt(object, 'spec', 'names', 'plural'), stringAt(object, 'spec', 'group')];
  if (plural && group) page.facts.resources.push({ ...factAt(page, at, `name: ${plural}.${group}`), plural, group });
}

function isUncut(tree: ParsedBlock, object: JsonObject, metadata: JsonObject): boolean {
  const stamped = ['creationTimestamp', 'uid', 'resourceVersion'].every((key) => metadata[key] !== undefined);
  return stamped && !tree.cut.has(object) && !tree.cut.has(metadata);
}

function formOf(page: Page, object: JsonObject, fromServer: boolean): ObservedObject['form'] {
  if (object.kind === undefined) return 'row';
  const asked = page.command?.program === 'kubectl' && ['get', 'describe'].includes(page.command.verb);
  const captioned = page.caption.length < 60 && /\b(?:cluster|live|actual|deployed)\b/i.test(page.caption);
  return fromServer || isJsonObject(object.status) || asked || captioned ? 'live' : 'manifest';
}

/** A fragment takes its identity from the command above it, or from the manifest shown just before it. */
function identify(page: Page, object: JsonObject): Ref | undefined {
  const { command } = page;
  const name = stringAt(object, 'metadata', 'name');
  const namespace = stringAt(object, 'metadata', 'namespace') ?? namespaceAskedFor(command);
  const messages = itemsAt(object, 'status', 'conditions').map((condition) => stringAt(condition, 'message') ?? '');
  const described = name && object.type && !object.apiVersion ? 'Secret' : undefined;
  const kind = stringAt(object, 'kind') ?? kindAskedFor(command) ?? described ?? kindByWording(messages.join(' '));
  if (kind && name) return /^[A-Z]\w{0,62}$/.test(kind) ? { kind, namespace, name } : undefined;
  if (messages.length === 0) return undefined;
  if (kind && command?.name) return { kind, namespace, name: command.name };
  const earlier = page.facts.observed.slice(-5).findLast((seen) => seen.kind === (kind ?? seen.kind));
  if (earlier?.form === 'manifest') return { kind: earlier.kind, namespace: earlier.namespace, name: earlier.name };
  return kind ? { kind, namespace, name: UNNAMED } : undefined;
}

/** Rebuilt from the value, never copied from the line: the same line of JSON may hold a Secret's data. */
function quoteField(page: Page, tree: ParsedBlock, root: JsonObject, path: readonly string[]): Quote {
  let at = tree.starts.get(root) ?? tree.end - 1;
  let value: Json | undefined = root;
  for (const key of path) {
    if (typeof value === 'object' && value !== null) at = tree.starts.get(value) ?? at;
    value = Array.isArray(value) ? value[Number(key)] : valueAt(value, key);
  }
  const key = path.at(-1) ?? 'kind';
  const label = `${key.toLowerCase()}:`;
  const ahead = page.lines.slice(at, Math.min(tree.end, at + FURTHEST_KEY));
  const found = ahead.findIndex((line) =>
    line.slice(0, 200).replace(/[\s"]/g, '').replace(/^-/, '').toLowerCase().startsWith(label),
  );
  const shown = typeof value === 'object' || value === undefined ? '' : ` ${value}`;
  const line = ahead[found]?.trim() ?? '';
  const verbatim = found >= 0 && line.length <= key.length + shown.length + 30 && line.includes(shown.trim());
  return quoteOf(page, at + Math.max(found, 0), verbatim && shown !== '' ? line : `${key}:${shown}`);
}

/** Takes an object's secrets out, in place, once `masker` has collected them. */
function dropSecrets(object: JsonObject, masker: Masker): void {
  const { kind, ...fields } = object;
  // managedFields are half of a dump, and hold only names.
  const { managedFields, ...metadata } = asObject(object.metadata);
  const written = Array.isArray(managedFields) ? { ...fields, metadata } : fields;
  masker.collect({ kind, ...written });
  // Every kind is treated as a Secret, since a diagnosis needs no data, and a paste that was cut can have the wrong kind.
  const hidden = mapSecrets(written, { secret: () => 'hidden' });
  // The metadata stays the same mapping, by which its line and its gaps are known.
  const kept = Array.isArray(managedFields) && { metadata: Object.assign(asObject(object.metadata), hidden.metadata) };
  Object.assign(object, hidden, kept, object.binaryData && { binaryData: {} });
  if (isJsonObject(object.spec))
    for (const key of ['patches', 'postRenderers']) Reflect.deleteProperty(object.spec, key);
}
