// URLs against the URL class, and networks against node:net.
import { expect, test } from "bun:test";
import { BlockList } from "node:net";
import * as fc from "fast-check";
import { INT, STRING } from "../../../src/columns/types.ts";
import { resultOf } from "../scalar/evaluate.ts";
import { expectLike, textOf } from "../scalar/property.ts";

const url = [STRING, fc.webUrl({ withQueryParameters: true, withFragments: true }).map((text) => new URL(text).href)];
const address = [
  STRING,
  fc.array(fc.constantFrom(0, 1, 128, 255), { minLength: 4, maxLength: 4 }).map((bytes) => bytes.join(".")),
];

function isWithin(network, bits, member) {
  const list = new BlockList();
  list.addSubnet(network, bits);
  return list.check(member);
}

test.each([
  ["urlDomain(url)", { url }, (text) => new URL(text).hostname],
  ["cutQueryStringAndFragment(url)", { url }, (text) => new URL(text).origin + new URL(text).pathname],
  ["urlDecode(urlEncode(text))", { text: [STRING, textOf("a +%&é😀")] }, (text) => text],
  ["cutWWW(text)", { text: [STRING, textOf("a:/?#@[]\n")] }, (text) => text],
  ["isSubnetOf(ipPrefix(a, bits), b)", { a: address, bits: [INT, fc.nat(32)], b: address }, isWithin],
])("%s", (sql, columns, reference) => expectLike(sql, columns, reference, 300));

test("an escaped ampersand does not split a parameter", () => {
  expect(resultOf("extractURLParameter('/?a=1%262=3&b=4', 'a')")).toBe("1&2=3");
});

test.each(["ipFamily('010.1')", "ipSubnetMin('10.0.0.0')", "ipPrefix('10.0.0.0', 33)", "ipv4ToLong('::1')"])(
  "%s fails",
  (sql) => expect(() => resultOf(sql)).toThrow(/is not an?|has no prefix/),
);
