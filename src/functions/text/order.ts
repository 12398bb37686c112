// Operators order bytes, and text sorts by UTF-16 unit. So whatever orders text is given keys in its place.

import { isText } from "../../columns/classes.ts";
import { BYTES } from "../../columns/types.ts";
import { VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import { call, type Expression } from "../../plan/expression.ts";
import { type Functions, internal } from "../declare.ts";
import type { KernelBatch } from "../implementation.ts";

export const textOrder: Functions = {
  textKey: internal({ parameters: { text: "STRING" }, returns: "BYTES", kernel: () => reorder }),
  textOfKey: internal({ parameters: { key: "BYTES" }, returns: "STRING", kernel: () => reorder }),
};

/** What to order in place of `value`. */
export function orderKey(value: Expression): Expression {
  return isText(value.type) ? call("textKey", BYTES, [value]) : value;
}

/** The value that has this `orderKey`, of the type of `like`. */
export function valueOfKey(key: Expression, { type }: Expression): Expression {
  return isText(type) ? call("textOfKey", type, [key]) : key;
}

/** The two orders differ only where both texts have a character from U+E000 up. */
export function comparesAsBytes(value: Expression): boolean {
  if (!isText(value.type)) return true;
  return value.kind === "literal" && !/[\ud800-\uffff]/.test(String(value.value));
}

/** Nearly all text is its own key, and is passed on untouched. */
function reorder({ rowCount, input, validity, scratch }: KernelBatch): Vector {
  const texts = input(0).values;
  const byteLength = kernels.string.reorderedBytes(rowCount, texts, validity);
  if (byteLength === 0) return { values: texts, validity };
  const values = scratch.allocate(rowCount * VALUE_BYTES.bytes);
  kernels.string.reorderTexts(rowCount, values, scratch.allocate(byteLength), texts, validity);
  return { values, validity };
}
