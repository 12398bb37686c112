// Follows one user's events through the steps of a funnel, in a single pass over them in time order.
import { SoleraError } from "../../errors/errors.ts";
import { canonicalName } from "../declare.ts";

type FunnelOptions = Readonly<{
  /** Repeating the step that was just taken ends an attempt. */
  endsOnRepeat: boolean;
  /** Any event but the next step ends an attempt. */
  endsOnDetour: boolean;
  /** Two steps cannot be taken at one time. */
  needsLaterTime: boolean;
  /** Events that are no step count as detours. */
  keepsAll: boolean;
  /** A longer pause between two events ends all attempts. */
  pauseMax?: bigint;
  statistics: readonly string[];
}>;

export type Funnel = FunnelOptions & Readonly<{ window: bigint; stepCount: number }>;

/** `step` is -1 for an event that is no step. */
type FunnelEvent = Readonly<{ time: bigint; step: number }>;

/** The time of each step that has been taken. */
type Attempt = readonly bigint[];

export type FunnelOutcome = Readonly<{ stepsReached: number; rounds: readonly Attempt[] }>;

const MODES = ["strictdeduplication", "strictorder", "strictincrease", "keepall"];
const STATISTIC = /^(count|avg|median|min|max|percentile(100|\d\d?(\.\d+)?))$/;

export function readFunnelOptions(texts: readonly string[]): FunnelOptions {
  const modes: string[] = [];
  const statistics: string[] = [];
  let pauseMax: bigint | undefined;
  for (const text of texts) {
    const [key, value] = canonicalName(text.replaceAll(" ", "")).split("=");
    const items = (value ?? key).split(",");
    if (key === "maxstepduration" && /^\d+$/.test(value)) pauseMax = BigInt(value) || undefined;
    else if (key === "durationfunctions" && items.every((item) => STATISTIC.test(item))) statistics.push(...items);
    else if ((key === "mode" || !value) && items.every((item) => MODES.includes(item))) modes.push(...items);
    else throw new SoleraError("validation", `'${text}' is not an option of a funnel.`);
  }
  const [endsOnRepeat, endsOnDetour, needsLaterTime, keepsAll] = MODES.map((mode) => modes.includes(mode));
  return { endsOnRepeat, endsOnDetour, needsLaterTime, keepsAll, pauseMax, statistics };
}

/** A completed round uses up its events, so rounds never overlap. */
export function followFunnel(events: readonly FunnelEvent[], funnel: Funnel): FunnelOutcome {
  const rounds: Attempt[] = [];
  let attempts: Attempt[] = [];
  let stepsReached = 0;
  let previousTime: bigint | undefined;
  for (const event of events.toSorted((left, right) => Number(left.time - right.time) || left.step - right.step)) {
    if (funnel.pauseMax && event.time - (previousTime ?? event.time) > funnel.pauseMax) attempts = [];
    previousTime = event.time;
    const advanced = attempts.flatMap((attempt) => advance(attempt, event, funnel));
    attempts = mostPromising(event.step === 0 ? [...advanced, [event.time]] : advanced, event.time);
    for (const attempt of attempts) stepsReached = Math.max(stepsReached, attempt.length);
    const completed = attempts.find((attempt) => attempt.length === funnel.stepCount);
    if (completed) {
      rounds.push(completed);
      attempts = [];
    }
  }
  return { stepsReached, rounds };
}

/** The attempt after `event`, or nothing if it has ended. */
function advance(attempt: Attempt, { time, step }: FunnelEvent, funnel: Funnel): Attempt[] {
  if (time - attempt[0] >= funnel.window) return [];
  if (funnel.endsOnRepeat && step === attempt.length - 1) return [];
  if (step !== attempt.length) return funnel.endsOnDetour ? [] : [attempt];
  return funnel.needsLaterTime && time === attempt.at(-1) ? [attempt] : [[...attempt, time]];
}

/**
 * Of the attempts at one step, the one that began last has the most time left, so the others can go.
 * One that moved just now is kept apart, as it may have to wait for a later time.
 */
function mostPromising(attemptsByStart: readonly Attempt[], now: bigint): Attempt[] {
  const stateOf = (attempt: Attempt) => 2 * attempt.length + Number(attempt.at(-1) === now);
  const latest = new Map(attemptsByStart.map((attempt) => [stateOf(attempt), attempt]));
  return attemptsByStart.filter((attempt) => latest.get(stateOf(attempt)) === attempt);
}
