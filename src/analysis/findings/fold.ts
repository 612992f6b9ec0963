import type { Laps, RunInstant } from '../../engine/run/run.js';
import type { Move } from '../../engine/step/moves.js';
import type { TraceStep } from '../../report/report.js';
import type { ClusterState } from './cluster-state.js';
import type { Line } from './narrate.js';
import { Tally } from './tally.js';
import type { TokenNumbers } from './token-numbers.js';

export type Narrator = (move: Move) => readonly Line[];

/** A line at its first time, and all the times that it stands for. */
export interface Row {
  readonly at: number;
  readonly line: Line;
  readonly tally: Tally;
  readonly afterwards: TraceStep['afterwards'];
  /** The models' name of the line's token. */
  readonly tokenSlot?: string;
}

/** An instant in words. Two with the same `story` differ only in their details. */
interface Telling {
  readonly lines: readonly (readonly [line: Line, gist: string])[];
  readonly story: string;
  readonly isNotable: boolean;
}

const COUNTER = /\d{16}/g;

/** Folds the repeats of an instant into its first time, until something new happens. Each token's events fold apart. */
export class Folder {
  readonly rows: Row[] = [];
  private readonly ever = new Set<string>();
  /** For each story since the last news, the tallies of its lines. */
  private readonly recent = new Map<string, Map<string, Tally>>();
  /** The tallies that outlast news: those of tokens, and in a loop all. */
  private readonly lasting = new Map<string, Tally>();
  private readonly told = new Map<RunInstant['steps'], Telling>();

  constructor(
    private readonly narrator: Narrator,
    private readonly tokens: TokenNumbers,
    private readonly cluster: ClusterState | undefined,
    private readonly isLoop: boolean,
  ) {}

  add(instant: RunInstant, shift = 0): void {
    if (instant.laps) this.addLaps(instant.laps, shift);
    else this.addAt(instant.at + shift, instant);
  }

  private addAt(at: number, instant: RunInstant): void {
    const { idle } = instant;
    this.cluster?.pass(instant, at);
    const { lines, story, isNotable } = this.tell(instant);
    if (!this.ever.has(story) && isNotable && !idle) this.recent.clear();
    this.ever.add(story);
    const isRepeat = this.recent.has(story);
    const tallies = this.recent.get(story) ?? (this.isLoop ? this.lasting : new Map<string, Tally>());
    this.recent.set(story, tallies);
    const counted = new Set<Tally>();
    for (const [told, gist] of lines) {
      const line = told.token ? this.tokens.numbered(told, told.token) : told;
      const [kept, key] = line.token
        ? [this.lasting, `${line.token.name} ${line.token.event} ${line.by}`]
        : [tallies, gist];
      const isShown = line.token ? !kept.has(key) : !isRepeat;
      const tally = kept.get(key) ?? (isShown || this.isLoop ? new Tally() : undefined);
      if (!tally) continue;
      kept.set(key, tally);
      if (!counted.has(tally)) {
        tally.add(at, idle);
        // Idle timers are noted one after another, so only the queue of this one's object is up to date.
        const isKnown = !idle || line.about === line.by;
        tally.queue = line.about && isKnown ? this.cluster?.queueOf(line.about) : undefined;
        counted.add(tally);
      }
      if (isShown) this.show(at, isRepeat ? { ...line, kind: 'detail' } : line, tally, told.token?.name);
    }
  }

  private show(at: number, line: Line, tally: Tally, tokenSlot: string | undefined): void {
    const { about, kind, changes } = line;
    const owners = about && kind !== 'detail' && !changes ? this.cluster?.ownersOf(about) : undefined;
    const afterwards = tally.queue || owners ? { queue: tally.queue, owners } : undefined;
    this.rows.push({ at, line, tally, afterwards, tokenSlot });
  }

  /** One more lap shows how each tally grows in all of them. */
  private addLaps({ instants, every, count }: Laps, shift: number): void {
    const tallies = (): Set<Tally> => new Set([...this.rows.map(({ tally }) => tally), ...this.lasting.values()]);
    const before = new Map([...tallies()].map((tally) => [tally, tally.count]));
    const [skipTokens, skipTime] = [this.tokens.beginLap(), this.cluster?.beginLap()];
    for (const instant of instants) this.add(instant, shift + every);
    const replaced = skipTokens(count - 1);
    skipTime?.((count - 1) * every);
    const over = new Set(this.rows.flatMap(({ tally, tokenSlot = '' }) => (replaced.has(tokenSlot) ? [tally] : [])));
    for (const tally of tallies()) if (!over.has(tally)) tally.repeatLap(before.get(tally) ?? 0, count - 1, every);
  }

  private tell(instant: RunInstant): Telling {
    const { steps } = instant;
    const own =
      this.told.get(steps) ??
      tellingOf(steps.flatMap(({ move }) => this.narrator(move).map((line) => inItsTurn(line, move))));
    this.told.set(steps, own);
    const timed = own.lines.length > 0 && withTiming(instant, own);
    return timed ? tellingOf(timed) : own;
  }
}

function tellingOf(lines: readonly Line[]): Telling {
  const notable = lines.filter(({ kind }) => kind !== 'detail');
  const story = (notable.length > 0 ? notable : lines.filter(({ token }) => !token))
    .map(({ actor, text, kind, label }) => (kind === 'action' ? label : actor) + text)
    .join('\n');
  const gistOf = ({ actor, by, text }: Line): string => `${actor} ${by} ${text.replace(COUNTER, '')}`;
  return {
    lines: lines.map((line) => [line, gistOf(line)]),
    story: story.replace(COUNTER, ''),
    isNotable: notable.length > 0,
  };
}

const inItsTurn = (line: Line, { isOutOfTurn }: Move): Line => (isOutOfTurn ? { ...line, outOfTurn: true } : line);

/** The lines with a remark, if an idle timer is late or a livelock begins. */
function withTiming({ idle, from, outcome, timers }: RunInstant, telling: Telling): Line[] | undefined {
  const aside = (label: string, text: string): Line => ({ label, actor: 'time', kind: 'event', text });
  const lines = (): Line[] => telling.lines.map(([line]) => line);
  if (idle?.isLate) return [aside(timers[0]?.label ?? '', 'an idle timer has drifted, and fires late'), ...lines()];
  const begins = outcome?.settled.livelock && !from.livelock;
  return begins ? [...lines(), aside('livelock', 'passes, while the last steps repeat without pause')] : undefined;
}
