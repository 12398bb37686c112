// The runtime's own regular expressions are some twenty times quicker than RE2's, but backtrack. They get just the
// patterns that mean the same to both, on texts so short that backtracking costs a bounded amount for each character.

/** `textLengthMax` is the longest text on which it may run. */
export type TameRegex = Readonly<{ regex: RegExp; groupCount: number; textLengthMax: number }>;

/** The most ways in which a match may be tried from one position. */
const ATTEMPTS_MAX = 2 ** 16;

const ESCAPED = String.raw`\\[dwnrt.*+?^$(){}[\]|\\/]`;
const CLASS_MEMBER = `[A-Za-z0-9]-[A-Za-z0-9]|${ESCAPED}|[ !"#$%'()*+,./0-9:;<=>?@A-Z_a-z{|}~]`;
const CHARACTER = String.raw`\[\^?(?:${CLASS_MEMBER})+-?\]|${ESCAPED}|\\[DWsS]|[^\\[\](){}*+?^$|\ud800-\udfff]`;
/** Only single characters may repeat, so no repetition holds another. */
const TOKEN = new RegExp(
  String.raw`(?<character>${CHARACTER})(?<repeat>(?:[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??)?|\((?:\?:)?|[)^$|]`,
  "gy",
);
/** Where the two disagree on which characters are meant. */
const RESPELLED = new Map([
  [".", String.raw`[^\n]`],
  [String.raw`\s`, String.raw`[\t\n\f\r ]`],
  [String.raw`\S`, String.raw`[^\t\n\f\r ]`],
]);

/** For a pattern that RE2 has accepted. */
export function tameRegex(pattern: string, ignoresCase: boolean): TameRegex | undefined {
  const tokens = [...pattern.matchAll(TOKEN)];
  if (tokens.reduce((length, [token]) => length + token.length, 0) < pattern.length) return undefined;
  const repeats = tokens.flatMap(({ groups }) => groups?.repeat ?? []).filter((repeat) => !/^\{\d+\}/.test(repeat));
  const optionalCount = repeats.filter((repeat) => repeat[0] === "?").length;
  const choiceCount = optionalCount + tokens.filter(([token]) => token === "|").length;
  const source = tokens.map(([token, character, repeat = ""]) =>
    character ? (RESPELLED.get(character) ?? character) + repeat : token,
  );
  return {
    regex: new RegExp(source.join(""), ignoresCase ? "giu" : "gu"),
    groupCount: tokens.filter(([token]) => token === "(").length,
    textLengthMax: longestText(repeats.length - optionalCount, ATTEMPTS_MAX / 2 ** choiceCount),
  };
}

/** `repeatCount` repetitions can share n characters in (n + repeatCount) choose repeatCount ways. */
function longestText(repeatCount: number, attemptsMax: number): number {
  if (attemptsMax < 1) return -1;
  if (repeatCount === 0) return Number.POSITIVE_INFINITY;
  let length = 0;
  for (let ways = 1 + repeatCount; ways <= attemptsMax; ways *= (length + 1 + repeatCount) / (length + 1)) length++;
  return length;
}

/** Steps through a text's matches as RE2's matcher does. */
export class TameMatcher {
  private match: RegExpExecArray | null = null;
  private position = 0;

  constructor(
    private readonly tame: TameRegex,
    private readonly text: string,
  ) {}

  find(): boolean {
    const { regex } = this.tame;
    regex.lastIndex = this.position;
    this.match = regex.exec(this.text);
    if (!this.match) return false;
    const end = this.end();
    const isBeforePair = (this.text.codePointAt(end) ?? 0) > 0xffff;
    this.position = end > this.start() ? end : end + (isBeforePair ? 2 : 1);
    return true;
  }

  start(): number {
    return this.match?.index ?? 0;
  }

  end(): number {
    return this.start() + (this.match?.[0].length ?? 0);
  }

  groupCount(): number {
    return this.tame.groupCount;
  }

  group(group: number | string = 0): string | null {
    if (typeof group === "string" || group < 0) throw new Error(`there is no group ${group}`);
    return this.match?.[group] ?? null;
  }
}
