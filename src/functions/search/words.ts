// Splits text into words, as Lucene's standard analyzer does with Pinot's settings.

/** Dropped words leave gaps in the positions. */
export type Word = Readonly<{ text: string; position: number }>;

const IDEOGRAPH = String.raw`[\p{Script=Han}\p{Script=Hiragana}]`;
const RUN = String.raw`[[\p{L}\p{N}\p{M}_]--${IDEOGRAPH}]+`;
/** As in `it's` and `3.14`. */
const JOINER = String.raw`(?<=\p{L})['’.:](?=\p{L})|(?<=\d)[.,;'](?=\d)`;
const WORD = new RegExp(`${IDEOGRAPH}|${RUN}(?:(?:${JOINER})${RUN})*`, "gv");

const STOP_WORDS = new Set(
  (
    "a an and are as at be but by for if in into is it no not of on or such " +
    "than that the their then there these they this those to was will with"
  ).split(" "),
);

/** Most rows lack what a query looks for, which shows without splitting them. */
export class SearchedText {
  private readonly lowerCase: string;
  private split: readonly Word[] | undefined;

  constructor(text: string) {
    this.lowerCase = text.toLowerCase();
  }

  get words(): readonly Word[] {
    this.split ??= wordsOf(this.lowerCase);
    return this.split;
  }

  mayHave({ text }: Word): boolean {
    return this.lowerCase.includes(text);
  }
}

export function wordsOf(text: string): Word[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words.map((word, position) => ({ text: word, position })).filter((word) => !STOP_WORDS.has(word.text));
}
