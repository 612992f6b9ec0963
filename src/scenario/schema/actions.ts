import * as z from 'zod';
import type { Action } from '../../../model/world/action.js';
import { expectation } from './expectation.js';
import { toApply, toStore } from './manifests.js';
import { controller, fluxRelease, jsonPath, kind, object, remote, secret } from './names.js';
import { withIgnoreFiles } from './remote-content.js';
import { boolean, duration, errorCode, oneOf, positiveDuration, sentJson, sentMapping, text } from './scalars.js';
import { compact, convert, list, mapping, optional, same } from './shapes.js';

/** A value that is written bare and read as `{ key: value }`, such as `restart: source-controller`. */
function bare<Key extends string, T, Written>(key: Key, value: z.ZodType<T, Written>) {
  // A value with more keys has no bare form. Returning undefined makes the union try its mapping form.
  const write = (fields: Record<Key, T>) => (Object.keys(compact(fields)).length === 1 ? fields[key] : undefined) as T;
  return convert(value, (read) => ({ [key]: read }) as Record<Key, T>, write);
}

const manager = optional(text, 'The field manager. Default: kubectl.');
const keepStorage = optional(boolean, "Whether the controllers' disks survive.");
const subresource = optional(text, 'A subresource, such as status.');

const token = mapping({
  ttl: positiveDuration.describe('How long a token lasts.'),
  expiredStatus: errorCode.default(401).describe('The answer to an expired token.'),
});
export const auth = oneOf('kind of auth', ['none', 'password', 'ssh', 'ecr', 'gcr', 'acr']).or(token);

const apply = mapping({
  manifests: toApply,
  manager,
  clientSide: optional(boolean, 'Applies as kubectl does without --server-side.'),
  force: optional(boolean, "Takes over other managers' fields."),
});
const replace = mapping({ manifests: toApply, manager });

const POINTER = 'must be a JSON pointer, such as /spec/suspend';
const pointer = z.string(POINTER).regex(/^(\/|$)/, POINTER);
const op = oneOf<string>('operation', ['add', 'remove', 'replace', 'move', 'copy', 'test']);
const operation = z
  .strictObject({ op, path: pointer, from: pointer.optional(), value: sentJson.optional() })
  .refine(({ op, from }) => from !== undefined || !['move', 'copy'].includes(op), { path: ['from'], error: POINTER })
  .refine((it) => 'value' in it || ['move', 'copy', 'remove'].includes(it.op), 'needs a "value"');
const operations = list(convert(operation, (it) => ('value' in it ? { ...it, value: it.value ?? null } : it), same));

const patch = mapping({
  object,
  manager,
  merge: optional(sentMapping, 'A JSON merge patch.'),
  json: optional(operations, 'A JSON patch.'),
  subresource,
  apiVersion: optional(text, 'The version of the API that the patch is sent to.'),
}).refine(({ merge, json }) => !merge !== !json, 'needs either "merge" or "json"');

const files = withIgnoreFiles(z.record(z.string(), toStore.nullable().default(null))).describe(
  'Manifests by path. null removes a file.',
);

const publish = mapping({
  remote,
  chart: optional(text, "The chart's name."),
  version: optional(text, "The chart's new version."),
  manifests: optional(toStore, 'What that version installs.'),
  tag: optional(text, 'A new tag.'),
  branch: optional(text, 'A new branch of a Git remote that lists its refs.'),
}).refine(
  ({ chart, version, manifests, tag, branch }) =>
    tag || branch ? !(chart || version || manifests || (tag && branch)) : chart && version,
  'needs either "chart" and "version", or "tag", or "branch"',
);

const setRemote = mapping({
  remote,
  auth: optional(auth, 'The credentials that it asks for from now on.'),
  down: optional(boolean, 'Whether it is unreachable.'),
  delay: optional(duration, 'How long each call takes.'),
  revoke: optional(boolean, 'Revokes the credentials issued so far.'),
}).refine((fields) => Object.keys(fields).length > 1, 'needs one of auth, down, delay, revoke');

const restart = mapping({ controller, down: optional(duration, 'How long it stays down.'), keepStorage });
const stop = mapping({
  controller,
  keepStorage,
  because: optional(text, 'A sentence on why it is down, for reports.'),
});
const upgrade = mapping({ flux: fluxRelease, keepStorage });
const stall = mapping({ kind, controller: optional(controller, 'Freezes only its informer, until it restarts.') });

const reject = mapping({
  verb: optional(oneOf<string>('verb', ['get', 'create', 'update', 'patch', 'delete']), 'An apply is a patch.'),
  object,
  subresource,
  field: optional(jsonPath, 'Refuses only the writes that would change this field.'),
  code: errorCode.default(500).describe('The HTTP status of the refusal.'),
});

/** Each reads as the model's action of that type. The compiler checks that none is missing. */
export const ACTIONS = {
  apply: optional(bare('manifests', toApply).or(apply), 'Applies manifests, or files of them. Server-side by default.'),
  replace: optional(bare('manifests', toApply).or(replace), 'Replaces objects, with a PUT.'),
  patch: optional(patch, 'Patches an object.'),
  delete: optional(bare('object', object), 'Deletes an object.'),
  reconcile: optional(bare('object', object), 'Runs `flux reconcile` on an object.'),
  suspend: optional(bare('object', object), 'Runs `flux suspend` on an object.'),
  resume: optional(bare('object', object), 'Runs `flux resume` on an object.'),
  commit: optional(mapping({ remote, files }), 'Commits to a Git remote.'),
  publish: optional(publish, "Publishes a chart's version, a tag or a branch."),
  issueToken: optional(mapping({ remote, secret }), 'Mints a credential and writes it to a Secret (namespace/name).'),
  setRemote: optional(setRemote, 'Changes a remote.'),
  restart: optional(bare('controller', controller).or(restart), 'Kills a controller, which loses its disk by default.'),
  stop: optional(bare('controller', controller).or(stop), 'Keeps a controller down, until `until` or a restart.'),
  upgrade: optional(bare('flux', fluxRelease).or(upgrade), 'Moves to another release of Flux.'),
  stall: optional(stall, "Freezes the API server's watch cache for a kind."),
  reject: optional(bare('rule', reject), 'Makes the server refuse matching requests.'),
  kubectlGet: optional(mapping({ name: text, means: text }), 'Runs `kubectl get NAME`. `means` is a plural.group.'),
  waitFor: optional(bare('expectation', expectation), 'Holds back the following steps until this is met.'),
  expect: optional(bare('expectation', expectation), 'Must be met once the controllers have settled.'),
} satisfies { [Type in Action['type']]: z.ZodType<Omit<Action & { type: Type }, 'type'> | undefined> };

export const ACTION_TYPES = Object.keys(ACTIONS) as readonly Action['type'][];
