import type { Json } from './json.js';
import type { Mark } from './state/slots.js';
import type { PropertyVerdict } from './step/space.js';
import type { Property } from './system.js';

export interface Violation {
  readonly property: Property;
  readonly subject: string;
  readonly detail?: Json;
  /** The instant of the run that shows it. Absent for a loop. */
  readonly instant?: number;
  /** It is about a livelock itself. */
  readonly isLivelock?: boolean;
}

export const violationKey = ({ property, subject }: Violation): string => `${property.name}\0${subject}`;

type Judged = Mark | PropertyVerdict;

export const isUnsafe = ({ property, status }: Judged): boolean => property.mode === 'always' && status === 'bad';
/** Whether it takes a run to show this: a violation, or that a `sometimes` does happen. */
export const needsRun = (judged: Judged): boolean => isUnsafe(judged) || judged.property.mode === 'sometimes';
export const isJudgedOnLoops = ({ property }: Violation): boolean => property.mode === 'eventually-always';
