// IPv4 and IPv6 addresses, and networks in CIDR notation.
import { isIP } from "node:net";
import type * as IpAddr from "ipaddr.js";
import type { Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Functions, type Overload, scalar, type TypeName } from "../declare.ts";
import { lazyLibrary } from "../library.ts";

type Address = IpAddr.IPv4 | IpAddr.IPv6;

/** `bits` is the length of the prefix. */
type Network = Readonly<{ bytes: readonly number[]; bits: number }>;

const PRIVATE_RANGES = new Set(["private", "loopback", "linkLocal", "uniqueLocal"]);
const IPV6_BYTES = 16;

const library = lazyLibrary<typeof IpAddr>("ipaddr.js");

export const addresses: Functions = {
  isSubnetOf: scalar({
    summary: "Whether the network holds the address, or the whole of another network.",
    parameters: { network: "STRING", address: "STRING" },
    returns: "BOOLEAN",
    example: ["isSubnetOf('10.0.0.0/8', '10.1.2.3')", true],
    evaluate(outerText: string, innerText: string) {
      const outer = networkOf(outerText);
      const inner = innerText.includes("/") ? networkOf(innerText) : prefixOf(innerText);
      if (inner.bytes.length !== outer.bytes.length || inner.bits < outer.bits) return false;
      return maskOf(outer).every((mask, index) => ((outer.bytes[index] ^ inner.bytes[index]) & mask) === 0);
    },
  }),
  ipPrefix: scalar({
    summary: "The network of the address's first `bits` bits.",
    parameters: { address: "STRING", bits: "INT" },
    returns: "STRING",
    example: ["ipPrefix('10.1.2.3', 16)", "10.1.0.0/16"],
    evaluate: (address: string, bits: number) => `${lowest(prefixOf(address, bits))}/${bits}`,
  }),
  ipSubnetMin: scalar({
    summary: "The first address of the network.",
    example: ["ipSubnetMin('2001:db8::7/32')", "2001:db8::"],
    ...ofNetwork("STRING", lowest),
  }),
  ipSubnetMax: scalar({
    summary: "The last address of the network.",
    example: ["ipSubnetMax('10.1.0.0/20')", "10.1.15.255"],
    ...ofNetwork("STRING", highest),
  }),
  ipv4CIDRToRange: scalar({
    summary: "The first and last addresses of the network.",
    example: ["ipv4CIDRToRange('10.0.0.0/30')", ["10.0.0.0", "10.0.0.3"]],
    ...ofNetwork("STRING ARRAY", (network) => [lowest(network), highest(network)]),
  }),
  ipMaskLen: scalar({
    summary: "The length of the network's prefix.",
    example: ["ipMaskLen('10.0.0.0/8')", 8],
    ...ofNetwork("INT", ({ bits }) => bits),
  }),
  ipNetmask: scalar({
    summary: "The address that has the bits of the prefix set.",
    example: ["ipNetmask('10.0.0.0/20')", "255.255.240.0"],
    ...ofNetwork("STRING", (network) => textOf(maskOf(network))),
  }),
  ipHostmask: scalar({
    summary: "The address that has the bits after the prefix set.",
    example: ["ipHostmask('10.0.0.0/20')", "0.0.15.255"],
    ...ofNetwork("STRING", (network) => textOf(maskOf(network).map((mask) => mask ^ 0xff))),
  }),
  isIPv4String: scalar({
    summary: "Whether the text is an IPv4 address.",
    example: ["isIPv4String('10.0.0.256')", false],
    ...ofText("BOOLEAN", (text) => isIP(text) === 4),
  }),
  isIPv6String: scalar({
    summary: "Whether the text is an IPv6 address.",
    example: ["isIPv6String('::1')", true],
    ...ofText("BOOLEAN", (text) => isIP(text) === 6),
  }),
  isPrivateIp: scalar({
    summary: "Whether the address is private, loopback or link-local.",
    example: ["isPrivateIp('172.20.0.1')", true],
    ...ofText("BOOLEAN", (text) => PRIVATE_RANGES.has(addressOf(text).range())),
  }),
  ipFamily: scalar({
    summary: "4 or 6, for an address or a network.",
    example: ["ipFamily('::1')", 6],
    ...ofText("INT", (text) => (addressOf(text.split("/")[0]).kind() === "ipv4" ? 4 : 6)),
  }),
  ipv4ToLong: scalar({
    summary: "The IPv4 address as a number.",
    example: ["ipv4ToLong('255.0.0.1')", 4278190081],
    ...ofText("LONG", (text) => Buffer.from(addressOf(text, 4).toByteArray()).readUInt32BE()),
  }),
  longToIpv4: scalar({
    summary: "Undoes `ipv4ToLong`.",
    parameters: { number: "LONG" },
    returns: "STRING",
    example: ["longToIpv4(4278190081)", "255.0.0.1"],
    evaluate(number: bigint) {
      if (number !== BigInt.asUintN(32, number))
        throw new SoleraError("execution", `${number} is not an IPv4 address.`);
      return [24n, 16n, 8n, 0n].map((shift) => (number >> shift) & 0xffn).join(".");
    },
  }),
  ipv4ToIpv6: scalar({
    summary: "The IPv6 address that maps the IPv4 one.",
    example: ["ipv4ToIpv6('192.0.2.1')", "::ffff:c000:201"],
    ...ofText("STRING", (text) => textOf((addressOf(text, 4) as IpAddr.IPv4).toIPv4MappedAddress().toByteArray())),
  }),
  ipv6ToBytes: scalar({
    summary: "The 16 bytes of the IPv6 address.",
    example: ["ipv6ToBytes('::1')", "00000000000000000000000000000001"],
    ...ofText("BYTES", (text) => Uint8Array.from(addressOf(text, 6).toByteArray())),
  }),
  bytesToIpv6: scalar({
    summary: "Undoes `ipv6ToBytes`.",
    parameters: { bytes: "BYTES" },
    returns: "STRING",
    example: ["bytesToIpv6(ipv6ToBytes('2001:0db8:0:0::1'))", "2001:db8::1"],
    evaluate(bytes: Uint8Array) {
      if (bytes.length !== IPV6_BYTES) throw new SoleraError("execution", `An IPv6 address has ${IPV6_BYTES} bytes.`);
      return textOf([...bytes]);
    },
  }),
};

function ofText(returns: TypeName, evaluate: (text: string) => Value): Overload {
  return { parameters: { address: "STRING" }, returns, evaluate };
}

function ofNetwork(returns: TypeName, read: (network: Network) => Value): Overload {
  return { parameters: { network: "STRING" }, returns, evaluate: (text: string) => read(networkOf(text)) };
}

/** The library alone would also read forms such as `010.1`, which mean different things to different programs. */
function addressOf(text: string, family?: 4 | 6): Address {
  const found = isIP(text);
  if (found !== 0 && found === (family ?? found)) return library().parse(text);
  throw new SoleraError("execution", `'${text}' is not an IP${family ? `v${family}` : ""} address.`);
}

function networkOf(text: string): Network {
  const [, address, bits] = /^(.*)\/(\d{1,3})$/.exec(text) ?? [];
  if (!bits) throw new SoleraError("execution", `'${text}' is not a network, such as 10.0.0.0/8.`);
  return prefixOf(address, Number(bits));
}

function prefixOf(address: string, givenBits?: number): Network {
  const bytes = addressOf(address).toByteArray();
  const bits = givenBits ?? 8 * bytes.length;
  if (bits >= 0 && bits <= 8 * bytes.length) return { bytes, bits };
  throw new SoleraError("execution", `${address} has no prefix of ${bits} bits.`);
}

function maskOf({ bytes, bits }: Network): number[] {
  return bytes.map((_, index) => (0xff00 >> Math.min(Math.max(bits - 8 * index, 0), 8)) & 0xff);
}

function lowest(network: Network): string {
  return textOf(maskOf(network).map((mask, index) => network.bytes[index] & mask));
}

function highest(network: Network): string {
  return textOf(maskOf(network).map((mask, index) => network.bytes[index] | (mask ^ 0xff)));
}

function textOf(bytes: number[]): string {
  return library().fromByteArray(bytes).toString();
}
