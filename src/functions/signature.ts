// Matches the arguments of a call to a declaration's parameters, and casts them.

import { isInteger, isNumeric, isText } from "../columns/classes.ts";
import { arrayOf, type DataType, NULL, typeText, type Value } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { type Dialect, MSE } from "../plan/dialect.ts";
import { type Expression, literal } from "../plan/expression.ts";
import { commonTypeOf } from "./coerce.ts";
import type { ParameterType, Resolver, Signature, TypeName } from "./declare.ts";

type Slot = Readonly<{
  name: string;
  type: ParameterType;
  isLiteral: boolean;
  isOptional: boolean;
  isRepeated: boolean;
  default?: Value;
}>;

/** The cost of passing one type for another. Widening adds the number of steps. */
const Cost = { exact: 0, open: 1, widening: 2, conversion: 100, refused: Number.POSITIVE_INFINITY } as const;
const WIDENING_ORDER = ["INT", "LONG", "DOUBLE", "BIG_DECIMAL", "FLOAT"];

/** The overload whose arguments need the mildest casts, with those casts made and the defaults filled in. */
export function chooseOverload<Overload extends Signature>(
  name: string,
  overloads: readonly Overload[],
  given: readonly Expression[],
  resolver: Resolver,
): { overload: Overload; inputs: Expression[] } {
  const wantsLiteral = (index: number) => overloads.some((overload) => slotAt(slotsOf(overload), index)?.isLiteral);
  const inputs = given.map((input, index) => (wantsLiteral(index) ? resolver.fold(input) : input));
  const overload = cheapest(overloads, inputs, resolver.dialect);
  if (overload) return { overload, inputs: fitted(slotsOf(overload), inputs, resolver) };
  const types = given.map((input) => typeText(input.type)).join(", ");
  const forms = overloads.map((candidate) => signatureText(name, candidate)).join(" or ");
  throw new SoleraError("validation", `${name} cannot take (${types}). Call it as ${forms}.`);
}

export function cheapest<Overload extends Signature>(
  overloads: readonly Overload[],
  inputs: readonly Expression[],
  dialect: Dialect = MSE,
): Overload | undefined {
  const costs = overloads.map((overload) => costOfCall(slotsOf(overload), inputs, dialect));
  const lowest = Math.min(...costs);
  return lowest === Cost.refused ? undefined : overloads[costs.indexOf(lowest)];
}

/** Such as `lpad(text STRING, size INT, [pad STRING = ' '])`. */
export function signatureText(name: string, signature: Signature): string {
  const parameters = slotsOf(signature).map((slot) => {
    const shown = typeof slot.default === "string" ? `'${slot.default}'` : String(slot.default);
    const fallback = slot.default === undefined ? "" : ` = ${shown}`;
    const text = `${slot.name} ${slot.isLiteral ? "constant " : ""}${slot.type}${fallback}${slot.isRepeated ? ", ..." : ""}`;
    return slot.isOptional ? `[${text}]` : text;
  });
  return `${name}(${parameters.join(", ")})`;
}

/** The type that `name` stands for in a call whose `inputs` are already cast. */
export function resolveTypeName(name: TypeName, signature: Signature, inputs: readonly Expression[]): DataType {
  const slots = slotsOf(signature);
  const generic = inputs.flatMap((input, index) => genericPart(slotAt(slots, index), input) ?? []);
  return typeOf(name, generic[0]?.type ?? NULL);
}

function typeOf(name: TypeName, generic: DataType): DataType {
  const [base, suffix] = name.split(" ");
  const element = base === "T" ? generic : ({ name: base } as DataType);
  return suffix ? arrayOf(element) : element;
}

const parsedSlots = new WeakMap<Signature, readonly Slot[]>();

function slotsOf(signature: Signature): readonly Slot[] {
  let slots = parsedSlots.get(signature);
  if (!slots) {
    slots = Object.entries(signature.parameters).map(([name, text]) => ({
      name,
      type: text.replace(/^(\.\.\.)?(literal )?|\?$/g, "") as ParameterType,
      isLiteral: text.includes("literal "),
      isOptional: text.endsWith("?"),
      isRepeated: text.startsWith("..."),
      default: signature.defaults?.[name],
    }));
    parsedSlots.set(signature, slots);
  }
  return slots;
}

function slotAt(slots: readonly Slot[], index: number): Slot | undefined {
  const last = slots.at(-1);
  return slots[index] ?? (last?.isRepeated ? last : undefined);
}

function costOfCall(slots: readonly Slot[], inputs: readonly Expression[], dialect: Dialect): number {
  if (slots.slice(inputs.length).some((slot) => !slot.isOptional)) return Cost.refused;
  let total = 0;
  for (const [index, input] of inputs.entries()) {
    const slot = slotAt(slots, index);
    if (!slot || (slot.isLiteral && (input.kind !== "literal" || input.value === null))) return Cost.refused;
    total += costOfPassing(input.type, slot.type, input.kind === "literal", dialect);
  }
  return total;
}

function costOfPassing(given: DataType, wanted: ParameterType, isLiteral: boolean, dialect: Dialect): number {
  if (given.name === wanted || given.name === "NULL") return Cost.exact;
  if (wanted === "ANY" || wanted === "T") return Cost.open;
  if (given.name === "ARRAY" && wanted.endsWith(" ARRAY")) {
    return costOfPassing(given.element, wanted.split(" ")[0] as TypeName, isLiteral, dialect);
  }
  if (given.name === "ARRAY" || given.name === "MAP" || wanted.endsWith("ARRAY")) return Cost.refused;
  switch (wanted) {
    case "STRING":
    case "JSON":
      return isText(given) ? Cost.open : 2 * Cost.conversion;
    case "BYTES":
      return isText(given) && dialect.readsStringsAsHex ? Cost.conversion : Cost.refused;
    case "BOOLEAN":
      return (isText(given) && isLiteral) || (isNumeric(given) && dialect.convertsFreely)
        ? Cost.conversion
        : Cost.refused;
    case "TIMESTAMP":
      if (isInteger(given)) return Cost.widening + WIDENING_ORDER.length;
      return isText(given) || isNumeric(given) ? Cost.conversion : Cost.refused;
    case "MAP":
      return Cost.refused;
    default:
      return costAsNumber(given, wanted, dialect);
  }
}

function costAsNumber(given: DataType, wanted: ParameterType, dialect: Dialect): number {
  const rank = WIDENING_ORDER.indexOf(wanted);
  if (given.name === "FLOAT" && wanted === "DOUBLE") return Cost.widening;
  if (isInteger(given)) {
    const steps = rank - WIDENING_ORDER.indexOf(given.name === "TIMESTAMP" ? "LONG" : given.name);
    if (steps >= 0) return Cost.widening + steps;
  }
  const converts = isNumeric(given) || isInteger(given) || isText(given);
  if (!converts && !(given.name === "BOOLEAN" && dialect.convertsFreely)) return Cost.refused;
  // Where digits may be lost, DOUBLE loses the fewest, and then LONG.
  return Cost.conversion * (wanted === "DOUBLE" ? 1 : wanted === "LONG" ? 1.25 : 1.5);
}

/** What an argument contributes to the type `T`. */
function genericPart(slot: Slot | undefined, input: Expression): Expression | undefined {
  if (slot?.type === "T") return input;
  if (slot?.type !== "T ARRAY" || input.type.name !== "ARRAY") return undefined;
  return { kind: "call", name: "item", type: input.type.element, inputs: [input] };
}

function fitted(slots: readonly Slot[], given: readonly Expression[], resolver: Resolver): Expression[] {
  const parts = given.flatMap((input, index) => genericPart(slotAt(slots, index), input) ?? []);
  const generic = commonTypeOf(parts, resolver.context);
  const inputs = given.map((input, index) => {
    const wanted = slotAt(slots, index)?.type ?? "ANY";
    if (wanted === "ARRAY" && input.type.name === "NULL") return literal(arrayOf(NULL), null);
    if (wanted === "ANY" || wanted === "ARRAY" || wanted === "MAP" || wanted === input.type.name) return input;
    const type = typeOf(wanted, generic);
    return wanted !== "T" && isText(type) && isText(input.type) ? input : resolver.cast(input, type);
  });
  for (const slot of slots.slice(given.length)) {
    if (slot.default === undefined) break;
    inputs.push(literal(typeOf(slot.type as TypeName, generic), slot.default));
  }
  return inputs;
}
