// Rewrites a compiled module so that it looks each access to memory up in the shadow map.
// It works on the optimized code, so what is checked is what ships.
import binaryen from "assemblyscript/binaryen";
import { Access, GRANULE_BITS, SHADOW_START } from "./checked.ts";

/** Such as `(i64.load8_u offset=8` or `(v128.store32_lane align=1 3`. The operands follow in parentheses. */
const MEMORY_INSTRUCTION = /\((\w+\.(?:load|store|atomic\.(?:load|store|rmw))[\w.]*|memory\.(?:copy|fill))([ \w=]*)$/gm;

const CHECK = `
 (func $check (param $base i32) (param $offset i32) (param $length i32) (param $access i32)
  (local $first i64) (local $granule i64) (local $end i64)
  (if (i32.eqz (local.get $length)) (then (return)))
  (local.set $first (i64.add (i64.extend_i32_u (local.get $base)) (i64.extend_i32_u (local.get $offset))))
  (local.set $end (i64.add (local.get $first) (i64.extend_i32_u (local.get $length))))
  (local.set $granule (i64.shr_u (local.get $first) (i64.const ${GRANULE_BITS})))
  (loop $next
   (if (i32.lt_u (i32.load8_u offset=${SHADOW_START} (i32.wrap_i64 (local.get $granule))) (local.get $access))
    (then (call $refuseAccess (i32.wrap_i64 (local.get $first)) (local.get $length) (local.get $access))))
   (local.set $granule (i64.add (local.get $granule) (i64.const 1)))
   (br_if $next (i64.lt_u (i64.shl (local.get $granule) (i64.const ${GRANULE_BITS})) (local.get $end)))))`;

export function addChecks(binary: Uint8Array): Uint8Array {
  const original = binaryen.readBinary(binary);
  const wrappers = new Map<string, string>();
  const text = original.emitText().replace(MEMORY_INSTRUCTION, (_match, operation: string, immediates: string) => {
    const name = `$checked.${operation}${immediates.replaceAll(" ", ":")}`;
    wrappers.set(name, wrapperOf(name, operation, immediates));
    return `(call ${name}`;
  });
  original.dispose();
  const refusal = `(import "env" "refuseAccess" (func $refuseAccess (param i32 i32 i32)))`;
  const body = text.slice("(module".length, text.lastIndexOf(")"));
  const checked = binaryen.parseText(`(module ${refusal} ${body}\n${CHECK}\n${[...wrappers.values()].join("\n")})`);
  checked.setFeatures(binaryen.Features.All);
  binaryen.setDebugInfo(true);
  const result = checked.emitBinary();
  checked.dispose();
  return result;
}

/** A function that checks, and then does what the instruction did. */
function wrapperOf(name: string, operation: string, immediates: string): string {
  const { parameters, result, checks } = describe(operation, /offset=(\d+)/.exec(immediates)?.[1] ?? "0");
  const operands = parameters.map((_, index) => `(local.get ${index})`).join(" ");
  const signature = `(param ${parameters.join(" ")}) (result ${result})`;
  return `(func ${name} ${signature} ${checks} (${operation}${immediates} ${operands}))`;
}

function describe(operation: string, offset: string) {
  const check = (operand: number, length: string, access: number) =>
    `(call $check (local.get ${operand}) (i32.const ${offset}) ${length} (i32.const ${access}))`;
  const [type] = operation.split(".");
  if (type === "memory") {
    const source = operation === "memory.copy" ? check(1, "(local.get 2)", Access.read) : "";
    return { parameters: ["i32", "i32", "i32"], result: "", checks: check(0, "(local.get 2)", Access.write) + source };
  }
  const [, bits = type.slice(1), laneCount = "1"] = /(?:load|store|rmw)(\d+)(?:x(\d+))?/.exec(operation) ?? [];
  const length = `(i32.const ${(Number(bits) * Number(laneCount)) / 8})`;
  const isLoad = operation.includes("load");
  const valueCount = Number(!isLoad || operation.endsWith("_lane")) + Number(operation.includes("cmpxchg"));
  return {
    parameters: ["i32", ...new Array<string>(valueCount).fill(type)],
    result: operation.includes("store") ? "" : type,
    checks: check(0, length, isLoad ? Access.read : Access.write),
  };
}
