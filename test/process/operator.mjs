// A small operator that starts quickly. It copies each ConfigMap labelled `source` to NAME-copy.
// Its arguments name its habits, good and bad.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const has = (habit) => process.argv.includes(habit);
const setting = (name) => new RegExp(`${name}: (\\S+)`).exec(readFileSync(process.env.KUBECONFIG, 'utf8'))[1];
const [server, token, ca] = ['server', 'token', 'certificate-authority-data'].map(setting);
const MAPS = '/api/v1/namespaces/default/configmaps';

const open = (method, path, body) =>
  new Promise((resolve) => {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    request(server + path, { method, headers, ca: Buffer.from(ca, 'base64') }, resolve).end(JSON.stringify(body));
  });

async function call(method, path, body) {
  const response = await open(method, path, body);
  const answer = JSON.parse(await text(response));
  if (response.statusCode >= 500) throw new Error(answer.message);
  return response.statusCode < 300 ? answer : undefined;
}

const create = (metadata, data, path = MAPS) => call('POST', path, { metadata, data });

async function lead() {
  const path = '/apis/coordination.k8s.io/v1/namespaces/default/leases';
  const spec = () => ({
    holderIdentity: `pid-${process.pid}`,
    renewTime: new Date().toISOString().replace('Z', '000Z'),
  });
  await call('POST', path, { metadata: { name: 'lock' }, spec: spec() });
  while (![undefined, '', spec().holderIdentity].includes((await call('GET', `${path}/lock`)).spec.holderIdentity))
    await sleep(30);
  const renew = async () => {
    await call('PATCH', `${path}/lock`, { spec: spec() });
    const event = { metadata: { generateName: 'beat-' }, involvedObject: { namespace: 'default' } };
    await call('POST', '/api/v1/namespaces/default/events', event);
  };
  await renew();
  setInterval(renew, 60);
}

async function reconcile({ metadata: { name, uid }, data }) {
  for (const end = process.cpuUsage().user + 900_000; has('computes') && process.cpuUsage().user < end; );
  if (has('dawdles')) await sleep(1000);
  if (has('slow-to-err')) await sleep(600);
  if (has('leaks')) console.log(`using ${process.env.API_TOKEN} and ${token}`);
  if (has('counts')) return call('PATCH', `${MAPS}/${name}`, { data: { count: `${Number(data.count ?? 0) + 1}` } });
  if (has('remembers-pause') && data.text === 'paused') await create({ name: 'was-paused' });
  if (has('cleans-up') && data.text === 'old') await call('DELETE', `${MAPS}/made-later`);
  const copy = await call('GET', `${MAPS}/${name}-copy`);
  if (!copy) await create({ name: `${name}-copy` }, data);
  else if (copy.data.text !== data.text) await call('PATCH', `${MAPS}/${name}-copy`, { data });
  if (has('slow-to-err') && copy) await create({ generateName: 'again-' });
  if (has('two-writes') && !copy) await create({ name: `${name}-extra` });
  if (has('misnames') && !(await create({ name: 'Not_Valid' }))) throw new Error('refused');
  if (has('random') && !(await call('GET', `${MAPS}?labelSelector=random`)).items.length) {
    const noise = {
      password: randomBytes(8).toString('hex'),
      at: new Date().toISOString(),
      owner: uid,
      port: `host:${process.env.PORT}`,
    };
    await create({ name: `random-${randomBytes(4).toString('hex')}`, labels: { random: 'yes' } }, noise);
  }
}

async function handle(object) {
  try {
    await reconcile(object);
  } catch (error) {
    console.error(`failed: ${error.message}`);
    if (has('gives-up')) return;
    if (has('panics')) process.exit(2);
    await sleep(20);
    await handle(object);
  }
}

if (has('spawns')) {
  const children = [false, true].map((detached) => spawn('sleep', ['600'], { detached, stdio: 'ignore' }).pid);
  writeFileSync(process.env.REPORT, JSON.stringify({ pids: [process.pid, ...children], env: process.env }));
}
if (has('leads')) await lead();
for (;;) {
  const list = await call('GET', `${MAPS}?labelSelector=source${has('any-version') ? '&resourceVersion=0' : ''}`);
  for (const item of list.items) await handle(item);
  const watch = await open(
    'GET',
    `${MAPS}?labelSelector=source&watch=1&resourceVersion=${list.metadata.resourceVersion}`,
  );
  for await (const line of createInterface(watch)) {
    const { type, object } = JSON.parse(line);
    if (type === 'ADDED' || type === 'MODIFIED') await handle(object);
  }
}
