import { once } from 'node:events';
import { createServer as httpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as httpsServer } from 'node:https';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** Not 127.0.0.1, for which registry clients fall back to plain HTTP and so word their errors differently. */
export const LOOPBACK = '127.0.0.2';
const TLS_HANDSHAKE = 22;

export type Tls = { readonly key: string; readonly cert: string };
export type Request = Pick<IncomingMessage, 'method' | 'headers'> & { readonly url: URL; readonly body: Buffer };
export type Reply = {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: Buffer | string;
};
type Handler = (request: Request) => Promise<Reply>;

/** A loopback port that speaks both HTTP and HTTPS, and can be shut and opened again. */
export class Port {
  private readonly sockets = new Set<Socket>();
  private readonly server: Server;
  private number = 0;

  private constructor(tls: Tls, handle: Handler) {
    const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
      const { method, headers } = request;
      const url = new URL(`http://${this.address}${request.url?.replace(/^(?!\/)/, '/')}`);
      const reply = await buffer(request)
        .then((body) => handle({ method, headers, url, body }))
        .catch((error): Reply => ({ status: 500, body: String(error) }));
      const { status = 200, body = '' } = reply;
      response.writeHead(status, { ...reply.headers, 'content-length': Buffer.byteLength(body) }).end(body);
    };
    // A connection that the server closes while it is idle can fail the client's next request.
    const options = { keepAliveTimeout: 0 };
    const [plain, secure] = [httpServer(options, answer), httpsServer({ ...options, ...tls }, answer)];
    this.server = createServer({ noDelay: true }, (socket) => {
      this.sockets.add(socket);
      socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
      socket.once('data', (first) => {
        socket.pause().unshift(first);
        (first[0] === TLS_HANDSHAKE ? secure : plain).emit('connection', socket);
        if (first[0] !== TLS_HANDSHAKE) socket.resume();
      });
    });
  }

  static async open(tls: Tls, handle: Handler): Promise<Port> {
    const port = new Port(tls, handle);
    await port.listen();
    return port;
  }

  get address(): string {
    return `${LOOPBACK}:${this.number}`;
  }

  async listen(): Promise<void> {
    if (this.server.listening) return;
    await once(this.server.listen(this.number, LOOPBACK), 'listening');
    this.number = (this.server.address() as AddressInfo).port;
  }

  shut(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
