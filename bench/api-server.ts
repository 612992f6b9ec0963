// Writes per second of the model and of a real kube-apiserver: the same requests, one at a time.
import { type ApiRequest, type ApiResponse, createApiServer } from '../src/api/kubernetes.js';
import { findProgram, startRealServer } from '../test/live/real-server.js';
import { heading, target } from './measure.js';

const TARGET_RATIO = 20;
const ROUND_MILLISECONDS = 1000;
const ROUNDS = 5;

/** In turn: two managers' applies, a patch and a status write, each of which changes one of 20 Deployments. */
function nthWrite(count: number): ApiRequest {
  const name = `web-${Math.floor(count / 4) % 20}`;
  const path = `/apis/apps/v1/namespaces/default/deployments/${name}`;
  const header = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name } };
  const labels = { app: name };
  const containers = [{ name: 'app', image: `app:${count}`, ports: [{ containerPort: 80 }] }];
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  const [apply, merge] = ['application/apply-patch+yaml', 'application/merge-patch+json'];
  const writes = [
    { path: `${path}?fieldManager=deployer`, contentType: apply, body: { ...header, spec } },
    {
      path: `${path}?fieldManager=scaler&force=true`,
      contentType: apply,
      body: { ...header, spec: { replicas: count } },
    },
    { path: `${path}?fieldManager=user`, contentType: merge, body: { metadata: { labels: { count: `${count}` } } } },
    { path: `${path}/status?fieldManager=controller`, contentType: merge, body: { status: { replicas: count } } },
  ];
  return { method: 'PATCH', path, ...writes[count % writes.length] };
}

/** The best round, so that neither side is charged for warming up. */
async function rateOf(send: (request: ApiRequest) => ApiResponse | Promise<ApiResponse>): Promise<number> {
  let [count, best] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const [first, start] = [count, performance.now()];
    while (performance.now() - start < ROUND_MILLISECONDS) {
      const { code, body } = await send(nthWrite(count++));
      if (code >= 300) throw new Error(`a write was refused: ${body.message}`);
    }
    best = Math.max(best, (1000 * (count - first)) / (performance.now() - start));
  }
  return Math.round(best);
}

export async function benchWrites(): Promise<void> {
  heading('The API server: writes a second');
  const model = await rateOf(createApiServer().request);
  if (!findProgram('kube-apiserver') || !findProgram('etcd')) {
    return target(`${model}, not compared, as kube-apiserver or etcd is not on PATH`, false);
  }
  const server = await startRealServer();
  try {
    const real = await rateOf(server.request);
    const ratio = `${(model / real).toFixed(1)} times, of ${TARGET_RATIO}`;
    target(`${model} against kube-apiserver's ${real}: ${ratio}`, model >= TARGET_RATIO * real);
  } finally {
    await server.stop();
  }
}
