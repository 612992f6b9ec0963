import * as z from 'zod';
import { ASSUMPTIONS, NEWEST } from '../../../model/flux/releases.js';
import { DISTURBANCES, FAULT_KINDS, type Scenario } from '../../../model/world/scenario.js';
import { PROPERTY_SETTINGS, type PropertySettings } from '../../../properties/settings.js';
import { formatDuration } from '../../engine/duration.js';
import { refuse } from '../input-error.js';
import { auth } from './actions.js';
import { flags } from './flags.js';
import { storedByKey } from './manifests.js';
import { controller, fluxRelease, modulePath, object, property, provided, url } from './names.js';
import { injectedFaults, processes } from './processes.js';
import { layers, withIgnoreFiles } from './remote-content.js';
import {
  boolean,
  DURATION,
  duration,
  integer,
  oneOf,
  positiveDuration,
  readBoolean,
  readDuration,
  scalar,
  text,
} from './scalars.js';
import { scope } from './scope.js';
import { compact, convert, list, mapping, optional, orElse, same } from './shapes.js';
import { step } from './step.js';

export const API_VERSION = 'stuckcheck/v1';
const MAX_FAULTS = 1000;

const setOf = <Name extends string>(noun: string, names: readonly Name[]) =>
  convert(list(oneOf(noun, names)), (given): readonly Name[] => [...new Set(given)], same);

const provides = convert(
  list(provided),
  (names): Scenario['cluster']['provides'] => ({
    objects: names.filter((name) => name.includes('/')),
    kinds: names.filter((name) => !name.includes('/')),
  }),
  ({ objects, kinds }) => [...objects, ...kinds],
);

const cluster = mapping({
  profile: oneOf('profile', ['upstream', 'eks', 'k3s']).default('upstream').describe('The distribution of Kubernetes.'),
  rollout: orElse(duration, 0, 'How long a workload takes to be ready, once what it names exists.'),
  loadBalancers: optional(boolean, 'Whether a Service of type LoadBalancer gets an address. Default: it is taken to.'),
  provides: orElse(provides, { objects: [], kinds: [] }, 'Objects and kinds (Kind.group) that exist from the start.'),
});

const bareVersions = convert(list(text), (all) => Object.fromEntries(all.map((one) => [one, []])), Object.keys);
const versions = storedByKey.or(bareVersions);

const remote = mapping({
  url: url.describe('Matched by the longest prefix of whole segments.'),
  auth: orElse(auth, 'none', 'The credentials that it asks for.'),
  readOnly: optional(boolean, 'It refuses every push, as to a read-only deploy key.'),
  charts: optional(z.record(z.string(), versions), 'By chart: its versions, or what each version installs.'),
  tags: optional(list(text), 'The tags of an image, an OCI artifact or a Git repository.'),
  refs: optional(list(text), 'All the branches, tags and commits of a Git repository. Default: any that is asked for.'),
  layers: optional(layers, 'The layers of each OCI artifact, by media type.'),
  files: optional(withIgnoreFiles(storedByKey), 'A Git tree: manifests by path, and the text of each .sourceignore.'),
});

const switchOrDuration = scalar<boolean | number, boolean | string>(
  'true, false or a duration',
  (written) => readBoolean(written) ?? readDuration(written),
  (value) => (typeof value === 'number' ? formatDuration(value) : value),
  { anyOf: [{ type: 'boolean' }, DURATION] },
);

const builtInProperties = Object.entries<PropertySettings>(PROPERTY_SETTINGS).map(([name, settings]) => {
  const description = `Holds when ${settings.holdsWhen}. ${settings.onByDefault ? 'On' : 'Off'} by default.`;
  return [name, optional(settings.takesDuration ? switchOrDuration : boolean, description)] as const;
});

const properties = convert(
  z.object(Object.fromEntries(builtInProperties), 'must be a mapping').catchall(switchOrDuration),
  (settings) => {
    for (const name of Object.keys(settings)) scope().names?.property(name, name);
    return compact(settings);
  },
  same,
) as z.ZodType<Scenario['properties'], Record<string, boolean | string>>;

const args = flags.default([]).describe('Its command-line flags.');
const budgets = z.partialRecord(oneOf('fault', [...FAULT_KINDS, 'any']), integer(0, MAX_FAULTS).default(0));
const known = mapping({ property, object: optional(object, 'Default: any object.') });

export const compiled = mapping({
  writtenFor: fluxRelease.optional(),
  chartCrds: storedByKey.optional(),
  fluxCrds: storedByKey.optional(),
  absentKinds: list(text).optional(),
  moved: z.record(z.string(), text).optional(),
  change: mapping({ at: duration, alters: list(text) }).optional(),
  assumptions: list(text).optional(),
  unchecked: list(text).optional(),
});

const timers = orElse(list(text), [], 'The timers that are due.');
const steps = orElse(list(text), [], 'The steps in the order taken.');
const livelock = optional(list(text), 'Steps that then repeat without pause, until the next instant.');
const instants = list(mapping({ at: duration, timers, steps, livelock })).default([]);
const schedule = mapping({ prefix: instants, loop: mapping({ period: duration, instants }).optional() });

export const header = z.object({
  kind: oneOf('kind', ['Scenario']).optional(),
  apiVersion: oneOf('apiVersion', [API_VERSION]).optional(),
});

/** A scenario file. Its keys are written in this order. */
export const scenarioFile = z.strictObject({
  apiVersion: header.shape.apiVersion,
  kind: header.shape.kind,
  name: optional(text, "The name in reports. Default: the file's."),
  description: optional(text, 'A paragraph about the scenario.'),
  source: optional(text, 'A link to the incident.'),
  flux: fluxRelease.default(NEWEST.flux).describe('A release of Flux. Default: the newest that is modelled.'),
  cluster: cluster.prefault({}).describe('The cluster at the start.'),
  modules: optional(list(modulePath), '.ts or .js files that export controllers or properties.'),
  controllers: orElse(z.record(controller, mapping({ args }).prefault({})), {}, 'Settings by controller.'),
  processes: optional(processes, 'Real programs to run. They need --allow-processes.'),
  quiet: optional(positiveDuration, 'How long real programs must do nothing new before the next step. Default: 2s.'),
  assume: orElse(setOf('assumption', Object.keys(ASSUMPTIONS)), [], 'Behaviours to assume that are not established.'),
  remotes: orElse(z.record(z.string(), remote), {}, 'Git hosts, chart repositories and registries, by name.'),
  timeline: list(step).describe('What happens, and when. Each step has one action.'),
  faults: orElse(budgets, {}, 'How many faults check and fuzz may add, by kind.'),
  disturb: orElse(setOf('user action', DISTURBANCES), [], 'User actions for fuzz to draw from.'),
  properties: orElse(properties, {}, 'Switches each property on or off, or sets its duration.'),
  known: orElse(list(known), [], 'Accepted findings. They are shown, but do not fail the run.'),
  compiled: orElse(compiled, {}, 'Written by --save: what was assumed of a GitOps repository.'),
  inject: optional(injectedFaults, 'Written by --save: the faults that replay injects into real programs.'),
  schedule: optional(schedule, 'Written by --save: the order that replay follows.'),
});

const kubeVersion = convert(
  text,
  (written) => (/^v?1\.\d+(\.\d+)?$/.test(written) ? written : refuse('must be a version, such as 1.34')),
  same,
);
const fullName = convert(
  text,
  (written) => (/^\w+\/[^/]+\/[^/]+$/.test(written) ? written : refuse('must be Kind/namespace/name')),
  same,
);

/** The keys of `stuckcheck.yaml` that no scenario has. */
export const repositoryKeys = z.object({
  sources: optional(
    z.record(z.string(), text),
    'The local path that stands for a source (Kind/namespace/name) or a URL.',
  ),
  opaque: optional(list(fullName), 'The releases that are not rendered, and the sources that are not fetched.'),
  kubeVersion: optional(kubeVersion, 'The version of Kubernetes for which charts are rendered.'),
});

/** `stuckcheck.yaml`. The repository supplies the timeline. */
export const settingsFile = scenarioFile
  .omit({ source: true, modules: true, timeline: true, compiled: true, schedule: true })
  .omit({ processes: true, quiet: true, inject: true })
  .extend({ kind: text.optional(), ...repositoryKeys.shape });

/** A scenario as a plain object, in the shape of its YAML. */
export type ScenarioInput = z.input<typeof scenarioFile>;
