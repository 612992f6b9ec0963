import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Guardian } from './guardian.js';

export interface Load {
  /** A thread runs, or waits for a core or a disk. */
  readonly isBusy: boolean;
  /** The processor time used since the last look, in milliseconds. */
  readonly used: number;
}

/** Only Linux shows this. */
export const canSeeLoad = (): boolean => existsSync(`/proc/${process.pid}/task/${process.pid}/children`);

const MS_PER_TICK = 10;

/** The process may end at any moment. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Source: proc_pid_stat(5). The times include those of the children that have ended. */
function statAt(folder: string): { state: string; group: number; used: number; born: string } | undefined {
  const text = orNothing(() => readFileSync(`${folder}/stat`, 'latin1'));
  if (!text) return undefined;
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return { state: fields[0] ?? '', group: Number(fields[2]), used: ticks * MS_PER_TICK, born: fields[19] ?? '' };
}

/** A program with all that it has started, also in process groups of their own. */
export class ProcessTree {
  /** With the time of each one's start, which tells it from a later process with its number. */
  private members = new Map<number, string | undefined>();
  private readonly groups = new Set<number>();
  private used = 0;

  /** `root` leads a process group. */
  constructor(
    private readonly root: number,
    private readonly guardian: Guardian,
  ) {
    this.members.set(root, undefined);
    this.groups.add(root);
    guardian.guard(root);
  }

  look(): Load {
    const [found, groups] = [new Map<number, string>(), new Set([this.root])];
    let [isBusy, used] = [false, 0];
    for (const [pid, born] of this.members) {
      const stat = statAt(`/proc/${pid}`);
      if (!stat || (born ?? stat.born) !== stat.born) continue;
      found.set(pid, stat.born);
      groups.add(stat.group);
      used += stat.used;
      for (const thread of orNothing(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
        const folder = `/proc/${pid}/task/${thread}`;
        isBusy ||= ['R', 'D'].includes(statAt(folder)?.state ?? '');
        const children = orNothing(() => readFileSync(`${folder}/children`, 'latin1').match(/\d+/g)) ?? [];
        for (const child of children.map(Number)) if (!this.members.has(child)) this.members.set(child, undefined);
      }
    }
    this.members = found;
    this.keep(groups);
    const load = { isBusy, used: Math.max(0, used - this.used) };
    this.used = used;
    return load;
  }

  kill(): void {
    // It is stopped first, so that it does nothing more while its children are looked for.
    orNothing(() => process.kill(-this.root, 'SIGSTOP'));
    this.look();
    for (const group of this.groups) orNothing(() => process.kill(-group, 'SIGKILL'));
    this.keep(new Set());
  }

  private keep(groups: ReadonlySet<number>): void {
    for (const group of this.groups) if (!groups.has(group) && this.groups.delete(group)) this.guardian.forget(group);
    // A process that is being removed shows the group 0, which as a target would mean stuckcheck's own.
    for (const group of groups)
      if (group > 1 && !this.groups.has(group) && this.groups.add(group)) this.guardian.guard(group);
  }
}
