import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { storedObjectMachine } from '../../model/kubernetes/cluster/stored-object.js';
import { watchCacheMachine } from '../../model/kubernetes/cluster/watch-cache.js';
import { nameLookupMachine } from '../../model/kubernetes/discovery.js';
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
  'Name lookup in kubectl': nameLookupMachine,
  Rollout: rolloutMachine,
  Remote: remoteMachine,
  'Registry token': tokenMachine,
  'Auth cache': authCacheMachine,
  'Timeline step': stepMachine,
};

const OWN_STAGES = ['working', 'finalizing'];

/** The state in which each founding bug happens. Diagrams show these states in red. */
const FOUNDING_BUGS = [
  ['blocked-repository', 'Every Flux kind', 'onlyAddingFinalizer', 'Each retry only puts the finalizer back'],
  ['secret-ref-stays', 'kustomization: working', 'leavingKubectlManagers', 'kubectl goes on owning the removed field'],
  [
    'ecr-token-expires',
    'helmchart: working',
    'sharingAuthCache',
    'The [cache](#auth-cache) takes a new token only after a 401, and ECR answers 403',
  ],
  [
    'stale-service-account-token',
    'Service account token',
    'stale',
    'helm-controller takes `copy` when it starts, and no arrow leads back',
  ],
  [
    'helmchart-name-clash',
    'Name lookup in kubectl',
    'firstGroupWins',
    "k3s's group comes before Flux's, and there is no warning",
  ],
] as const;

type Guard =
  string | { readonly type?: string; readonly params?: unknown; readonly name?: string; readonly guards?: Guard[] };

/** XState's `and`, `or` and `not` are functions of those names, which hold their operands in `guards`. */
function guardText(guard: Guard, isOperand = false): string {
  if (typeof guard === 'string') return guard;
  const { name, type = name === 'guard' ? 'if' : name, params, guards } = guard;
  if (!guards)
    return [
      type,
      [params]
        .flat()
        .filter((each) => typeof each === 'string')
        .join(' or '),
    ]
      .join(' ')
      .trim();
  const operands = guards.map((operand) => guardText(operand, true));
  const text = operands.join(` ${name} `);
  return name === 'not' ? `not ${text}` : isOperand ? `(${text})` : text;
}

function labelOf(source: AnyStateNode, eventType: string, guard: Guard | undefined): string {
  const called = source.invoke.map(({ src }) => String(src)).join();
  const event = eventType
    .replace(/^xstate\.done\.actor\..*/, called)
    .replace(/^xstate\.error\.actor\..*/, `${called} fails`)
    .replace(/^xstate\.after\.([^.]+).*/, 'after $1')
    .replace(/^xstate\.done\.state\..*/, '');
  return [event, guard && `[${guardText(guard)}]`].filter(Boolean).join(' ');
}

/** `opens` says which compound states to draw the inside of. */
function draw(title: string, root: AnyStateNode, opens: (node: AnyStateNode) => boolean): string[] {
  const name = (node: AnyStateNode): string => node.path.slice(root.path.length).join('_');
  const level = (parent: AnyStateNode): string[] => {
    const children = Object.values(parent.states) as AnyStateNode[];
    const arrows = (source: AnyStateNode, from: string): string[] =>
      [...[...source.transitions.values()].flat(), ...(source.always ?? [])].flatMap(({ target, eventType, guard }) => {
        const [to = source] = target ?? [];
        const label = labelOf(source, eventType, guard as Guard | undefined);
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
  const marks = FOUNDING_BUGS.filter(([, diagram]) => diagram === title).flatMap(([scenario, , state]) => {
    if (!root.states[state]) throw new Error(`${title} has no state ${state}`);
    return ['classDef bug fill:#c00,color:#fff', `class ${state} bug`, `note right of ${state}: ${scenario}`];
  });
  const lines = [...level(root), ...marks].map((line) => `  ${line}`);
  return [`### ${title}\n`, '```mermaid', 'stateDiagram-v2', ...lines, '```', ''];
}

const isPatchStage = (node: AnyStateNode): boolean => 'patchingConditions' in node.states;
const hasStates = (node: AnyStateNode | undefined): node is AnyStateNode => Object.keys(node?.states ?? {}).length > 0;

export function statechartsPage(): string {
  const processes = MODELS.flatMap((model) => model.processes ?? []);
  const shared = processes[0]?.controllers[0]?.machine.root as AnyStateNode;
  const kinds = processes.flatMap(({ name, controllers }) => [
    `## ${name}\n`,
    ...controllers.flatMap((controller) =>
      OWN_STAGES.flatMap((stage) => {
        const node = controller.machine.root.states[stage];
        return hasStates(node) ? draw(`${controller.name}: ${stage}`, node, (inner) => !isPatchStage(inner)) : [];
      }),
    ),
  ]);
  const supporting = Object.entries(SUPPORTING).filter(([, { root }]) => hasStates(root));
  return [
    '# Statecharts\n',
    'Drawn from the machines by `npm run catalogue`. An arrow names the call or event that takes it, and its guard in',
    'brackets; `[if]` is a guard without a name. Of the arrows from one state, the first that applies is taken.\n',
    'For sources and images, `[met x]` means that the reconcile met the [error](flux/messages.md) `x`, and `[release x]`',
    "that the running release has the entry `x` of its controller's `behaviours.ts`. A reconcile makes its requests in one",
    'call, and the states after the call decide what its first error leads to:\n',
    '| State | The next attempt |\n|---|---|',
    '| `Stalling` | None, until the object changes, a reconcile is requested or the controller restarts |',
    '| `Waiting` | After `--requeue-dependency` |',
    '| `Generic` | After a delay that doubles with each failure |',
    '| `Requeue` | As `Generic`, and no error is logged |\n',
    '## The five founding bugs\n',
    '| Scenario | Diagram | State, shown in red | What goes wrong |\n|---|---|---|---|',
    ...FOUNDING_BUGS.map(([scenario, diagram, state, why]) => {
      const anchor = diagram.toLowerCase().replace(':', '').replaceAll(' ', '-');
      return `| [${scenario}](../scenarios/${scenario}.yaml) | [${diagram}](#${anchor}) | \`${state}\` | ${why} |`;
    }),
    '\n## What all Flux controllers share\n',
    '`working` and `finalizing` are the stages of each kind, drawn below.\n',
    ...draw('Every Flux kind', shared, () => false),
    ...draw('Patching', shared.states.patching as AnyStateNode, () => true),
    ...kinds,
    '## Kubernetes, the runtime and the remotes\n',
    ...supporting.flatMap(([title, { root }]) => draw(title, root, () => true)),
  ].join('\n');
}
