// Real programs in a scenario, and the faults that strike them. src/process runs them.
import type { GroupKind } from '../kubernetes/object.js';

export interface ProcessSpec {
  readonly name: string;
  /** The program and its arguments. No shell reads them. */
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

/** Holds when a run with faults ends as the run without them does. Only real programs have it. */
export const SAME_END_STATE = 'same-end-state';

export const INJECTIONS = ['kill', 'fail', 'timeout', 'stall', 'skip', 'staleList'] as const;
export type Injection = (typeof INJECTIONS)[number];

/** A fault, placed by a request and not by a time, so that it strikes at the same point on any machine. */
export interface InjectedFault {
  readonly fault: Injection;
  readonly process: string;
  /** The step of the timeline that was taken last, counted from 1. 0 is the program's start. */
  readonly step: number;
  /** Such as `create ConfigMap/default/web-*`. Without it, the fault strikes at the step itself. */
  readonly request?: string;
  /** Which of the requests that match. Writes that change nothing are not counted. Default: the first. */
  readonly nth?: number;
  /** For `stall` and `skip`: the kind whose watch is held. */
  readonly watch?: GroupKind;
  /** How many more steps are taken before the watch goes on, or the program restarts. Default: none. */
  readonly lasts?: number;
}

/** Each would lead the program to another cluster. */
const RESERVED = /^(KUBECONFIG|HOME|KUBERNETES_(MASTER|SERVICE_HOST|SERVICE_PORT))$/;

/** What is wrong with a process, and in which field. */
export function processProblem({ name, command, env = {} }: ProcessSpec): [field: string, cause: string] | undefined {
  const isText = (value: unknown): boolean => typeof value === 'string' && !value.includes('\0');
  if (!isText(name) || !/^\w[\w.-]*$/.test(name)) return ['name', 'must be one word, such as my-operator'];
  if (!Array.isArray(command) || !command[0] || !command.every(isText))
    return ['command', 'must be a list of the program and its arguments, such as [node, operator.js]'];
  const reserved = Object.keys(env).find((variable) => RESERVED.test(variable));
  if (reserved) return ['env', `cannot set ${reserved}, which could lead the program to a real cluster`];
  const broken = Object.entries(env).find(([variable, value]) => !/^[^=\0]+$/.test(variable) || !isText(value));
  return broken && ['env', `has no valid variable in "${broken[0]}"`];
}
