import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { storedObjectMachine } from '../../model/kubernetes/cluster/stored-object.js';
import { watchCacheMachine } from '../../model/kubernetes/cluster/watch-cache.js';
import { accountTokenMachine } from '../../model/kubernetes/tokens/account-token.js';
import { rolloutMachine } from '../../model/kubernetes/workloads/rollout.js';
import { authCacheMachine } from '../../model/remotes/auth-cache.js';
import { remoteMachine } from '../../model/remotes/remote.js';
import { tokenMachine } from '../../model/remotes/tokens.js';
import { informerMachine } from '../../model/runtime/informer.js';
import { processMachine } from '../../model/runtime/process.js';
import { workQueue } from '../../model/runtime/work-queue.js';
import { MODELS } from '../../model/world/models.js';
import { stepMachine } from '../../model/world/step-machine.js';

const SUPPORTING: Readonly<Record<string, AnyStateMachine>> = {
  'Stored object': storedObjectMachine,
  'Watch cache': watchCacheMachine,
  Informer: informerMachine,
  'Work queue': workQueue,
  Process: processMachine,
  'Service account token': accountTokenMachine,
  Rollout: rolloutMachine,
  Remote: remoteMachine,
  'Registry token': tokenMachine,
  'Auth cache': authCacheMachine,
  'Timeline step': stepMachine,
};

const OWN_STAGES = ['working', 'finalizing'];

function labelOf(source: AnyStateNode, eventType: string, guard: unknown): string {
  const called = source.invoke.map(({ src }) => String(src)).join();
  const event = eventType
    .replace(/^xstate\.done\.actor\..*/, called)
    .replace(/^xstate\.error\.actor\..*/, `${called} fails`)
    .replace(/^xstate\.after\.([^.]+).*/, 'after $1')
    .replace(/^xstate\.done\.state\..*/, '');
  const { type, params } = (typeof guard === 'object' ? guard : { type: guard }) as {
    type?: unknown;
    params?: unknown;
  };
  const condition =
    typeof type === 'string' ? [type, typeof params === 'string' && params].filter(Boolean).join(' ') : guard && 'if';
  return [event, condition && `[${condition}]`].filter(Boolean).join(' ');
}

/** `opens` says which compound states to draw the inside of. */
function draw(root: AnyStateNode, opens: (node: AnyStateNode) => boolean): string[] {
  const name = (node: AnyStateNode): string => node.path.slice(root.path.length).join('_');
  const level = (parent: AnyStateNode): string[] => {
    const children = Object.values(parent.states) as AnyStateNode[];
    const arrows = (source: AnyStateNode, from: string): string[] =>
      [...[...source.transitions.values()].flat(), ...(source.always ?? [])].flatMap(({ target, eventType, guard }) => {
        const [to = source] = target ?? [];
        const label = labelOf(source, eventType, guard);
        const isInside = to !== root && root.path.every((key: string, index: number) => to.path[index] === key);
        return isInside ? [`${from} --> ${name(to)}${label && `: ${label}`}`] : [];
      });
    return [
      ...parent.initial.target.map((first) => `[*] --> ${name(first)}`),
      ...children.flatMap((child) => [
        ...(Object.keys(child.states).length > 0 && opens(child)
          ? [`state ${name(child)} {`, ...level(child), '}']
          : []),
        ...arrows(child, name(child)),
        ...(parent === root && !root.parent ? arrows(root, name(child)) : []),
        ...(child.type === 'final' ? [`${name(child)} --> [*]`] : []),
      ]),
    ];
  };
  return ['```mermaid', 'stateDiagram-v2', ...level(root).map((line) => `  ${line}`), '```', ''];
}

const isPatchStage = (node: AnyStateNode): boolean => 'patchingConditions' in node.states;
const hasStates = (node: AnyStateNode | undefined): node is AnyStateNode => Object.keys(node?.states ?? {}).length > 0;

export function statechartsPage(): string {
  const processes = MODELS.flatMap((model) => model.processes ?? []).filter(({ builtIn }) => !builtIn);
  const shared = processes[0]?.controllers[0]?.machine.root as AnyStateNode;
  const kinds = processes.flatMap(({ name, controllers }) => [
    `## ${name}\n`,
    ...controllers.flatMap((controller) =>
      OWN_STAGES.flatMap((stage) => {
        const node = controller.machine.root.states[stage];
        return hasStates(node)
          ? [`### ${controller.name}: ${stage}\n`, ...draw(node, (inner) => !isPatchStage(inner))]
          : [];
      }),
    ),
  ]);
  const supporting = Object.entries(SUPPORTING).filter(([, { root }]) => hasStates(root));
  return [
    '# Statecharts\n',
    'Drawn from the machines by `npm run catalogue`. An arrow names the call or event that takes it, and its guard in',
    'brackets; `[if]` is a guard without a name. Of the arrows from one state, the first that applies is taken.\n',
    '## Every Flux kind\n',
    '`working` and `finalizing` are the stages of each kind, drawn below.\n',
    ...draw(shared, () => false),
    '### Patching\n',
    ...draw(shared.states.patching as AnyStateNode, () => true),
    ...kinds,
    '## Kubernetes, the runtime and the remotes\n',
    ...supporting.flatMap(([title, { root }]) => [`### ${title}\n`, ...draw(root, () => true)]),
  ].join('\n');
}
