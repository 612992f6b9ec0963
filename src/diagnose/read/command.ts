import { ALL_FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { kindNamed } from './kinds.js';

export interface Command {
  readonly program: 'kubectl' | 'flux' | 'helm';
  readonly verb: string;
  /** The kinds asked for: as typed, and resolved where they are known. */
  readonly resources: readonly { readonly typed: string; readonly kind: string | undefined }[];
  readonly name?: string;
  /** `*` for all namespaces. */
  readonly namespace?: string;
  readonly context?: string;
  /** A selector, a pipe or a watch: what is missing from the output may still exist. */
  readonly filtered: boolean;
  readonly showsManagedFields: boolean;
  /** It was typed at a prompt, not mentioned in a sentence. */
  readonly typed: boolean;
  readonly at: number;
  /** The command alone, without the prompt. */
  readonly text: string;
}

const PROGRAM = /(?:^|[\s$#>❯%(`])(kubectl(?:\.exe)?|k|oc|flux(?:\.exe)?|helm) +(?=[a-z-])/;
const VERBS = new Set(
  'get describe logs delete rollout patch edit apply create annotate replace scale api-resources version check reconcile suspend resume events export history list ls status rollback'.split(
    ' ',
  ),
);
const TAKES_VALUE = /^(?:-[nolfpc]|--(?:namespace|output|context|selector|field-selector|kubeconfig|token))$/;

/** The kubectl, flux or helm command in a line, after a prompt of any shape or inside a sentence. */
export function findCommand(line: string, at: number): Command | undefined {
  const match = PROGRAM.exec(line.slice(0, 400));
  if (!match) return undefined;
  const start = match.index + match[0].length;
  const [own = '', ...piped] = (line.slice(start, start + 600).split(/[`)]/)[0] ?? '').split('|');
  const { words, flags } = splitArguments(own);
  const [verb = '', ...operands] = words;
  if (!VERBS.has(verb)) return undefined;
  const program = match[1]?.startsWith('flux') ? 'flux' : match[1] === 'helm' ? 'helm' : 'kubectl';
  const before = line.slice(0, match.index + 1).trim();
  const everywhere = flags.has('-A') || flags.has('--all-namespaces');
  return {
    program,
    verb,
    ...(program === 'helm' ? { resources: [], name: operands[0] } : targetOf(program, operands)),
    namespace: everywhere ? '*' : (flags.get('-n') ?? flags.get('--namespace')),
    context: flags.get('--context') ?? flags.get('--kubeconfig'),
    filtered: piped.length > 0 || ['-l', '--selector', '--field-selector', '-w', '--watch'].some((f) => flags.has(f)),
    showsManagedFields: flags.has('--show-managed-fields'),
    typed: match.index === 0 || /^[➜❯]|[$#>❯%✗]$/.test(before),
    at,
    text: `${match[1]} ${own.trim().replace(/(--token[ =])\S+/, '$1***')}`,
  };
}

function splitArguments(text: string): { words: string[]; flags: Map<string, string> } {
  const words: string[] = [];
  const flags = new Map<string, string>();
  const tokens = text.trim().split(/\s+/);
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] ?? '';
    const [flag = '', value = ''] = token.split('=');
    if (!token.startsWith('-')) words.push(token);
    else flags.set(flag, TAKES_VALUE.test(token) ? (tokens[++index] ?? '') : value);
  }
  return { words, flags };
}

function targetOf(program: string, [first = '', second, third]: string[]): Pick<Command, 'resources' | 'name'> {
  const phrase = `${first.replace(/s$/, '')} ${second}`;
  if (program === 'flux' && /^(?:source|image) /.test(phrase)) {
    const kind = ALL_FLUX_KINDS.find(({ cliNoun }) => cliNoun === phrase)?.kind;
    return { resources: [{ typed: phrase, kind }], name: third };
  }
  const [list = '', name = second] = first.split('/');
  return { resources: list.split(',').map((typed) => ({ typed, kind: kindNamed(typed) })), name };
}

/** The one kind that a command asked for. */
export function kindAskedFor(command: Command | undefined): string | undefined {
  const isShowing = command?.typed || /^(?:get|describe|reconcile)$/.test(command?.verb ?? '');
  return isShowing && command?.resources.length === 1 ? command.resources[0]?.kind : undefined;
}

/** The one namespace that a command's output comes from. The flux CLI has a default of its own. */
export function namespaceAskedFor(command: Command | undefined): string | undefined {
  if (command?.namespace === '*') return undefined;
  return command?.namespace ?? (command?.program === 'flux' ? 'flux-system' : undefined);
}

/** Whether a command was typed to show Flux's objects or their logs. */
export function asksAboutFlux(command: Command | undefined): boolean {
  if (!command?.typed || !/^(?:get|describe|logs|events)$/.test(command.verb)) return false;
  return command.program === 'flux' || command.resources.some(({ kind }) => kind && isFluxKind(kind));
}
