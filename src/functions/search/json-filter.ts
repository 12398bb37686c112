// The filters of JSON_MATCH: SQL conditions over JSON paths, in which every `[*]` of one array is the same element.
import { compareDecimals } from "../../columns/decimal.ts";
import { SoleraError } from "../../errors/errors.ts";
import { parseTerm } from "../../sql/parse.ts";
import type { Term } from "../../sql/syntax.ts";
import { compareTexts } from "../collections/order.ts";
import { childOf, isList, isRecord, type Json, textOf } from "../json/document.ts";
import { readDecimal } from "../numbers/decimals.ts";
import { compileWildcards, matchingWhole, type TextTest } from "./patterns.ts";

/** Steps from the root, or from the chosen element of `parent`. */
export type Place = Readonly<{ parent?: Wildcard; steps: readonly (string | number)[] }>;

/** The place of an array. Paths that agree up to a `[*]` share one of these. */
type Wildcard = Place;

export type Constant = Readonly<{ text: string; isNumber: boolean }>;

/** What a test asks of a value that is no array or object. With `wanted` false, it must fail the comparison. */
export type Comparison = Readonly<{ name: string; constants: readonly Constant[]; wanted: boolean }>;

export type Filter = Readonly<{ wildcards: readonly Wildcard[] }> &
  (
    | Readonly<{ kind: "test"; place: Place; test: (value: Json) => boolean; comparison?: Comparison }>
    | Readonly<{ kind: "and" | "or" | "not"; inputs: readonly Filter[] }>
  );

/** The element that each wildcard stands for at the moment. The key `undefined` has the document. */
type Choices = Map<Wildcard | undefined, Json | undefined>;

const ORDER_TESTS: Readonly<Record<string, (order: number) => boolean>> = {
  equals: (order) => order === 0,
  notEquals: (order) => order !== 0,
  less: (order) => order < 0,
  lessOrEqual: (order) => order <= 0,
  greater: (order) => order > 0,
  greaterOrEqual: (order) => order >= 0,
};
const STEP = /\[(\*|\d*)\]|\[(['"])(.*?)\2\]|[^.[]+/g;

export function readJsonFilter(text: string): Filter {
  return new FilterReader(text).read(parsed(text));
}

export function compileJsonFilter(text: string): (document: Json) => boolean {
  const filter = readJsonFilter(text);
  return (document) => holds(filter, new Map([[undefined, document]]));
}

/** The position of a syntax error is within the filter, so it must not be shown as one in the query. */
function parsed(text: string): Term {
  try {
    return parseTerm(text);
  } catch (error) {
    if (!(error instanceof SoleraError)) throw error;
    throw new SoleraError("validation", `The filter '${text}' cannot be read. ${error.message}`);
  }
}

/** Whether some choice of elements, for the wildcards that have none yet, satisfies the filter. */
function holds(filter: Filter, choices: Choices): boolean {
  if (filter.kind === "test") {
    const open = filter.wildcards.find((wildcard) => !choices.has(wildcard));
    if (open) return someElement(open, choices, () => holds(filter, choices));
    const value = valueAt(filter.place, choices) ?? null;
    return value !== null && filter.test(value);
  }
  if (filter.kind === "and") return allHold(filter.inputs, choices);
  return filter.inputs.some((input) => holds(input, choices)) === (filter.kind === "or");
}

/** Terms that share no open wildcard are settled apart, so that unrelated arrays are not multiplied. */
function allHold([first, ...others]: readonly Filter[], choices: Choices): boolean {
  if (!first) return true;
  const linked = [first];
  const isOpenInLinked = (wildcard: Wildcard) =>
    !choices.has(wildcard) && linked.some((term) => term.wildcards.includes(wildcard));
  const shared = others.flatMap((term) => term.wildcards).find(isOpenInLinked);
  if (!shared) return holds(first, choices) && allHold(others, choices);
  const apart = new Set(others);
  for (let size = 0; size < linked.length; ) {
    size = linked.length;
    for (const term of apart) {
      if (term.wildcards.some(isOpenInLinked) && apart.delete(term)) linked.push(term);
    }
  }
  return someElement(shared, choices, () => allHold(linked, choices)) && allHold([...apart], choices);
}

/** An array with no elements still gives one choice, in which its paths have no value. */
function someElement(wildcard: Wildcard, choices: Choices, test: () => boolean): boolean {
  const array = valueAt(wildcard, choices);
  const isFound = (isList(array) && array.length > 0 ? array : [undefined]).some((element) => {
    choices.set(wildcard, element);
    return test();
  });
  choices.delete(wildcard);
  return isFound;
}

function valueAt({ parent, steps }: Place, choices: Choices): Json | undefined {
  return steps.reduce<Json | undefined>(childOf, choices.get(parent));
}

class FilterReader {
  private readonly wildcards = new Map<string, Wildcard>();

  constructor(private readonly text: string) {}

  read(term: Term): Filter {
    const { name, inputs } = this.operation(term);
    if (name === "and" || name === "or")
      return combined(
        name,
        inputs.map((input) => this.read(input)),
      );
    if (name === "isNull") return combined("not", [this.test(inputs[0], () => true)]);
    if (name !== "not") return this.comparison(name, inputs, true);
    const negated = this.operation(inputs[0]);
    if (negated.name === "isNull") return this.test(negated.inputs[0], () => true);
    // Like `!=`, NOT IN asks for a value that differs.
    return negated.name === "in"
      ? this.comparison("in", negated.inputs, false)
      : combined("not", [this.read(inputs[0])]);
  }

  private operation(term: Term): Readonly<{ name: string; inputs: readonly Term[] }> {
    if (term.kind === "operator") return term;
    return term.kind === "call" && term.key === "regexplike"
      ? { name: term.key, inputs: term.inputs }
      : this.refuse(term);
  }

  private comparison(name: string, [path, ...operands]: readonly Term[], wanted: boolean): Filter {
    if (operands.length === 0) this.refuse(path);
    const constants = operands.map((operand) => ({
      text: this.constant(operand),
      isNumber: operand.kind === "number",
    }));
    const test = textTest(name, constants) ?? this.refuse(path);
    const filter = this.test(path, (value) => !isList(value) && !isRecord(value) && test(textOf(value)) === wanted);
    return { ...filter, comparison: { name, constants, wanted } };
  }

  private constant(term: Term): string {
    if (term.kind === "string" || term.kind === "number") return term.text;
    return term.kind === "truth" && term.value !== null ? String(term.value) : this.refuse(term);
  }

  private test(path: Term, test: (value: Json) => boolean): Filter & { kind: "test" } {
    if (path?.kind !== "name") return this.refuse(path);
    const source = path.parts
      .map((part) => part.text)
      .join(".")
      .replace(/^\$(?![^.[])/, "");
    const wildcards: Wildcard[] = [];
    let steps: (string | number)[] = [];
    let prefix = "";
    for (const [token, index, , quotedKey] of source.matchAll(STEP)) {
      if (index === "*" || index === "") {
        prefix += JSON.stringify(steps);
        wildcards.push(this.wildcards.getOrInsert(prefix, { parent: wildcards.at(-1), steps }));
        steps = [];
      } else steps.push(index ? Number(index) : (quotedKey ?? token));
    }
    return { kind: "test", wildcards, place: { parent: wildcards.at(-1), steps }, test };
  }

  private refuse(term: Term | undefined): never {
    const part = this.text.slice(term?.span.start, term?.span.end);
    throw new SoleraError("validation", `A filter compares double-quoted paths with constants, but has ${part}.`);
  }
}

function textTest(name: string, constants: readonly Constant[]): TextTest | undefined {
  const texts = constants.map(({ text }) => text);
  if (name === "regexplike") return matchingWhole(texts[0], texts[1]);
  if (/^i?like$/.test(name))
    return compileWildcards(texts[0], { anyRun: "%", anyCharacter: "_", escape: texts[1] ?? "\\" });
  const orders = constants.map(orderAgainst);
  if (name === "in") return (text) => orders.some((order) => order(text) === 0);
  if (name === "between") return (text) => orders[0](text) >= 0 && orders[1](text) <= 0;
  return Object.hasOwn(ORDER_TESTS, name) ? (text) => ORDER_TESTS[name](orders[0](text)) : undefined;
}

function combined(kind: "and" | "or" | "not", inputs: readonly Filter[]): Filter {
  return { kind, inputs, wildcards: [...new Set(inputs.flatMap((input) => input.wildcards))] };
}

/** How a value's text stands to a constant. NaN if the constant is a number and the text is not. */
export function orderAgainst({ text: constant, isNumber }: Constant): (text: string) => number {
  if (!isNumber) return (text) => compareTexts(text, constant);
  const number = Number(constant);
  return (text) => {
    const difference = text.trim() === "" ? Number.NaN : Number(text) - number;
    if (difference !== 0 || text === constant) return difference;
    const [left, right] = [text, constant].map(readDecimal);
    return left && right ? compareDecimals(left, right) : Number.NaN;
  };
}
