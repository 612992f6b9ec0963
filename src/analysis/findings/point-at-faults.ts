import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Provenance, SourceLocation } from '../../../model/world/scenario.js';
import { findLayout } from '../../gitops/find-root.js';
import { faultyEntry } from '../../gitops/point/faulty-entry.js';
import { fieldByPath, fieldByValue, quotedIn } from '../../gitops/point/faulty-field.js';
import { Overlays } from '../../gitops/point/overlays.js';
import { childrenOf, itemsAt, SourceFiles, type Spot, spotAt } from '../../gitops/point/spots.js';
import { writtenFields } from '../../gitops/point/written-fields.js';
import type { Finding, Result } from '../../report/report.js';

/**
 * A finding is about the object that is stuck, but the line to edit is often in a manifest that it applies, a patch or
 * an overlay. The result moves each finding's location there, by what the controller's message names.
 */
export function faultPointer(provenance: Provenance, cluster: string): (result: Result) => Result {
  let pointer: Pointer | undefined;
  const moved = (finding: Finding): Finding => {
    pointer ??= new Pointer(provenance, new SourceFiles(findLayout(cluster).top));
    const { file, line } = pointer.lineToEdit(finding) ?? {};
    if (file === undefined || line === undefined || isAt(finding.location, { file, line })) return finding;
    return { ...finding, location: { file, line }, objectLocation: finding.location };
  };
  return (result) => ({ ...result, findings: result.findings.map(moved) });
}

const isAt = (one: SourceLocation | undefined, other: SourceLocation): boolean =>
  one?.file === other.file && one.line === other.line;

class Pointer {
  constructor(
    private readonly provenance: Provenance,
    private readonly source: SourceFiles,
  ) {}

  lineToEdit({ object, explanation, location }: Finding): SourceLocation | undefined {
    const { objects, files } = this.provenance;
    // An object that a controller makes, such as a release's chart, has the location of its maker.
    const there = [...objects].filter(([, written]) => isAt(location, written.location)).map(([key]) => key);
    const stuck = there.find((key) => displayKey(key) === object) ?? there[0];
    if (!stuck) return undefined;
    const message = explanation.replaceAll(object, '');
    const [, file = '', line] = /decode Kubernetes YAML from (.+?):(\d+): /.exec(message) ?? [];
    if (files.get(stuck)?.includes(file)) return { file, line: Number(line) };
    const [, complaint] = /kustomize build failed: (.*)/s.exec(message) ?? [];
    const entry = complaint && files.has(stuck) && faultyEntry(complaint, this.overlaysOf(stuck));
    if (entry) return entry;
    const [applied, rest = message] = this.appliedAndNamed(stuck, message) ?? [];
    return this.fieldOf(applied ?? stuck, rest) ?? objects.get(applied ?? stuck)?.location;
  }

  /** The first object that the message names among those that `owner` applies, and what the message says after it. */
  private appliedAndNamed(owner: ObjectKey, message: string): [ObjectKey, string] | undefined {
    const own = [...this.provenance.objects].flatMap(([key, { by }]) => (by === owner && key !== owner ? [key] : []));
    // `Deployment/apps/web`, or as kustomize has it, `Deployment.v1.apps/web`.
    for (const { 0: named, 1: kind, 2: id = '', index } of message.matchAll(
      /\b([A-Z]\w+)(?:\.[\w.[\]-]+)?\/([\w:/-]+(?:\.[\w-]+)*)/g,
    )) {
      const [name, namespace] = id.split('/').reverse();
      const alike = own.filter((key) => parseKey(key).kind === kind && parseKey(key).name === name);
      const key = alike.find((one) => parseKey(one).namespace === namespace) ?? alike[0];
      if (key) return [key, message.slice(index + named.length)];
    }
    return undefined;
  }

  private fieldOf(key: ObjectKey, message: string): Spot | undefined {
    const manifest = this.manifestOf(key);
    if (!manifest) return undefined;
    const by = this.provenance.objects.get(key)?.by;
    const fields = writtenFields(manifest, this.overlaysOf(by), parseKey(key).name);
    const [, unset] = /variable not set.*?"(\w+)"/.exec(message) ?? [];
    const using = (name: string): Spot | undefined =>
      fields.find(({ spot: { value } }) => typeof value === 'string' && value.includes(`\${${name}`))?.spot;
    return (
      (unset ? using(unset) : undefined) ??
      fieldByPath(message, manifest, fields) ??
      fieldByValue(message, fields) ??
      this.variablesOf(by).find(([name, { value }]) => quotedIn(message).includes(String(value)) && using(name))?.[1]
    );
  }

  /** The variables that an owner's `postBuild` sets, and those of the ConfigMaps that it names. */
  private variablesOf(owner: ObjectKey | undefined): [string, Spot][] {
    const postBuild = spotAt(this.manifestOf(owner), 'spec', 'postBuild');
    const names = itemsAt(postBuild, 'substituteFrom').map((source) => spotAt(source, 'name')?.value);
    const maps = [...this.provenance.objects.keys()]
      .filter((key) => parseKey(key).kind === 'ConfigMap' && names.includes(parseKey(key).name))
      .map((key) => spotAt(this.manifestOf(key), 'data'));
    return [spotAt(postBuild, 'substitute'), ...maps].flatMap(childrenOf);
  }

  private manifestOf(key = ''): Spot | undefined {
    const written = this.provenance.objects.get(key);
    return written && this.source.objectAt(written.location);
  }

  private overlaysOf(owner = ''): Overlays {
    return new Overlays(this.source, this.provenance.files.get(owner) ?? [], spotAt(this.manifestOf(owner), 'spec'));
  }
}
