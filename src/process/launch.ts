import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { ProcessSpec } from '../../model/world/programs.js';

/** All that a program gets of the user's environment, which may hold credentials. */
const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'TZ'];
const PLACEHOLDER = /\$\((HOME|KUBECONFIG|PORT\w*)\)/g;

export type Ports = ReadonlyMap<string, number>;

/** Those of runs that go on now. A program that is down does not hold its own. */
const taken = new Set<number>();

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  if (taken.has(port)) return freePort();
  taken.add(port);
  return port;
}

/** A free port for each `$(PORT...)` that the programs name, so that runs can go side by side. */
export async function takePorts(specs: readonly ProcessSpec[]): Promise<Ports> {
  const texts = specs.flatMap(({ command, env = {} }) => [...command, ...Object.values(env)]);
  const ports = new Map<string, number>();
  for (const [, name = ''] of texts.join(' ').matchAll(PLACEHOLDER))
    if (name.startsWith('PORT') && !ports.has(name)) ports.set(name, await freePort());
  return ports;
}

export function returnPorts(ports: Ports): void {
  for (const port of ports.values()) taken.delete(port);
}

/** The command and the whole environment, with each placeholder filled in. */
export function launchOf(
  { command, env = {} }: ProcessSpec,
  own: { readonly HOME: string; readonly KUBECONFIG: string },
  ports: Ports,
): { command: string[]; env: Record<string, string | undefined> } {
  const values: Record<string, string | number> = { ...own, ...Object.fromEntries(ports) };
  const filled = (text: string): string => text.replace(PLACEHOLDER, (_, name) => String(values[name]));
  return {
    command: command.map(filled),
    env: {
      ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      TMPDIR: own.HOME,
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
      ...own,
    },
  };
}
