import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { create } from 'tar';
import { onTestFinished } from 'vitest';
import { repository } from './repository.js';

/** A server on loopback that lasts as long as the test, and notes what it is asked. */
export async function serve(answer: RequestListener) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** The chart that `files` have in `charts/web`, as an archive. */
export const packaged = (files): Buffer =>
  create({ gzip: true, sync: true, cwd: `${repository(files).root}/charts` }, ['web']).read();

/** A Helm repository at /charts and a registry, each with these versions of the chart `web`. */
export function serveCharts(versions: Record<string, Buffer>) {
  const answers = new Map<string, readonly [body: Buffer | string, type?: string]>();
  const stored = (where, mediaType, body) => {
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    answers.set(`/v2/charts/web/${where}/${digest}`, [body, mediaType]);
    return { mediaType, digest, size: Buffer.byteLength(body) };
  };
  const entries = Object.entries(versions).map(([version, archive]) => {
    const metadata = { apiVersion: 'v2', name: 'web', version };
    const config = stored('blobs', 'application/vnd.cncf.helm.config.v1+json', JSON.stringify(metadata));
    const layers = [stored('blobs', 'application/vnd.cncf.helm.chart.content.v1.tar+gzip', archive)];
    const mediaType = 'application/vnd.oci.image.manifest.v1+json';
    const manifest = JSON.stringify({ schemaVersion: 2, mediaType, config, layers });
    stored('manifests', mediaType, manifest);
    answers.set(`/v2/charts/web/manifests/${version}`, [manifest, mediaType]);
    answers.set(`/charts/web-${version}.tgz`, [archive]);
    return { ...metadata, urls: [`web-${version}.tgz`] };
  });
  answers.set('/charts/index.yaml', [JSON.stringify({ apiVersion: 'v1', entries: { web: entries } })]);
  answers.set('/v2/charts/web/tags/list', [JSON.stringify({ tags: Object.keys(versions) })]);
  return serve(({ url }, response) => {
    const [body = '', type = 'application/octet-stream'] = answers.get(url) ?? [];
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    const headers = {
      'content-type': type,
      'content-length': Buffer.byteLength(body),
      'docker-content-digest': digest,
    };
    response.writeHead(answers.has(url) ? 200 : 404, headers).end(body);
  });
}

/** A Git host with one repository at /team/shared, whose branch main has the tag v1.0.0. */
export async function serveGit(files) {
  const { root } = repository({}, files);
  execFileSync('git', ['-c', 'tag.gpgSign=false', 'tag', 'v1.0.0'], { cwd: root });
  const server = await serve((request, response) => {
    const advertises = request.method === 'GET';
    if (!request.url.startsWith('/team/shared/')) return void response.writeHead(404).end();
    response.setHeader('content-type', `application/x-git-upload-pack-${advertises ? 'advertisement' : 'result'}`);
    if (advertises) response.write('001e# service=git-upload-pack\n0000');
    const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(advertises ? ['--advertise-refs'] : []), root]);
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  return { ...server, url: `http://${server.host}/team/shared` };
}
