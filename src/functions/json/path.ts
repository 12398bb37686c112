// JSON paths: RFC 9535, plus the looser spellings that Pinot's users write.
import type * as JsonP3 from "json-p3";
import { SoleraError } from "../../errors/errors.ts";
import { lazyLibrary } from "../library.ts";
import { regexOf } from "../regex/compile.ts";
import { childOf, isList, isRecord, type Json, parseRounded, withExactNumbers } from "./document.ts";

export type Location = readonly (string | number)[];

/** Only plain keys, indexes from the start, and at most one `[*]`, which `inner` follows. */
export type PlainPath = Readonly<{ steps: Location; inner?: Location }>;

export type JsonPath = Readonly<{
  plain?: PlainPath;
  /** Where the matches are. None if `text` is not JSON. */
  locate(text: string): Location[];
  /** The match, or a list of them if the path can have several. Nothing if there is none, or it is null. */
  read(text: string): Json | undefined;
}>;

const NESTING_MAX = 1000;
const INDEX_MAX = 2 ** 31 - 1;
/** Other keys are written with escapes, or have no first letter for a kernel to look for. */
const PLAIN_KEY = /^[^"\\]+$/;
const LENGTH_CALL = /\.(length|size)\(\)$/;

const library = lazyLibrary<typeof JsonP3>("json-p3");
let environment: JsonP3.JSONPathEnvironment | undefined;

export function compilePath(source: string): JsonPath {
  const takesLength = LENGTH_CALL.test(source);
  const query = refusingBadPath(source, () => {
    environment ??= createEnvironment();
    return environment.compile(standardized(source.replace(LENGTH_CALL, "")));
  });
  const isSingular = query.singularQuery();
  const locationsIn = (document: Json) =>
    refusingBadPath(source, () => query.query(document as JsonP3.JSONValue).locations());
  return {
    plain: takesLength ? undefined : plainStepsOf(query),
    locate(text) {
      const document = parseRounded(text);
      return document === undefined ? [] : locationsIn(document);
    },
    read(text) {
      // Filters compare doubles, so the exact document only supplies the values.
      const rounded = parseRounded(text);
      if (rounded === undefined) return undefined;
      const exact = withExactNumbers(rounded, text);
      const matches = locationsIn(rounded).map((location) => location.reduce<Json | undefined>(childOf, exact) ?? null);
      const values = takesLength ? matches.map(lengthOf) : matches;
      return isSingular ? (values[0] ?? undefined) : values;
    },
  };
}

/** Keeps the last path, for a function whose path is not a constant but seldom changes. */
export function pathCompiler(): (source: string) => JsonPath {
  let last: readonly [string, JsonPath] | undefined;
  return (source) => {
    if (last?.[0] !== source) last = [source, compilePath(source)];
    return last[1];
  };
}

/** The library's own `match` and `search` backtrack, so a pattern could stall a thread. */
function createEnvironment(): JsonP3.JSONPathEnvironment {
  const { JSONPathEnvironment, FunctionExpressionType } = library();
  const created = new JSONPathEnvironment({ maxRecursionDepth: NESTING_MAX });
  for (const name of ["match", "search"]) {
    created.functionRegister.set(name, {
      argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
      returnType: FunctionExpressionType.LogicalType,
      call(text, pattern) {
        if (typeof text !== "string" || typeof pattern !== "string") return false;
        return name === "match" ? regexOf(pattern).matches(text) : regexOf(pattern).test(text);
      },
    });
  }
  return created;
}

/** Allows a missing `$`, a dot before a bracket, and any key after a dot. */
function standardized(source: string): string {
  const rooted = source.startsWith("$") ? source : `$.${source}`;
  let depth = 0;
  return rooted.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[[\]]|\.\.?[^.[\]'"]*/g, (token, offset: number) => {
    depth += Number(token === "[") - Number(token === "]");
    const [, dots, key] = /^(\.\.?)(.*)$/s.exec(token) ?? [];
    if (depth > 0 || !dots || key === "*") return token;
    if (key === "") return dots === "." && rooted[offset + 1] === "[" ? "" : token;
    return `${dots === ".." ? dots : ""}[${JSON.stringify(key)}]`;
  });
}

function refusingBadPath<T>(source: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof library().JSONPathError)) throw error;
    throw new SoleraError("validation", `The JSON path '${source}' cannot be followed: ${error.message}.`);
  }
}

function plainStepsOf({ segments }: JsonP3.JSONPathQuery): PlainPath | undefined {
  const runs: (string | number)[][] = [[]];
  for (const segment of segments) {
    const { name, index = -1 } = segment.selectors[0] as { name?: string; index?: number };
    const isPlain = name === undefined ? index >= 0 && index <= INDEX_MAX : PLAIN_KEY.test(name);
    if (segment.selectors.length > 1 || String(segment).startsWith("..")) return undefined;
    if (String(segment.selectors[0]) === "*") runs.push([]);
    else if (isPlain) runs[runs.length - 1].push(name ?? index);
    else return undefined;
  }
  return runs.length <= 2 ? { steps: runs[0], inner: runs[1] } : undefined;
}

function lengthOf(value: Json): Json {
  if (isList(value)) return value.length;
  return isRecord(value) ? Object.keys(value).length : null;
}
