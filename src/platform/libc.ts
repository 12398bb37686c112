// Calls into Linux's C library, on either runtime.
import { deno } from "./deno.ts";

type Parameter = "buffer" | "usize" | "i32";

/** A function that returns an `int`. Nothing on other systems. */
export function libcFunction<Call>(name: string, parameters: readonly Parameter[]): Call | undefined {
  if (process.platform !== "linux") return undefined;
  if (deno)
    return deno.dlopen<Record<string, Call>>("libc.so.6", { [name]: { parameters, result: "i32" } }).symbols[name];
  const { dlopen } = process.getBuiltinModule("bun:ffi") as typeof import("bun:ffi");
  return dlopen("libc.so.6", { [name]: { args: parameters, returns: "i32" } }).symbols[name] as Call;
}
