import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { ProcessSpec } from '../../model/world/programs.js';
import { InputError } from '../scenario/input-error.js';
import { type Serving, serveBackend } from '../serve/serve.js';
import type { Gateway } from './gateway.js';
import { type Guardian, removeFolder } from './guardian.js';
import { launchOf, type Ports } from './launch.js';
import { type Load, ProcessTree } from './process-tree.js';

export interface Host {
  readonly guardian: Guardian;
  readonly folder: string;
  readonly ports: Ports;
  /** The scenario's, for errors. */
  readonly file: string | undefined;
  connect(name: string): Gateway;
  log(name: string, line: string): void;
}

const LAST_LINES = 8;
/** A longer line is dropped from there on. Reports cut lines much shorter, once secrets are masked. */
const LONGEST_LINE = 16_384;
const MOST_LINES_AT_ONCE = 1000;
/** A child may keep the pipes open after the program has ended. */
const LAST_WORDS_MS = 500;
const WHY_NOT: Readonly<Record<string, string>> = { ENOENT: 'was not found', EACCES: 'is not executable' };

/** Node throws some failures, and emits others. */
async function spawned(file: string, args: string[], options: Pick<SpawnOptions, 'cwd' | 'env'>) {
  try {
    const child = spawn(file, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    if (child.pid === undefined) await once(child, 'spawn');
    return child;
  } catch (error) {
    return { code: String((error as NodeJS.ErrnoException).code) };
  }
}

/** One real program in one run, through all its restarts. */
export class Program {
  readonly lastLines: string[] = [];
  /** How it ended, if it did so of its own accord. */
  exit: string | undefined;
  /** Settles once `lastLines` has all that it wrote before it ended. */
  hasSpoken: Promise<unknown> | undefined;
  private life: { readonly tree: ProcessTree; readonly gateway: Gateway } | undefined;
  private serving: Serving | undefined;

  constructor(
    readonly spec: ProcessSpec,
    private readonly host: Host,
  ) {}

  /** Absent while it is down. */
  get gateway(): Gateway | undefined {
    return this.life?.gateway;
  }

  look(): Load {
    return this.life?.tree.look() ?? { isBusy: false, used: 0 };
  }

  /** Each start has a server and a token of its own, so that no request of an earlier one can arrive. */
  async start(keepsFiles = false): Promise<void> {
    const { spec, host } = this;
    const { name, cwd = '.' } = spec;
    await this.close();
    const HOME = join(host.folder, name);
    const KUBECONFIG = join(HOME, '.kube', 'config');
    if (!keepsFiles) removeFolder(HOME);
    mkdirSync(join(HOME, '.kube'), { recursive: true });
    const gateway = host.connect(name);
    this.serving = await serveBackend(gateway, KUBECONFIG);
    const { token } = this.serving;
    const { command, env } = launchOf(spec, { HOME, KUBECONFIG }, host.ports);
    const [file = '', ...args] = command;
    const cannotStart = (why: string): InputError => new InputError(`${name} does not start: ${why}`, host);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw cannotStart(`${cwd} is not a folder`);
    const child = await spawned(file, args, { cwd, env });
    if ('code' in child) {
      const { code } = child;
      const hint = /\s/.test(file) ? '. No shell reads the command, so give each argument as an item of its own' : '';
      throw cannotStart(`"${file}" ${WHY_NOT[code] ?? `cannot be run (${code})`}${hint}`);
    }
    const life = { tree: new ProcessTree(child.pid as number, host.guardian), gateway };
    this.life = life;
    for (const stream of [child.stdout, child.stderr]) this.listen(stream, token);
    child.once('exit', (status, signal) => {
      if (this.life !== life) return;
      this.kill();
      this.exit = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      this.hasSpoken = once(child, 'close', { signal: AbortSignal.timeout(LAST_WORDS_MS) }).catch(() => {});
    });
  }

  /** Takes effect at once, so it can come between a write and its answer. */
  kill(): void {
    this.life?.tree.kill();
    this.life?.gateway.close();
    this.life = undefined;
  }

  async close(): Promise<void> {
    this.kill();
    const { serving } = this;
    this.serving = undefined;
    await serving?.close();
  }

  private listen(stream: Readable, token: string): void {
    let rest = '';
    const take = (written: string): void => {
      const line = stripVTControlCharacters(written).replaceAll(token, '(hidden)').trim();
      if (!line) return;
      if (this.lastLines.push(line) > LAST_LINES) this.lastLines.shift();
      this.host.log(this.spec.name, line);
    };
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = (rest + text).split('\n');
      rest = lines.pop()?.slice(0, LONGEST_LINE) ?? '';
      for (const line of lines.slice(-MOST_LINES_AT_ONCE)) take(line.slice(0, LONGEST_LINE));
      // One piece in each turn of the event loop, or a flood would keep stuckcheck from its other work.
      stream.pause();
      setImmediate(() => stream.resume());
    });
    stream.on('end', () => take(rest));
  }
}
