// Cuts SQL text into tokens, in one pass.
import { SoleraError, type Span } from "../errors/errors.ts";
import { TOKENS_MAX } from "./limits.ts";

export type Token = Readonly<{
  kind: "word" | "quoted" | "string" | "bytes" | "number" | "parameter" | "symbol" | "end";
  /** Without its quotes and escapes. */
  text: string;
  /** What the grammar matches: a word in upper case, or a symbol. Empty for other kinds. */
  key: string;
  span: Span;
  /** The inside of a hint comment that stands just before this token. */
  hint?: Span;
}>;

const SPACE = /\s+|--[^\n\r]*/y;
const WORD = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/uy;
/** Most tokens are these, which nothing else could be taken for. */
const PLAIN_WORD = /[A-Za-z_]\w*(?=[ \n,().=]|$)/y;
/** Spaces and tokens that are no constants. A point is taken only before a name, where it starts no number. */
const PLAIN_TEXT = new RegExp(`(?:${PLAIN_WORD.source}|[\\s,()=*]|\\.(?=[A-Za-z_]))+|${SPACE.source}`, "y");
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy;
const PARAMETER = /\?|\$\d+(?![\p{L}\p{M}\p{N}_$])/uy;
const SYMBOL = /!?~\*?|<<|>>|->>?|<>|!=|<=|>=|==|\|\||::|[-+*/%^&|=<>(),.;[\]]/y;
const STRING_PREFIX = /(?:x|n|u&)?'/iy;
const UNICODE_ESCAPE = /\\(?:\\|\+([\da-f]{6})|([\da-f]{4}))/gi;
const CODE_POINT_MAX = 0x10ffff;

/** The last token is always of kind `end`. */
export function lex(sql: string, start = 0): Token[] {
  return tokensOf(sql, start, SPACE);
}

/** The numbers and strings among the tokens that `lex` gives, found without making most of the others. */
export function constantsIn(sql: string): Token[] {
  return tokensOf(sql, 0, PLAIN_TEXT).filter(({ kind }) => kind === "number" || kind === "string");
}

function tokensOf(sql: string, start: number, skipped: RegExp): Token[] {
  const tokens: Token[] = [];
  let position = start;
  let hint: Span | undefined;
  while (position < sql.length) {
    const space = matchAt(skipped, sql, position);
    if (space) {
      position += space.length;
    } else if (sql.startsWith("/*", position)) {
      const end = sql.indexOf("*/", position + 2);
      if (end < 0) throw mistake("This comment is never closed.", position);
      if (sql[position + 2] === "+") hint = { start: position + 3, end };
      position = end + 2;
    } else {
      if (tokens.length === TOKENS_MAX) {
        throw new SoleraError("resourceLimit", `The query has more than ${TOKENS_MAX} words, values and symbols.`);
      }
      const token = readToken(sql, position);
      tokens.push(hint ? { ...token, hint } : token);
      hint = undefined;
      position = token.span.end;
    }
  }
  tokens.push({ kind: "end", text: "", key: "", span: { start: position, end: position }, hint });
  return tokens;
}

function readToken(sql: string, start: number): Token {
  const plain = (kind: Token["kind"], text: string, key: string): Token => {
    return { kind, text, key, span: { start, end: start + text.length } };
  };
  const plainWord = matchAt(PLAIN_WORD, sql, start);
  if (plainWord) return plain("word", plainWord, plainWord.toUpperCase());
  const number = matchAt(NUMBER, sql, start);
  if (number) return plain("number", number, "");
  const symbol = matchAt(SYMBOL, sql, start);
  if (symbol) return plain("symbol", symbol, symbol);
  const parameter = matchAt(PARAMETER, sql, start);
  if (parameter) return plain("parameter", parameter, "");
  const prefix = matchAt(STRING_PREFIX, sql, start);
  if (prefix) return readString(sql, start, prefix.toUpperCase());
  const word = matchAt(WORD, sql, start);
  if (word) return plain("word", word, word.toUpperCase());
  if (sql[start] === '"') return readQuoted("quoted", sql, start, start);
  if (sql[start] === "`") throw mistake("Names are quoted with double quotes, not backticks.", start);
  throw mistake(`The character ${JSON.stringify([...sql.slice(start, start + 2)][0])} has no meaning here.`, start);
}

function readString(sql: string, start: number, prefix: string): Token {
  const token = readQuoted("string", sql, start, start + prefix.length - 1);
  if (prefix === "X'") {
    const isHex = token.text.length % 2 === 0 && !/[^\da-f]/i.test(token.text);
    if (!isHex) throw mistake("A bytes literal takes pairs of hexadecimal digits.", start);
    return { ...token, kind: "bytes" };
  }
  if (prefix !== "U&'") return token;
  const text = token.text.replace(UNICODE_ESCAPE, (written, long?: string, short?: string) => {
    const digits = long ?? short;
    if (digits === undefined) return "\\";
    const codePoint = Number.parseInt(digits, 16);
    if (codePoint > CODE_POINT_MAX) throw mistake(`${written} is not a Unicode character.`, start);
    return String.fromCodePoint(codePoint);
  });
  return { ...token, text };
}

/** A doubled quote stands for one. */
function readQuoted(kind: "string" | "quoted", sql: string, start: number, opening: number): Token {
  const quote = sql[opening];
  let closing = sql.indexOf(quote, opening + 1);
  while (closing >= 0 && sql[closing + 1] === quote) closing = sql.indexOf(quote, closing + 2);
  if (closing < 0) throw mistake(`This ${kind === "string" ? "string" : "quoted name"} is never closed.`, start);
  const text = sql.slice(opening + 1, closing).replaceAll(quote + quote, quote);
  return { kind, text, key: "", span: { start, end: closing + 1 } };
}

function matchAt(pattern: RegExp, sql: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.test(sql) ? sql.slice(position, pattern.lastIndex) : undefined;
}

function mistake(message: string, start: number): SoleraError {
  return new SoleraError("syntax", message, { span: { start, end: start + 1 } });
}
