import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { parseAllDocuments } from 'yaml';
import { type GroupKind, type KubeObject, kindDefinedBy } from '../../../model/kubernetes/object.js';
import { eventually, kubeconfigOf, requireProgram, startRealServer } from '../../live/real-server.js';
import { LOOPBACK, Port, type Tls } from '../remotes/port.js';
import { Api } from './api.js';
import { Controllers } from './controllers.js';
import { Latency } from './latency.js';

/** All that the timelines of one run share. */
export interface Cluster {
  readonly folder: string;
  readonly kubeconfig: string;
  readonly tls: Tls;
  readonly api: Api;
  readonly fluxKinds: readonly GroupKind[];
  readonly controllers: Controllers;
  readonly latency: Latency;
}

const HOUSEKEEPING =
  'garbagecollector,namespace,serviceaccount,clusterrole-aggregation,pvc-protection,ttl-after-finished';
const IP_ADDRESS_NAME = 7;

async function certificate(): Promise<Tls> {
  const pair = await generate([{ name: 'commonName', value: 'remotes' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: IP_ADDRESS_NAME, ip: LOOPBACK }] }],
  });
  return { key: pair.private, cert: pair.cert };
}

async function installCrds(api: Api, folder: string): Promise<GroupKind[]> {
  const crds = readdirSync(folder)
    .flatMap((file) => [...parseAllDocuments(readFileSync(join(folder, file), 'utf8'))])
    .map((document): KubeObject | null => document.toJS())
    .filter((crd): crd is KubeObject => crd?.kind === 'CustomResourceDefinition');
  for (const crd of crds) await api.create(crd);
  const kinds = crds.map(kindDefinedBy);
  for (const kind of kinds) await eventually(kind, async () => (await api.discover(kind)) !== undefined);
  return kinds;
}

/** Everything that is started here ends when the process exits. */
export async function startCluster(programs: string): Promise<Cluster> {
  const manager = requireProgram('kube-controller-manager');
  const api = new Api(await startRealServer({ 'allow-privileged': 'true' }));
  const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-flux-'));
  const [kubeconfig, authority] = [join(folder, 'kubeconfig'), join(folder, 'remotes.crt')];
  const tls = await certificate();
  writeFileSync(kubeconfig, kubeconfigOf(api.server));
  writeFileSync(authority, tls.cert);
  const fluxKinds = await installCrds(api, join(programs, 'crds'));
  const flags = [
    ...['--bind-address=127.0.0.1', '--secure-port=0', '--leader-elect=false', `--controllers=${HOUSEKEEPING}`],
    ...[`--kubeconfig=${kubeconfig}`, '--kube-api-qps=500', '--kube-api-burst=500'],
  ];
  const housekeeping = spawn(manager, flags, { cwd: folder, env: {}, stdio: 'ignore' });
  // Go sends nothing for loopback through a proxy. So an address that was not rewritten ends here, and is refused.
  const deadEnd = await Port.open(tls, async () => ({ status: 403 }));
  const proxy = `http://${deadEnd.address}`;
  const env = { KUBECONFIG: kubeconfig, SSL_CERT_FILE: authority, HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
  const controllers = new Controllers(programs, folder, env);
  process.once('exit', () => {
    housekeeping.kill('SIGKILL');
    controllers.killAll();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const account = 'ServiceAccount/default/default';
  await eventually('kube-controller-manager', async () => (await api.send('GET', account)).code === 200);
  return { folder, kubeconfig, tls, api, fluxKinds, controllers, latency: new Latency(api) };
}
