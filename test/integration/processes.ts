// Runs the `solera` command as a user does, each time in a process of its own.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clientOf, patiently, temporaryFolder } from "../support/client.ts";

export const MAIN = join(import.meta.dirname, "../../src/cli/main.ts");

/** A folder to work in. Disposing of it ends the processes that were started there. */
export class Workspace {
  folder = temporaryFolder();
  /** For the processes that start from now on. */
  env = {};
  stdin = undefined;
  command = [process.execPath, MAIN];
  #children = [];

  write(name, content) {
    writeFileSync(join(this.folder, name), content);
    return name;
  }

  spawn(...parameters) {
    const env = { ...process.env, TMPDIR: this.folder, ...this.env };
    const child = Bun.spawn([...this.command, ...parameters], {
      cwd: this.folder,
      env,
      stdin: this.stdin,
      stderr: "pipe",
    });
    this.#children.push(child);
    return child;
  }

  async run(...parameters) {
    const child = this.spawn(...parameters);
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { stdout, stderr, code };
  }

  /** Starts a node on free ports, and waits until it is ready. */
  async start(...parameters) {
    const child = this.spawn("start", "--broker-port", "0", "--controller-port", "0", ...parameters);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      const write = (text) => {
        output[name] += text;
      };
      child[name].pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    }
    const [, brokerUrl, controllerUrl] = await patiently(() => {
      if (child.exitCode !== null) throw new Error(`The node did not start: ${output.stderr}`);
      return output.stdout.match(/broker +(\S+)\n +controller +(\S+)\n/);
    });
    const stop = (signal) => {
      child.kill(signal);
      return child.exited;
    };
    return { ...clientOf({ brokerUrl, controllerUrl }), output, stop, pid: child.pid };
  }

  async [Symbol.asyncDispose]() {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.exited));
    rmSync(this.folder, { recursive: true });
  }
}
