// The functions that read a JSON document at a path.

import { isCollection, isFloating, isText } from "../../columns/classes.ts";
import { arrayOf, BOOLEAN, type DataType, DOUBLE, LONG, STRING, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { excerpt } from "../../errors/excerpt.ts";
import { type Call, type Expression, FALSE, literal, TRUE, textLiteral } from "../../plan/expression.ts";
import { typeNamed } from "../coerce.ts";
import {
  constantOf,
  type Description,
  type Functions,
  internal,
  type Resolver,
  type ScalarFunction,
  scalar,
  type TypeName,
} from "../declare.ts";
import { readOptions } from "../search/options.ts";
import { isList, isRecord, type Json } from "./document.ts";
import { fromJson, fromJsonOrNull, itemsOf, prepareElements, prepareExtraction, prepareItems } from "./extract.ts";
import { compilePath, type Location, pathCompiler } from "./path.ts";

const AT_PATH = { json: "ANY", path: "STRING" } as const;
const AT_CONSTANT_PATH = { json: "STRING", path: "literal STRING" } as const;

export const extractors: Functions = {
  jsonExtractScalar: scalar({
    summary:
      "The value at `path` as `type`, such as `'LONG'` or `'STRING_ARRAY'`. Where there is none, it gives " +
      "`otherwise` or fails; an array is empty instead. Paths are those of RFC 9535, and `.length()`.",
    aliases: ["jsonExtractScalarFast", "jsonExtractScalarFirstMatch", "jsonExtractIndex"],
    parameters: { json: "ANY", path: "literal STRING", type: "literal STRING", otherwise: "ANY?" },
    example: [`jsonExtractScalar('{"a": [1, 9007199254740993]}', '$.a[1]', 'LONG')`, 9007199254740993n],
    expand: extractScalar,
  }),
  jsonExtractKey: scalar({
    summary: "The paths of all matches. `options` may hold `maxDepth=n` and `dotNotation=true`, separated by `;`.",
    parameters: { json: "STRING", path: "literal STRING", options: "literal STRING?" },
    defaults: { options: "" },
    returns: "STRING ARRAY",
    example: [`jsonExtractKey('{"a": {"b": 1, "c": 2}}', '$.a.*')`, ["$['a']['b']", "$['a']['c']"]],
    check: extractKeys,
    specialize: extractKeys,
  }),
  jsonPathString: typedExtractor("String", STRING, [`jsonPathString('{"a": "x"}', '$.b', 'none')`, "none"]),
  jsonPathLong: typedExtractor("Long", LONG, [`jsonPathLong('{"a": [4, 5]}', '$.a[1]')`, 5]),
  jsonPathDouble: typedExtractor("Double", DOUBLE, [`jsonPathDouble('{"a": "2.5"}', '$.a')`, 2.5]),
  jsonPath: scalar({
    summary: "The value at `path` as text, or NULL. Directly inside `jsonFormat`, a string keeps its quotes.",
    parameters: AT_PATH,
    example: [`jsonPath('{"a": {"b": true}}', '$.a')`, '{"b":true}'],
    expand: ([json, path], resolver) => resolver.apply("jsonValueAt", asDocument(json, resolver), path),
  }),
  jsonPathArray: scalar({
    summary:
      "The elements or matches at `path` as texts, or NULL. Directly inside `jsonFormat`, they keep their types.",
    parameters: AT_PATH,
    example: [`jsonPathArray('[{"n": "a"}, {"n": "b"}]', '$[*].n')`, ["a", "b"]],
    expand: ([json, path], resolver) => resolver.apply("jsonItemsAt", asDocument(json, resolver), path, FALSE),
  }),
  jsonPathArrayDefaultEmpty: scalar({
    summary: "`jsonPathArray`, but empty in place of NULL.",
    parameters: AT_PATH,
    example: [`jsonPathArrayDefaultEmpty('{}', '$.a')`, []],
    expand: ([json, path], resolver) => resolver.apply("jsonItemsAt", asDocument(json, resolver), path, TRUE),
  }),
  jsonStringToArray: scalar({
    summary: "`jsonPathArray` of the whole document.",
    parameters: { json: "STRING" },
    example: [`jsonStringToArray('[1, "b"]')`, ["1", "b"]],
    expand: ([json], { apply }) => apply("jsonItemsAt", json, textLiteral("$"), FALSE),
  }),
  jsonPathExists: scalar({
    summary: "Whether `path` matches a value other than null.",
    parameters: AT_PATH,
    example: [`jsonPathExists('{"a": null}', '$.a')`, false],
    expand([input, path], resolver) {
      const { apply } = resolver;
      const json = asDocument(input, resolver);
      const plain = path.kind === "literal" && path.value !== null ? compilePath(constantOf(path)).plain : undefined;
      if (!plain || plain.inner) return apply("jsonHasValueAt", json, path);
      const isFound = apply("not", apply("isNull", apply("jsonTextAt", json, path, TRUE)));
      return apply("case", apply("isNull", json), literal(BOOLEAN, null), isFound);
    },
  }),

  jsonHasValueAt: internal({
    parameters: { json: "STRING", path: "STRING" },
    returns: "BOOLEAN",
    canFail: false,
    check: checkPath,
    specialize() {
      const pathOf = pathCompiler();
      return (json: string, source: string) => {
        const path = pathOf(source);
        return path.read(json) !== undefined && path.locate(json).length > 0;
      };
    },
  }),
  jsonValueAt: valueReader("STRING", (value) => fromJson(value, STRING)),
  jsonSourceAt: valueReader("JSON", (value) => (value === undefined ? null : JSON.stringify(value))),
  jsonItemsAt: itemsReader("STRING ARRAY", (items) => items.map((item) => fromJson(item, STRING))),
  jsonItemsSourceAt: itemsReader("JSON", JSON.stringify),
  jsonTextAt: plainReader("STRING"),
  jsonLongAt: plainReader("LONG"),
  jsonDoubleAt: plainReader("DOUBLE"),
  jsonDocumentsAt: internal({ parameters: AT_CONSTANT_PATH, returns: "STRING ARRAY", kernel: prepareItems }),
  /** NULL for an array or an object. */
  jsonScalarAt: internal({
    parameters: AT_CONSTANT_PATH,
    returns: "STRING",
    makesNulls: true,
    kernel: (call, constants) =>
      prepareExtraction(call, constants, (value) =>
        isList(value) || isRecord(value) ? null : fromJson(value, STRING),
      ),
  }),
  /** `otherwise` stands for null elements, and gives their type. */
  jsonElementsAt: internal({
    parameters: { ...AT_CONSTANT_PATH, otherwise: "ANY" },
    returns: (inputs) => arrayOf(inputs[2].type),
    handlesNulls: true,
    check: checkPath,
    canFail: true,
    kernel: prepareElements,
  }),
  castOrNull: internal({
    parameters: { text: "STRING", example: "literal ANY" },
    returns: (inputs) => inputs[1].type,
    canFail: false,
    specialize:
      ({ type }) =>
      (text: string) =>
        fromJsonOrNull(text, type),
  }),
  jsonMissing: internal({
    parameters: AT_CONSTANT_PATH,
    returns: "STRING",
    evaluate(json: string, path: string) {
      const shown = excerpt(json);
      throw new SoleraError("execution", `There is no value at ${path} in ${shown}. Give jsonExtractScalar a default.`);
    },
  }),
};

/** Arrays and maps are read as the JSON that they would be written as. */
export function asDocument(input: Expression, { apply }: Resolver): Expression {
  if (input.type.name === "BYTES") return apply("fromUtf8", input);
  return isCollection(input.type) ? apply("jsonFormat", input) : input;
}

function extractScalar([input, path, typeName, otherwise]: readonly Expression[], resolver: Resolver): Expression {
  const { apply, cast } = resolver;
  const json = asDocument(input, resolver);
  const [, name, arraySuffix] = /^(.*?)(_ARRAY)?$/is.exec(constantOf(typeName)) ?? [];
  const type = typeNamed(name, [], false);
  const missing = literal(type, null);
  // Tools quote every default, and so write NULL as text.
  const meansNull = otherwise?.kind === "literal" && otherwise.value === "null" && !isText(type);
  const fallback = meansNull ? missing : otherwise && cast(otherwise, type);
  if (arraySuffix) return apply("jsonElementsAt", json, path, fallback ?? missing);
  const value = cast(apply(readerFor(type), json, path, FALSE), type);
  if (!fallback) return apply("coalesce", value, cast(apply("jsonMissing", json, path), type));
  return apply("coalesce", value, apply("case", apply("isNull", json), missing, fallback));
}

function readerFor(type: DataType): string {
  if (type.name === "INT" || type.name === "LONG") return "jsonLongAt";
  return isFloating(type) ? "jsonDoubleAt" : "jsonTextAt";
}

function typedExtractor(suffix: string, type: DataType, example: Description["example"]): ScalarFunction {
  return scalar({
    summary: `The value at \`path\` as a ${type.name}. Where there is none, or it does not convert, \`otherwise\` or NULL.`,
    aliases: [`jsonPath${suffix}Fast`, `jsonPath${suffix}FirstMatch`],
    parameters: { ...AT_PATH, otherwise: "ANY?" },
    example,
    expand([input, path, otherwise], resolver) {
      const { apply, cast } = resolver;
      const json = asDocument(input, resolver);
      const value =
        path.kind === "literal" && path.value !== null
          ? apply(readerFor(type), json, path, TRUE)
          : apply("castOrNull", apply("jsonValueAt", json, path), cast(literal(LONG, 0n), type));
      return otherwise ? apply("coalesce", value, cast(otherwise, type)) : value;
    },
  });
}

function plainReader(returns: "STRING" | "LONG" | "DOUBLE"): ScalarFunction {
  const parameters = { ...AT_CONSTANT_PATH, isLenient: "literal BOOLEAN" } as const;
  return internal({
    parameters,
    returns,
    check: checkPath,
    makesNulls: true,
    canFail: returns !== "STRING",
    kernel: (call, constants) =>
      prepareExtraction(call, constants, constantOf(call.inputs[2]) ? fromJsonOrNull : fromJson),
  });
}

function valueReader(returns: TypeName, show: (value: Json | undefined) => Value): ScalarFunction {
  return internal({
    parameters: { json: "STRING", path: "STRING" },
    returns,
    canFail: false,
    check: checkPath,
    specialize() {
      const pathOf = pathCompiler();
      return (json: string, path: string) => show(pathOf(path).read(json));
    },
  });
}

function itemsReader(returns: TypeName, show: (items: readonly Json[]) => Value): ScalarFunction {
  return internal({
    parameters: { json: "STRING", path: "STRING", isNeverNull: "literal BOOLEAN" },
    returns,
    handlesNulls: true,
    canFail: false,
    check: checkPath,
    specialize() {
      const pathOf = pathCompiler();
      return (json: string | null, path: string | null, isNeverNull: boolean) => {
        const items = json === null || path === null ? undefined : itemsOf(pathOf(path).read(json));
        return items || isNeverNull ? show(items ?? []) : null;
      };
    },
  });
}

function checkPath({ inputs: [, path] }: Call): void {
  if (path.kind === "literal" && path.value !== null) compilePath(constantOf(path));
}

function extractKeys({ inputs }: Call): (json: string) => string[] {
  const source = constantOf<string>(inputs[1]);
  // These are Pinot's spellings of "every key".
  const path = compilePath(["", "$..", "$..**"].includes(source) ? "$..*" : source);
  const options = readOptions(constantOf(inputs[2]), { maxDepth: /^-?\d+$/, dotNotation: /^(true|false)$/i });
  const depthMax = Number(options.maxDepth ?? -1);
  const show = options.dotNotation?.toLowerCase() === "true" ? (location: Location) => location.join(".") : bracketed;
  return (json) =>
    path
      .locate(json)
      .filter((location) => depthMax < 0 || location.length <= depthMax)
      .map(show);
}

function bracketed(location: Location): string {
  return `$${location.map((step) => (typeof step === "number" ? `[${step}]` : `['${step}']`)).join("")}`;
}
