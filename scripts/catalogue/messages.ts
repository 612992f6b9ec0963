import type { Template } from '../../model/flux/common/messages.js';
import type { BehaviourTable } from '../../model/flux/common/process-settings.js';
import { isWithin, RELEASES } from '../../model/flux/releases.js';
import { behaviourModules, fluxModules } from '../flux-modules.js';

const VERSIONS = RELEASES.map(({ flux }) => flux);

/** The releases to which a variant such as `not sourceRewrite` applies. */
function releasesOf(variant: string, behaviours: BehaviourTable): string[] {
  if (variant === 'otherwise') return VERSIONS;
  const behaviour = behaviours[variant.replace(/^not /, '')];
  if (!behaviour) throw new Error(`a message names '${variant}', which is not a behaviour of its controller`);
  return VERSIONS.filter((flux) => isWithin(flux, behaviour) !== variant.startsWith('not '));
}

function spans(releases: readonly string[]): string {
  if (releases.length === VERSIONS.length) return 'all';
  const isEdge = (step: number) => (flux: string) => !releases.includes(VERSIONS[VERSIONS.indexOf(flux) + step] ?? '');
  const ends = releases.filter(isEdge(1));
  return releases
    .filter(isEdge(-1))
    .map((start, index) => `${start} to ${ends[index]}`)
    .join(', ');
}

function rows({ name, variants }: Template, behaviours: BehaviourTable): string[] {
  const taken = new Set<string>();
  return Object.entries(variants).map(([variant, wording]) => {
    const releases = releasesOf(variant, behaviours).filter((flux) => !taken.has(flux) && taken.add(flux));
    if (releases.length === 0) throw new Error(`no release has the variant '${variant}' of ${name}`);
    const [reason, text] = typeof wording === 'string' ? ['', wording] : wording;
    return `| ${name} | ${spans(releases)} | ${reason} | \`\` ${text.replaceAll('\n', '\\n')} \`\` |`;
  });
}

/** The templates in the messages.ts of each folder of model/flux. */
export async function messagesPage(): Promise<string> {
  const lines = [
    '# Messages\n',
    'What the Flux models write in conditions, errors and logs, listed by `npm run catalogue`. `{name}` stands for a value.',
    'The releases are those in which the model uses that wording, wherever the kind and the field exist.',
  ];
  const behavioursIn = await behaviourModules();
  for (const [folder, module] of await fluxModules<Record<string, Record<string, { template: Template }>>>(
    'messages',
  )) {
    const behaviours = behavioursIn.get(folder)?.BEHAVIOURS ?? {};
    for (const [name, table] of Object.entries(module).sort(([a], [b]) => (a < b ? -1 : 1))) {
      const templates = Object.values(table).map(({ template }) => template);
      if (!templates[0]) continue;
      lines.push(`\n## ${folder}: ${name}\n`, `Source: ${templates[0].source.replaceAll('*', '\\*')}.\n`);
      lines.push(
        '| Name | Flux | Reason | Text |\n|---|---|---|---|',
        ...templates.flatMap((each) => rows(each, behaviours)),
      );
    }
  }
  return `${lines.join('\n')}\n`;
}
