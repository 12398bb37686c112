// A TCP proxy between two ports of loopback, whose connections can be made to fail in the ways that a network's do.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** `cut` resets connections, `stalled` holds their bytes, and `deaf` delivers a request and loses its reply. */
export const AILMENTS = ["cut", "stalled", "deaf"];

export class TcpProxy {
  ailment = undefined;
  /** Sees, and may change, the bytes on their way to the target. */
  inspect = (bytes) => bytes;
  #sockets = new Set();
  #server = createServer({ noDelay: true }, (socket) => this.#relay(socket));

  static async start(targetPort) {
    const proxy = Object.assign(new TcpProxy(), { targetPort });
    await once(proxy.#server.listen(0, "127.0.0.1"), "listening");
    return proxy;
  }

  get port() {
    return this.#server.address().port;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** With no ailment, it is well again, and the bytes that it held go on. */
  suffer(ailment) {
    this.ailment = ailment;
    if (ailment === "cut") this.dropConnections();
    if (ailment !== "stalled") for (const socket of this.#sockets) socket.resume();
  }

  dropConnections() {
    for (const socket of this.#sockets) socket.destroy();
  }

  [Symbol.dispose]() {
    this.dropConnections();
    this.#server.close();
  }

  #relay(caller) {
    if (this.ailment === "cut") return caller.destroy();
    const target = connect({ host: "127.0.0.1", port: Number(this.targetPort), noDelay: true });
    this.#pass(caller, target, (bytes) => target.write(this.inspect(bytes)));
    this.#pass(target, caller, (bytes) => (this.ailment === "deaf" ? target.destroy() : caller.write(bytes)));
  }

  #pass(from, to, deliver) {
    this.#sockets.add(from);
    from.on("error", () => {});
    from.on("data", (bytes) => (this.ailment === "stalled" ? from.pause().unshift(bytes) : deliver(bytes)));
    from.on("close", () => {
      this.#sockets.delete(from);
      to.destroySoon();
    });
  }
}
