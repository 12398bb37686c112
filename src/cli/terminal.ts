// Results go to standard output; notes and progress go to standard error.

/** Control characters, and those that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const CLEAR_LINE = "\r\u001b[K";
const PROGRESS_INTERVAL_MS = 100;

let progressShownMs: number | undefined;

/** Resolves once the text is written, so that a slow reader slows the writer. */
export function print(text: string): Promise<void> {
  clearProgress();
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
}

export function note(message: string): void {
  clearProgress();
  process.stderr.write(`${message.split("\n").map(printable).join("\n")}\n`);
}

/** One line that is redrawn in place, on a terminal only. */
export function showProgress(activity: string, fraction?: number): void {
  const nowMs = performance.now();
  const isUnderWay = fraction !== undefined && fraction < 1;
  if (!process.stderr.isTTY || (isUnderWay && nowMs - (progressShownMs ?? 0) < PROGRESS_INTERVAL_MS)) return;
  progressShownMs = nowMs;
  const percent = fraction === undefined ? "..." : ` ${Math.floor(fraction * 100)}%`;
  process.stderr.write(`${CLEAR_LINE}${printable(activity)}${percent}`);
}

/** Spells out the characters that a terminal would act on. */
export function printable(text: string): string {
  const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNPRINTABLE, (character) => SHORT_ESCAPES[character] ?? spell(character));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

function clearProgress(): void {
  if (progressShownMs !== undefined) process.stderr.write(CLEAR_LINE);
  progressShownMs = undefined;
}
