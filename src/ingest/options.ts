// How a file is to be read: Pinot's `recordReader.prop.*` options, and Solera's own.
import type { DecimalSeparator } from "../catalog/values/numbers.ts";
import type { DateOrder } from "../catalog/values/timestamps.ts";
import { SoleraError } from "../errors/errors.ts";

const PREFIX = "recordReader.prop.";

type Option<Value> = Readonly<{ expected: string; read(text: string): Value | undefined }>;

const anyText: Option<string> = { expected: "text", read: (text) => text };
const count: Option<number> = {
  expected: "a whole number",
  read: (text) => (/^\d{1,6}$/.test(text) ? Number(text) : undefined),
};
const flag: Option<boolean> = {
  expected: "true or false",
  read: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : undefined),
};
const character: Option<string> = {
  expected: "one ASCII character",
  read(text) {
    if (text === "\\t") return "\t";
    return text.length === 1 && text < "\x80" && !"\r\n".includes(text) ? text : undefined;
  },
};

function oneOf<const Choice extends string>(...choices: Choice[]): Option<Choice> {
  return {
    expected: choices.map((choice) => JSON.stringify(choice)).join(" or "),
    read: (text) => choices.find((choice) => choice.toLowerCase() === text.toLowerCase()),
  };
}

const OPTIONS = {
  fileFormat: oneOf("default", "EXCEL", "RFC4180", "TDF"),
  header: anyText,
  skipHeader: flag,
  delimiter: character,
  multiValueDelimiter: character,
  multiValueDelimiterEnabled: flag,
  quoteCharacter: character,
  escapeCharacter: character,
  commentMarker: character,
  nullStringValue: anyText,
  ignoreEmptyLines: flag,
  ignoreSurroundingSpaces: flag,
  // Pinot's configs spell these out. Any line end is recognised, and the other two can only ask for what is done anyway.
  recordSeparator: oneOf("\n", "\r\n", "\r", "\\n", "\\r\\n", "\\r"),
  quoteMode: oneOf("MINIMAL", "ALL", "NON_NUMERIC"),
  stopOnError: {
    expected: "true (the table's continueOnError leaves bad rows out)",
    read: (text: string) => flag.read(text) || undefined,
  },

  encoding: anyText,
  skipRows: count,
  unitRows: count,
  footerRows: count,
  allowShortRows: flag,
  decimalSeparator: oneOf<DecimalSeparator>(".", ","),
  dateOrder: oneOf<DateOrder>("DMY", "MDY"),
  firstYear: count,
};

type Name = keyof typeof OPTIONS;

export type ReaderOptions = { readonly [Key in Name]?: ReturnType<(typeof OPTIONS)[Key]["read"]> };

/** Takes the reader's options from a Pinot batch config. A misspelt one would misread the file, so it is refused. */
export function readOptions(batchConfig: Readonly<Record<string, unknown>>): ReaderOptions {
  const entries = Object.entries(batchConfig).filter(([key, value]) => key.startsWith(PREFIX) && value !== null);
  return Object.fromEntries(entries.map(([key, value]) => readOption(key.slice(PREFIX.length), String(value))));
}

function readOption(name: string, text: string): [string, unknown] {
  if (!Object.hasOwn(OPTIONS, name)) {
    throw new SoleraError(
      "badInput",
      `There is no reader option ${name}. There are ${Object.keys(OPTIONS).join(", ")}.`,
    );
  }
  const { expected, read } = OPTIONS[name as Name];
  const value = read(text);
  if (value === undefined) {
    throw new SoleraError("badInput", `The reader option ${name} must be ${expected}, not ${JSON.stringify(text)}.`);
  }
  return [name, value];
}
