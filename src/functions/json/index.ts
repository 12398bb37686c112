// Functions that read and write JSON.
import type { Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Functions, internal, scalar } from "../declare.ts";
import { childOf, isList, isRecord, parseExact, parseRounded, textOf, toJson } from "./document.ts";
import { asDocument, extractors } from "./extractors.ts";

/** Pinot's untyped values are text here, so `jsonFormat` reads them again in their JSON form. */
const SOURCE_READERS = new Map([
  ["jsonValueAt", "jsonSourceAt"],
  ["jsonItemsAt", "jsonItemsSourceAt"],
]);

export const functions: Functions = {
  ...extractors,
  jsonFormat: scalar({
    summary: "The value as JSON text.",
    aliases: ["toJsonMapStr"],
    parameters: { value: "ANY" },
    returns: "STRING",
    example: ["jsonFormat(ARRAY['a', NULL])", '["a",null]'],
    expand([value], { apply }) {
      const reader = value.kind === "call" && SOURCE_READERS.get(value.name);
      return reader ? apply(reader, ...value.inputs) : apply("valueToJson", value);
    },
  }),
  valueToJson: internal({
    parameters: { value: "ANY" },
    returns: "STRING",
    canFail: false,
    specialize:
      ({ inputs }) =>
      (value: Value) =>
        JSON.stringify(toJson(value, inputs[0].type)),
  }),
  isJson: scalar({
    summary: "Whether `text` is one JSON value.",
    parameters: { text: "STRING" },
    returns: "BOOLEAN",
    example: ["isJson('{\"a\": }')", false],
    canFail: false,
    evaluate: (text: string) => parseRounded(text) !== undefined,
  }),
  jsonStringToListOrMap: scalar({
    summary: "The text as JSON if it is an array or an object, and otherwise NULL.",
    aliases: ["jsonStringToMap", "jsonExtractObject"],
    parameters: { text: "STRING" },
    returns: "JSON",
    example: ["jsonStringToMap('{ \"a\": 1 }')", '{"a":1}'],
    evaluate(text: string) {
      const document = parseExact(text);
      return isList(document) || isRecord(document) ? JSON.stringify(document) : null;
    },
  }),
  jsonKeyValueArrayToMap: scalar({
    summary: "A JSON object, from a JSON array of objects that each hold a key and a value.",
    parameters: { json: "ANY", keyName: "STRING?", valueName: "STRING?" },
    defaults: { keyName: "key", valueName: "value" },
    example: [`jsonKeyValueArrayToMap('[{"key": "a", "value": 1}]')`, '{"a":1}'],
    expand: ([json, ...names], resolver) => resolver.apply("jsonPairsToObject", asDocument(json, resolver), ...names),
  }),
  jsonPairsToObject: internal({
    parameters: { json: "STRING", keyName: "STRING", valueName: "STRING" },
    returns: "JSON",
    evaluate(json: string, keyName: string, valueName: string) {
      const pairs = parseExact(json);
      if (!isList(pairs)) throw new SoleraError("execution", "jsonKeyValueArrayToMap takes a JSON array.");
      const entries = pairs.flatMap((pair) => {
        const key = childOf(pair, keyName) ?? null;
        return key === null ? [] : [[textOf(key), childOf(pair, valueName) ?? null]];
      });
      return JSON.stringify(Object.fromEntries(entries));
    },
  }),
};
