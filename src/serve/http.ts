import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { ApiServer } from '../../model/kubernetes/server/api-server.js';
import { MAX_BODY_BYTES, tooLarge } from '../../model/kubernetes/server/request-body.js';
import { isSet, parsePath } from '../../model/kubernetes/server/route.js';
import type { ApiResponse } from '../../model/kubernetes/server/writes.js';
import { StatusError, serverError } from '../../model/kubernetes/status.js';

export type Backend = Pick<ApiServer, 'request' | 'watch'>;

const JSON_TYPE = 'application/json';
const PROTOBUF_TYPE = 'application/vnd.kubernetes.protobuf';
const AGGREGATED_TYPE = `${JSON_TYPE};g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList`;
const HEALTH_PATHS = ['healthz', 'livez', 'readyz'];
/** A watcher that falls this far behind is closed rather than skipped, as on the real server. */
const MAX_WATCH_BACKLOG_BYTES = 64 * 1024 * 1024;
const MAX_WATCH_SECONDS = 3600;
/** Source: kubernetes/apiserver v0.34.3, pkg/storage/cacher/cacher.go (defaultBookmarkFrequency). */
const BOOKMARK_EVERY_MS = 60_000;

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function send(response: ServerResponse, { code, body }: ApiResponse): void {
  const contentType = body.kind === 'APIGroupDiscoveryList' ? AGGREGATED_TYPE : JSON_TYPE;
  response.writeHead(code, { 'content-type': contentType }).end(`${JSON.stringify(body)}\n`);
}

/** An oversized body is read to its end but not kept, so that the client gets to see the answer. */
async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw tooLarge();
  return Buffer.concat(chunks);
}

function stream(model: Backend, request: IncomingMessage, response: ServerResponse, seconds: number): void {
  response.setHeader('content-type', JSON_TYPE);
  const watch = model.watch({ path: request.url ?? '', accept: request.headers.accept }, (event) => {
    if (response.writableEnded) return;
    response.write(`${JSON.stringify(event)}\n`);
    if (event.type === 'ERROR') response.end();
    else if (response.writableLength > MAX_WATCH_BACKLOG_BYTES) response.destroy();
  });
  if (watch.body) {
    send(response, { code: watch.code, body: watch.body });
    return;
  }
  response.flushHeaders();
  const bookmarks = setInterval(watch.bookmark, BOOKMARK_EVERY_MS);
  const end = (): void => {
    watch.bookmark();
    response.end();
  };
  const timer = setTimeout(end, 1000 * Math.min(seconds > 0 ? seconds : Infinity, MAX_WATCH_SECONDS));
  response.once('close', () => {
    clearTimeout(timer);
    clearInterval(bookmarks);
    watch.stop();
  });
}

async function answer(model: Backend, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method = 'GET', url: path = '/', headers } = request;
  const { segments, query } = parsePath(path);
  if (method === 'GET' && isSet(query, 'watch'))
    return stream(model, request, response, Number(query.get('timeoutSeconds')));
  if (HEALTH_PATHS.includes(segments.join('/'))) return void response.end('ok');
  const bytes = await readBody(request);
  const { accept, 'content-type': sentType, 'user-agent': userAgent } = headers;
  // Replies are JSON all the same, which every client that sends protobuf accepts too.
  const isProtobuf = sentType?.startsWith(PROTOBUF_TYPE);
  const contentType = isProtobuf ? JSON_TYPE : sentType;
  const body =
    isProtobuf && bytes.length > 0 ? (await import('./protobuf/decode.js')).decodeProtobuf(bytes) : bytes.toString();
  send(response, model.request({ method, path, body, accept, contentType, userAgent }));
}

/** Serves the model to those who have the token. No request can end the process. */
export function requestListener(model: Backend, token: string): RequestListener {
  const expected = digest(`Bearer ${token}`);
  return async (request, response) => {
    try {
      const known = timingSafeEqual(digest(request.headers.authorization ?? ''), expected);
      if (!known) throw new StatusError(401, 'Unauthorized', 'Unauthorized');
      await answer(model, request, response);
    } catch (error) {
      const refusal =
        error instanceof StatusError ? error : serverError(`the model failed: ${(error as Error).message}`);
      if (response.headersSent) response.destroy();
      else send(response, { code: refusal.code, body: refusal.status });
    }
  };
}
