import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts } from '../../live/real-server.js';
import { Controller } from './controller.js';

/** A controller as one timeline has it. Its objects must carry the labels. */
export interface Lease {
  readonly controller: Controller;
  readonly labels: Readonly<Record<string, string>>;
  release(): void;
}

interface Shard {
  readonly started: Promise<Controller>;
  readonly labels: Lease['labels'];
  users: number;
}

/** Timelines with the same flags share a process. One that restarts a controller has its own. */
export class Controllers {
  private readonly shards = new Map<string, Shard>();
  private readonly running = new Set<Controller>();
  private readonly helps = new Map<string, string>();
  private count = 0;

  constructor(
    private readonly programs: string,
    private readonly folder: string,
    private readonly env: Readonly<Record<string, string>>,
  ) {
    for (const name of readdirSync(programs).filter((file) => file.endsWith('-controller'))) {
      const { stdout, stderr } = spawnSync(join(programs, name), ['--help'], { encoding: 'utf8', env: {} });
      this.helps.set(name, stdout + stderr);
    }
  }

  has(name: string): boolean {
    return this.helps.has(name);
  }

  takes(name: string, flag: string): boolean {
    return new RegExp(`^\\s+(-\\w, )?--?${flag}\\s`, 'm').test(this.helps.get(name) ?? '');
  }

  async lease(name: string, args: readonly string[], isRestarted: boolean): Promise<Lease> {
    const id = `s${++this.count}`;
    const key = isRestarted ? id : [name, ...args].join(' ');
    const label = `shard.example.com/${name}`;
    const isPlain = key === name;
    const shard = this.shards.get(key) ?? {
      started: this.start(name, id, args, isPlain ? `!${label}` : `${label}=${id}`),
      labels: isPlain ? {} : { [label]: id },
      users: 0,
    };
    this.shards.set(key, shard);
    shard.users++;
    const controller = await shard.started;
    const release = (): void => {
      if ((--shard.users > 0 || isPlain) && !controller.crash) return;
      if (this.shards.get(key) === shard) this.shards.delete(key);
      this.running.delete(controller);
      void controller.kill();
    };
    return { controller, labels: shard.labels, release };
  }

  killAll(): void {
    for (const controller of this.running) void controller.kill(true);
  }

  private async start(name: string, id: string, given: readonly string[], selector: string): Promise<Controller> {
    const folder = join(this.folder, id);
    const storage = `127.0.0.1:${(await freePorts(1))[0]}`;
    // The default addresses bind every interface. These flags come last, so that a scenario's own cannot undo them.
    const own = {
      ...{ 'metrics-addr': 0, 'health-addr': 0, 'events-addr': '', 'enable-leader-election': false },
      ...{ 'storage-addr': storage, 'storage-adv-addr': storage, 'storage-path': join(folder, 'storage') },
      ...{ concurrent: 100, 'interval-jitter-percentage': 0, 'no-remote-bases': true },
      ...{ 'storage-value-log-file-size': 2 ** 21, 'watch-label-selector': selector, 'log-encoding': 'json' },
      ...{ 'kube-api-qps': 500, 'kube-api-burst': 1000 },
    };
    for (const flag of ['metrics-addr', 'health-addr'])
      if (!this.takes(name, flag)) throw new Error(`${name} has no --${flag}, so it is not started`);
    const flags = Object.entries(own).flatMap(([flag, value]) => (this.takes(name, flag) ? `--${flag}=${value}` : []));
    const controller = new Controller({
      program: join(this.programs, name),
      args: [...given, ...flags],
      env: this.env,
      folder,
    });
    this.running.add(controller);
    await controller.start();
    return controller;
  }
}
