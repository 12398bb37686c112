// Turns RE2's program into a deterministic automaton. A state is the program's live threads, best first, so its
// matches are RE2's. Each step also says where its threads came from, which is all that finding groups needs.
import {
  Assertion,
  type CharacterClass,
  isChoice,
  isWordCharacter,
  NEWLINE,
  Operation,
  type Program,
  takesCharacter,
} from "./program.ts";

/** The index of a thread in the state before, and a bit for each slot that it set on its way. */
export type Origin = Readonly<{ parent: number; slots: number }>;

/** A match ends before the step's character. With no `next`, the search is over. */
export type Step = Readonly<{ next?: number; origins: readonly Origin[]; match?: Origin }>;

/** A state has a step for each class, then one for the end of the text. `starts` is by the class before, then for none. */
type Automaton = Readonly<{ states: readonly (readonly Step[])[]; starts: readonly number[] }>;

/** Each thread is the instruction at which it goes on. `before` is a character of the kind that was read last. */
type State = Readonly<{ threads: readonly number[]; before: number }>;

/** A thread that waits at an instruction which takes a character. */
type Waiting = Origin & Readonly<{ instruction: number }>;

/** Some patterns have exponentially many states. This many threads moved is a few tens of milliseconds. */
const WORK_MAX = 400_000;
/** The thread that tries the pattern at each place in turn. */
const SEEKER = -1;
const NO_CHARACTER = -1;
const [A_LETTER, A_SPACE] = [0x61, 0x20];

/** With no `groups`, it only tells whether there is a match. Gives nothing if it would be too large. */
export function buildAutomaton(
  program: Program,
  classes: readonly CharacterClass[],
  groups: readonly number[],
): Automaton | undefined {
  const asserted = program.inst.reduce((bits, { op, arg }) => (op === Operation.assertion ? bits | arg : bits), 0);
  const isAnchored = program.startCond() > 0 && (program.startCond() & Assertion.textStart) !== 0;
  const found: State[] = [];
  const indexes = new Map<string, number>();
  let work = 0;

  function indexOf(threads: readonly number[], last: number): number {
    const before = plainestLike(last, asserted);
    return indexes.getOrInsertComputed(`${before} ${threads}`, () => found.push({ threads, before }) - 1);
  }

  function stepsOf(state: State): Step[] {
    const closures = new Map<number, Closure>();
    return [...classes, undefined].map((taken) => {
      const holding = assertionsBetween(state.before, taken?.example ?? NO_CHARACTER) & asserted;
      const closure = closures.getOrInsertComputed(holding, () => closureOf(program, state.threads, holding, groups));
      const { waiting, match } = closure;
      work += 1 + closure.visitCount;
      if (!taken || (match && groups.length === 0)) return { origins: [], match };
      const moved = new Map<number, Origin>();
      for (const thread of waiting) {
        if (taken.takers.has(thread.instruction)) moved.getOrInsert(program.inst[thread.instruction].out, thread);
      }
      const seeks = state.threads.includes(SEEKER) && !match && !isAnchored;
      if (seeks) moved.set(SEEKER, { parent: state.threads.indexOf(SEEKER), slots: 0 });
      if (moved.size === 0) return { origins: [], match };
      // Where any match will do, the order of threads tells no states apart.
      if (groups.length === 0) return { next: indexOf([...moved.keys()].sort(), taken.example), origins: [] };
      return { next: indexOf([...moved.keys()], taken.example), origins: [...moved.values()], match };
    });
  }

  const starts = [...classes.map(({ example }) => example), NO_CHARACTER].map((before) => indexOf([SEEKER], before));
  const states: Step[][] = [];
  for (const state of found) {
    states.push(stepsOf(state));
    if (work > WORK_MAX) return undefined;
  }
  return { states: withoutPassingMatches(states), starts };
}

type Closure = Readonly<{ waiting: readonly Waiting[]; match?: Origin; visitCount: number }>;

/** Runs each thread until it needs a character. A match ends all the threads that are worse than it. */
function closureOf(program: Program, threads: readonly number[], holding: number, groups: readonly number[]): Closure {
  const bitOf = (slot: number) => (groups.includes(slot >> 1) ? 1 << (2 * groups.indexOf(slot >> 1) + (slot & 1)) : 0);
  const pending = threads
    .map((instruction, parent) =>
      instruction === SEEKER
        ? { instruction: program.start, parent, slots: bitOf(0) }
        : { instruction, parent, slots: 0 },
    )
    .reverse();
  const visited = new Set<number>();
  const waiting: Waiting[] = [];
  for (let thread = pending.pop(); thread; thread = pending.pop()) {
    if (visited.has(thread.instruction)) continue;
    visited.add(thread.instruction);
    const instruction = program.inst[thread.instruction];
    const { op, out, arg } = instruction;
    if (op === Operation.match) {
      return { waiting, match: { parent: thread.parent, slots: thread.slots | bitOf(1) }, visitCount: visited.size };
    }
    if (takesCharacter(instruction)) waiting.push(thread);
    else if (isChoice(instruction)) pending.push({ ...thread, instruction: arg }, { ...thread, instruction: out });
    else if (op === Operation.capture) pending.push({ ...thread, instruction: out, slots: thread.slots | bitOf(arg) });
    else if (op === Operation.nothing || (op === Operation.assertion && (arg & ~holding) === 0)) {
      pending.push({ ...thread, instruction: out });
    }
  }
  return { waiting, visitCount: visited.size };
}

function assertionsBetween(before: number, after: number): number {
  let bits: number = isWordCharacter(before) === isWordCharacter(after) ? Assertion.noBoundary : Assertion.boundary;
  if (before === NO_CHARACTER) bits |= Assertion.textStart | Assertion.lineStart;
  if (before === NEWLINE) bits |= Assertion.lineStart;
  if (after === NO_CHARACTER) bits |= Assertion.textEnd | Assertion.lineEnd;
  if (after === NEWLINE) bits |= Assertion.lineEnd;
  return bits;
}

/** One character stands for all that the pattern's assertions take alike, so that they share states. */
function plainestLike(before: number, asserted: number): number {
  const seen = (character: number) => assertionsBetween(character, A_SPACE) & asserted;
  return [A_SPACE, A_LETTER, NEWLINE].find((plain) => seen(plain) === seen(before)) ?? NO_CHARACTER;
}

/** A match is not worth noting if the next step is sure to find a better one, as in the midst of `[a-z]+`. */
function withoutPassingMatches(states: readonly (readonly Step[])[]): Step[][] {
  const isSure = states.map((steps) => steps.every(({ match }) => match));
  return states.map((steps) =>
    steps.map((step) => (step.next !== undefined && isSure[step.next] ? { ...step, match: undefined } : step)),
  );
}
