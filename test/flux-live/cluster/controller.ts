import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Its disk, which holds its home and its storage. */
  readonly folder: string;
}

/** One process of a Flux controller, which can be killed and started again. */
export class Controller {
  readonly readers = new Set<(line: string) => void>();
  /** The last that it said, if it ended without being killed. */
  crash?: string;
  kills = 0;
  private child?: ChildProcess;

  constructor(private readonly launch: Launch) {}

  /** Resolves once it reconciles. */
  start(): Promise<void> {
    if (this.child) return Promise.resolve();
    const { program, args, env, folder } = this.launch;
    for (const name of ['storage', 'tmp']) mkdirSync(join(folder, name), { recursive: true });
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...env, HOME: folder, TMPDIR: join(folder, 'tmp'), RUNTIME_NAMESPACE: 'flux-system', GOGC: '300' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.child = child;
    let last: string[] = [];
    return new Promise((resolve, reject) => {
      createInterface({ input: child.stderr }).on('line', (line) => {
        last = [...last.slice(-2), line];
        if (line.includes('Starting workers')) resolve();
        for (const reader of this.readers) reader(line);
      });
      child.on('error', reject).on('close', () => {
        if (child.killed) return resolve();
        this.crash = `${program} ended: ${last.join('\n')}`;
        reject(new Error(this.crash));
      });
    });
  }

  async kill(keepStorage = false): Promise<void> {
    const { child } = this;
    this.child = undefined;
    this.kills++;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
    if (!keepStorage) rmSync(this.launch.folder, { recursive: true, force: true });
  }
}
