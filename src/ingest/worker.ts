// A loading thread: it runs one task at a time.
import { parentPort } from "node:worker_threads";
import { toErrorData } from "../errors/errors.ts";
import { keepSpareArrays } from "../storage/buffers/arrays.ts";
import { tasks } from "./tasks.ts";

keepSpareArrays();

parentPort?.on("message", async ({ name, inputs }: { name: keyof typeof tasks; inputs: unknown[] }) => {
  try {
    parentPort?.postMessage({ result: await Reflect.apply(tasks[name], undefined, inputs) });
  } catch (error) {
    parentPort?.postMessage({ error: toErrorData(error) });
  }
});
