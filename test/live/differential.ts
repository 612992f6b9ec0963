import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { createApiServer } from '../../src/api/kubernetes.js';
import { eventually } from './real-server.js';
import { pathOf, requestFor } from './steps.js';

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

export async function install(real, targets) {
  for (const { crd } of targets) {
    const { code, body } = await real.request({ method: 'POST', path: CRDS, body: crd });
    if (code !== 201 && code !== 409) throw new Error(`the real server refused a generated CRD: ${body.message}`);
  }
  for (const target of targets) {
    const path = pathOf(target, target.apiVersions[0]);
    await eventually(path, async () => (await real.request({ method: 'GET', path })).code === 200);
  }
  // For its first five seconds, the real server delays each create of a new kind by two.
  await sleep(5000);
}

/** A cause's message without a struct or a list as Go shows it, a difference between two specs, or a drawn value. */
const wordingOf = ({ message }) =>
  message
    .split('\n')[0]
    .replace(/value: (null|\{.*\}|\[.*\](?=: ))/, 'value')
    .replace(/[\da-f]{8}-[\da-f-]{27}|\b3\d{4}$/g, 'drawn');

/** What each server draws for itself: the uid in a Job's labels, and a Service's addresses and node ports. */
function withoutDrawn(object) {
  const drawn = (key, value) => {
    if (value === object.metadata.uid || /^10\.\d+\.\d+\.\d+$/.test(typeof value === 'string' && value)) return 'drawn';
    return /nodePort$/i.test(key) && typeof value === 'number' ? 'drawn' : value;
  };

  return ['Job', 'Service'].includes(object.kind) ? JSON.parse(JSON.stringify(object, drawn)) : object;
}

/**
 * Refusals are compared by code, reason and causes. Their wording is compared too, except for 400, 422 and 500,
 * where it has Go's rendering of a value or depends on the order of a Go map.
 */
function comparableFailure({ reason, message, details }, comparesWording) {
  const worded = (cause) => (comparesWording && cause.field !== 'patch' ? wordingOf(cause) : cause.reason);
  const causes = (details?.causes ?? []).map((cause) => `${cause.field}: ${worded(cause)}`);
  if (reason === 'Invalid') return { reason, causes: [...new Set(causes)].sort() };
  if (reason && reason !== 'BadRequest') return { reason, message, details: { ...details, causes: causes.sort() } };
  return { reason };
}

/** Only uids and resourceVersions are left out: times and the order of managedFields must agree. */
function comparable({ code, body: reply }, target) {
  if (code >= 400) return { code, ...comparableFailure(reply, target.comparesWording) };
  const body = withoutDrawn(reply);
  if (body.kind === 'Status') return { code, body: { ...body, details: { ...body.details, uid: undefined } } };
  return { code, body: { ...body, metadata: { ...body.metadata, uid: undefined, resourceVersion: undefined } } };
}

async function observe(server, target, name, step, previous) {
  const get = () => server.request({ method: 'GET', path: pathOf(target, step.apiVersion, name) });
  const before = previous?.apiVersion === step.apiVersion ? previous.after : await get();
  const request = requestFor(target, name, step, before.code === 200 ? before.body : undefined);
  // Both servers must stamp the same second.
  if (server.isReal && Date.now() % 1000 > 950) await sleep(1001 - (Date.now() % 1000));
  const sent = Math.floor(Date.now() / 1000);
  const reply = await server.request(request);
  const second = Math.floor(Date.now() / 1000) === sent ? sent : undefined;
  const after = await get();
  const changed = before.body.metadata.resourceVersion !== after.body.metadata.resourceVersion;
  return {
    apiVersion: step.apiVersion,
    after,
    request,
    second,
    message: reply.body.message,
    outcome: { reply: comparable(reply, target), changed, after: comparable(after, target) },
  };
}

/** Sends the steps to both servers. Gives the real server's codes, and the first difference if there is one. */
export async function compareSteps(real, target, steps, retries = 2) {
  const name = `case-${randomUUID().slice(0, 8)}`;
  let second = 0;
  const model = createApiServer({ crds: target.crd ? [target.crd] : [], clock: () => new Date(1000 * second) });
  const [codes, requests] = [[], []];
  let [actual, expected] = [undefined, undefined];
  for (const step of steps) {
    expected = await observe({ ...real, isReal: true }, target, name, step, expected);
    if (expected.second === undefined) return compareSteps(real, target, steps, retries);
    second = expected.second;
    actual = await observe(model, target, name, step, actual);
    // While its watch cache lags, the real server compares a write with etcd alone, and may find no change.
    if (actual.outcome.changed && !expected.outcome.changed && retries > 0)
      return compareSteps(real, target, steps, retries - 1);
    codes.push(expected.outcome.reply.code);
    requests.push(actual.request);
    if (target.departs?.(expected)) return { codes };
    if (!isDeepStrictEqual(actual.outcome, expected.outcome))
      return { codes, difference: { requests, actual, expected } };
  }
  return { codes };
}
