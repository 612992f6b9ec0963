import type { Scenario } from '../../../model/world/scenario.js';
import { type Json, valueAt } from '../../../src/engine/json.js';
import type { Cluster } from '../cluster/cluster.js';
import { specsOf } from '../prepare/manifests.js';
import { type Asked, Contents, cleanPath } from './contents.js';
import { Credentials } from './credentials.js';
import { Port } from './port.js';
import { Remote } from './remote.js';

export type Remotes = ReadonlyMap<string, Remote>;

const texts = (values: readonly (Json | undefined)[]): string[] => [
  ...new Set(values.filter((value) => typeof value === 'string')),
];

function askedIn(scenario: Scenario): Asked {
  const refs = specsOf(scenario, 'GitRepository', 'OCIRepository').map(({ ref }) => ref);
  const named = (prefix: string): string[] =>
    texts(refs.map((ref) => valueAt(ref, 'name'))).flatMap((name) =>
      name.startsWith(prefix) ? name.slice(prefix.length) : [],
    );
  const templates = specsOf(scenario, 'HelmRelease').map((spec) => valueAt(spec, 'chart', 'spec'));
  const unpackaged = [...templates, ...specsOf(scenario, 'HelmChart')].filter((spec) =>
    ['GitRepository', 'Bucket'].includes(String(valueAt(spec, 'sourceRef', 'kind'))),
  );
  return {
    branches: texts([...refs.map((ref) => valueAt(ref, 'branch')), ...named('refs/heads/')]),
    tags: texts([...refs.map((ref) => valueAt(ref, 'tag')), ...named('refs/tags/')]),
    commits: texts(refs.map((ref) => valueAt(ref, 'commit'))),
    layer: texts(specsOf(scenario, 'OCIRepository').map((spec) => valueAt(spec, 'layerSelector', 'mediaType')))[0],
    chartFolders: texts(unpackaged.map((spec) => valueAt(spec, 'chart'))).map(cleanPath),
  };
}

/** Gives each remote its port first, since the contents may name the remotes. `rewritten` puts those ports in. */
export async function openRemotes(
  { tls, folder }: Cluster,
  given: Scenario,
  rewritten: (addresses: ReadonlyMap<string, string>) => Scenario,
): Promise<{ scenario: Scenario; remotes: Remotes }> {
  const remotes = new Map<string, Remote>();
  const ports = new Map<string, Port>();
  for (const name of Object.keys(given.remotes))
    ports.set(name, await Port.open(tls, async (request) => remotes.get(name)?.answer(request) ?? { status: 503 }));
  const scenario = rewritten(new Map([...ports].map(([name, port]) => [name, port.address])));
  const asked = askedIn(scenario);
  for (const [name, spec] of Object.entries(scenario.remotes)) {
    const actions = scenario.timeline.map(({ action }) => action).filter((it) => 'remote' in it && it.remote === name);
    const laterTags = actions.flatMap((action) => (action.type === 'publish' && action.tag) || []);
    const credentials = new Credentials(
      spec.auth,
      actions.some(({ type }) => type === 'issueToken'),
    );
    remotes.set(name, new Remote(ports.get(name) as Port, new Contents(spec, asked, laterTags), credentials, folder));
  }
  const cloned = JSON.stringify(specsOf(scenario, 'GitRepository'));
  for (const { git, port } of remotes.values()) if (cloned.includes(port.address)) await git.current();
  return { scenario: { ...scenario, timeline: await withRealCommits(scenario.timeline, remotes) }, remotes };
}

/** A commit that the scenario names, and that its remote has, stands for the first one. */
async function withRealCommits(timeline: Scenario['timeline'], remotes: Remotes): Promise<Scenario['timeline']> {
  let text = JSON.stringify(timeline);
  for (const {
    git,
    contents: { asked, spec, head },
  } of remotes.values())
    for (const commit of asked.commits.filter((it) => head && (spec.refs?.includes(it) ?? true)))
      text = text.replaceAll(`"commit":"${commit}"`, `"commit":"${await git.firstCommit()}"`);
  return text === JSON.stringify(timeline) ? timeline : JSON.parse(text);
}
