// Edits for a branch, a tag, a chart, a version or a folder that is not there.
import { posix } from 'node:path';
import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { type UnmetSelection, unmetSelections } from '../../../../model/flux/offered.js';
import { cleanPath } from '../../../../model/flux/source/tree.js';
import { keyOf } from '../../../../model/kubernetes/object.js';
import { highestMatching, parseVersion } from '../../../../model/remotes/versions.js';
import type { Lacks } from '../../findings/lacks.js';
import { nearNames } from '../../findings/near-names.js';
import type { Alternatives } from './edit.js';
import { correction } from './references.js';
import type { Workspace } from './workspace.js';
import type { Written } from './written.js';

const TRUNKS = ['main', 'master'];

/** The newest of the same minor version, or else of the same major version, or else of all. */
function nearestVersion(wanted: string, offered: readonly string[]): string[] {
  const [, major, minor = 'x'] = /(\d+)(?:\.(\d+))?/.exec(wanted) ?? [];
  const ranges = [wanted, `${major}.${minor}.x`, `${major}.x`, '*'];
  return ranges.flatMap((range) => highestMatching(offered, range) ?? []).slice(0, 1);
}

/** A generated artifact has the repository's folders under other paths, so only their own names are of use. */
function withNearSegment(folder: string, folders: readonly string[]): string[] {
  const [segments, names] = [folder.split('/'), folders.map((other) => posix.basename(other))];
  return segments.flatMap((segment, index) =>
    names.includes(segment) ? [] : nearNames(segment, names).map((near) => segments.with(index, near).join('/')),
  );
}

function meantBy({ noun, wanted, offered }: UnmetSelection, workspace: Workspace): string[] {
  const isExact = /^v?\d+\.\d+\.\d+/.test(wanted) && parseVersion(wanted) !== undefined;
  const asRange = (version: string): string => `${parseVersion(version)?.major}.x`;
  switch (noun) {
    case 'branch':
      return [
        ...nearNames(wanted, offered),
        ...offered.filter((name) => TRUNKS.includes(name) || offered.length === 1),
      ];
    case 'tag':
      return isExact || wanted === 'latest' ? nearestVersion(wanted, offered) : nearNames(wanted, offered);
    case 'version':
    case 'tag range':
      return nearestVersion(wanted, offered).map((version) => (isExact ? version : asRange(version)));
    case 'chart':
      return nearNames(wanted, offered);
    case 'folder': {
      const [folder, folders] = [cleanPath(wanted), offered.length > 0 ? offered : workspace.folders()];
      const namesakes = folders.filter((other) => posix.basename(other) === posix.basename(folder));
      const meant = [...nearNames(folder, folders), ...(namesakes.length === 1 ? namesakes : [])];
      if (meant.length === 0 && offered.length === 0) meant.push(...withNearSegment(folder, folders));
      return meant.map((other) => (wanted.startsWith('./') ? `./${other}` : other));
    }
  }
}

export function selectionEdits(lacks: Lacks, written: Written, workspace: Workspace): Alternatives[] {
  const object = lacks.stored(lacks.subject);
  // What a controller made is edited in the template that it was made from.
  const { creator } = lacks;
  const template = creator && fluxKindOf(creator)?.creates?.template;
  return (object ? unmetSelections(lacks.cluster, object) : []).map((unmet) =>
    [...new Set(meantBy(unmet, workspace))].flatMap((meant) =>
      correction(
        template
          ? written.set(keyOf(creator), [...template, ...unmet.path.slice(1)], meant)
          : written.set(lacks.subject, unmet.path, meant),
      ),
    ),
  );
}
