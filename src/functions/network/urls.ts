// The parts of URLs. A part that is absent is NULL.
import { INT, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, literal, textLiteral } from "../../plan/expression.ts";
import { type Functions, internal, type Overload, type Resolver, scalar, type TypeName } from "../declare.ts";
import { TEXT_BYTES_MAX, textTooLong } from "../loops.ts";
import {
  authorityOf,
  decoded,
  joinUrl,
  marked,
  nameOf,
  parametersOf,
  partOf,
  splitUrl,
  type UrlParts,
} from "./url-parts.ts";

/** After one of these, the name just before is the significant one; after any other ending, the one before that. */
const SHORT_ENDINGS = new Set(["com", "net", "org", "co"]);
const WWW = /^www\./;
const SAMPLE = "'https://www.example.com:8443/a/b?x=1&y=2#top'";

export const urls: Functions = {
  urlProtocol: scalar({
    summary: "The scheme.",
    example: [`urlProtocol(${SAMPLE})`, "https"],
    ...byKernels((url, resolver) => partOf(url, "scheme", resolver)),
  }),
  urlDomain: scalar({
    summary: "The host.",
    example: [`urlDomain(${SAMPLE})`, "www.example.com"],
    ...byKernels(hostOf),
  }),
  urlDomainWithoutWWW: scalar({
    summary: "The host without a leading `www.`.",
    example: [`urlDomainWithoutWWW(${SAMPLE})`, "example.com"],
    ...byKernels((url, resolver) =>
      resolver.apply("regexpReplace", hostOf(url, resolver), textLiteral(WWW.source), textLiteral("")),
    ),
  }),
  urlTopLevelDomain: scalar({
    summary: "The last name of the host.",
    example: [`urlTopLevelDomain(${SAMPLE})`, "com"],
    ...byKernels((url, resolver) =>
      resolver.apply("substringIndex", hostOf(url, resolver), textLiteral("."), literal(INT, -1)),
    ),
  }),
  urlFirstSignificantSubdomain: scalar({
    summary: "The second name from the end of a host in com, net, org or co, and of any other the third.",
    example: ["urlFirstSignificantSubdomain('http://news.example.co.uk')", "example"],
    ...ofHost((host) => significantNames(host)[0]),
  }),
  cutToFirstSignificantSubdomain: scalar({
    summary: "The host from `urlFirstSignificantSubdomain` on.",
    example: ["cutToFirstSignificantSubdomain('http://news.example.co.uk')", "example.co.uk"],
    ...ofHost((host) => significantNames(host).join(".")),
  }),
  cutToFirstSignificantSubdomainWithWWW: scalar({
    summary: "`cutToFirstSignificantSubdomain`, keeping a `www.` that is just before it.",
    example: [`cutToFirstSignificantSubdomainWithWWW(${SAMPLE})`, "www.example.com"],
    ...ofHost((host) => {
      const domain = significantNames(host).join(".");
      return host === `www.${domain}` ? host : domain;
    }),
  }),
  urlPort: scalar({
    summary: "The port, or -1.",
    example: [`urlPort(${SAMPLE})`, 8443],
    ...ofUrl(({ port = "" }) => (/^\d{1,9}$/.test(port) ? Number(port) : -1), "INT"),
  }),
  urlNetloc: scalar({
    summary: "The user, host and port.",
    example: [`urlNetloc(${SAMPLE})`, "www.example.com:8443"],
    ...ofUrl(authorityOf),
  }),
  urlPath: scalar({
    summary: "The decoded path of a URL that has a host.",
    example: [`urlPath(${SAMPLE})`, "/a/b"],
    ...byKernels((url, resolver) => {
      const { apply } = resolver;
      const path = partOf(url, "path", resolver);
      const plain = apply("case", apply("contains", path, textLiteral("%")), apply("percentDecoded", path), path);
      return apply("case", apply("isNull", hostOf(url, resolver)), textLiteral(null), plain);
    }),
  }),
  urlPathWithQuery: scalar({
    summary: "The path and query of a URL that has a host, as they are written.",
    example: [`urlPathWithQuery(${SAMPLE})`, "/a/b?x=1&y=2"],
    ...ofHost((_, { path, query }) => path + marked("?", query)),
  }),
  urlQueryString: scalar({
    summary: "The query, as it is written.",
    example: [`urlQueryString(${SAMPLE})`, "x=1&y=2"],
    ...byKernels((url, resolver) => partOf(url, "query", resolver)),
  }),
  urlFragment: scalar({
    summary: "The decoded fragment.",
    example: [`urlFragment(${SAMPLE})`, "top"],
    ...ofUrl(({ fragment }) => fragment && decoded(fragment)),
  }),
  urlQueryStringAndFragment: scalar({
    summary: "The decoded query and fragment.",
    example: [`urlQueryStringAndFragment(${SAMPLE})`, "x=1&y=2#top"],
    ...ofUrl(({ query, fragment }) => {
      const text = query ? query + marked("#", fragment) : (fragment ?? query);
      return text && decoded(text);
    }),
  }),
  urlHierarchy: scalar({
    summary: "The scheme and host, then those with each longer part of the path.",
    example: ["urlHierarchy('http://example.com/a?x=1')", ["http://example.com", "http://example.com/a"]],
    ...ofUrl(
      ({ scheme, host, path }) => (scheme && host ? hierarchyOf(`${scheme}://${host}`, path) : []),
      "STRING ARRAY",
    ),
  }),
  urlPathHierarchy: scalar({
    summary: "Each longer part of the path.",
    example: [`urlPathHierarchy(${SAMPLE})`, ["/a", "/a/b"]],
    ...ofUrl(({ path }) => hierarchyOf("", path).slice(1), "STRING ARRAY"),
  }),
  extractURLParameters: scalar({
    summary: "Each decoded `name=value` of the query.",
    example: [`extractURLParameters(${SAMPLE})`, ["x=1", "y=2"]],
    ...ofUrl((parts) => parametersOf(parts).map(decoded), "STRING ARRAY"),
  }),
  extractURLParameterNames: scalar({
    summary: "The decoded names in the query.",
    example: [`extractURLParameterNames(${SAMPLE})`, ["x", "y"]],
    ...ofUrl((parts) => parametersOf(parts).map(nameOf), "STRING ARRAY"),
  }),
  extractURLParameter: scalar({
    summary: "The decoded value of the first parameter called `name`, or empty text.",
    parameters: { url: "STRING", name: "STRING" },
    returns: "STRING",
    example: [`extractURLParameter(${SAMPLE}, 'y')`, "2"],
    expand([url, name], resolver) {
      const { apply } = resolver;
      const query = apply("coalesce", partOf(url, "query", resolver), apply("left", url, literal(INT, 0)));
      const mayHaveIt = apply("or", apply("contains", query, name), apply("contains", query, textLiteral("%")));
      return apply("case", apply("not", mayHaveIt), textLiteral(""), apply("parameterOfQuery", query, name));
    },
  }),
  parameterOfQuery: internal({
    parameters: { query: "STRING", name: "STRING" },
    returns: "STRING",
    canFail: false,
    evaluate(query: string, name: string) {
      const parameter = parametersOf({ query }).find((candidate) => nameOf(candidate) === name) ?? "";
      return decoded(parameter.replace(/^[^=]*=?/, ""));
    },
  }),
  percentDecoded: internal({ parameters: { text: "STRING" }, returns: "STRING", canFail: false, evaluate: decoded }),
  cutURLParameter: scalar({
    summary: "The URL without the parameters of this name, or of these names.",
    aliases: ["cutURLParameters"],
    example: ["cutURLParameter('/a?x=1&y=2', 'x')", "/a?y=2"],
    overloads: [
      { parameters: { url: "STRING", name: "STRING" }, returns: "STRING", evaluate: withoutParameters },
      { parameters: { url: "STRING", names: "STRING ARRAY" }, returns: "STRING", evaluate: withoutParameters },
    ],
  }),
  cutWWW: scalar({
    summary: "The URL without a leading `www.` in its host.",
    example: ["cutWWW('http://www.example.com/a')", "http://example.com/a"],
    ...ofUrl((parts) => joinUrl({ ...parts, host: parts.host?.replace(WWW, "") })),
  }),
  cutQueryString: scalar({
    summary: "The URL without its query.",
    example: ["cutQueryString('/a?x=1#top')", "/a#top"],
    ...ofUrl((parts) => joinUrl({ ...parts, query: undefined })),
  }),
  cutFragment: scalar({
    summary: "The URL without its fragment.",
    example: ["cutFragment('/a?x=1#top')", "/a?x=1"],
    ...ofUrl((parts) => joinUrl({ ...parts, fragment: undefined })),
  }),
  cutQueryStringAndFragment: scalar({
    summary: "The URL without its query and fragment.",
    example: ["cutQueryStringAndFragment('/a?x=1#top')", "/a"],
    ...ofUrl((parts) => joinUrl({ ...parts, query: undefined, fragment: undefined })),
  }),
  urlEncode: scalar({
    summary: "The text as a form encodes it, with `+` for a space.",
    aliases: ["encodeUrl", "urlEncodeFormComponent"],
    parameters: { text: "STRING" },
    returns: "STRING",
    example: ["urlEncode('a b&é')", "a+b%26%C3%A9"],
    canFail: false,
    evaluate: (text: string) => new URLSearchParams({ "": text }).toString().slice("=".length),
  }),
  urlDecode: scalar({
    summary: "Undoes `urlEncode`. NULL if an escape is broken.",
    aliases: ["urlDecodeFormComponent"],
    parameters: { text: "STRING" },
    returns: "STRING",
    example: ["urlDecode('100%')", null],
    canFail: false,
    evaluate: formDecoded,
  }),
  decodeUrl: scalar({
    summary: "Undoes `urlEncode`, and fails if an escape is broken.",
    parameters: { text: "STRING" },
    returns: "STRING",
    example: ["decodeUrl('a+b%26')", "a b&"],
    evaluate(text: string) {
      const result = formDecoded(text);
      if (result === null) throw new SoleraError("execution", `'${text}' has a % that starts no escape.`);
      return result;
    },
  }),
};

function ofUrl(read: (parts: UrlParts) => Value | undefined, returns: TypeName = "STRING"): Overload {
  return {
    parameters: { url: "STRING" },
    returns,
    canFail: returns === "STRING ARRAY",
    evaluate: (url: string) => read(splitUrl(url)) ?? null,
  };
}

function byKernels(read: (url: Expression, resolver: Resolver) => Expression): Overload {
  return { parameters: { url: "STRING" }, returns: "STRING", expand: ([url], resolver) => read(url, resolver) };
}

function hostOf(url: Expression, resolver: Resolver): Expression {
  return resolver.apply("nullIf", partOf(url, "host", resolver), textLiteral(""));
}

function ofHost(read: (host: string, parts: UrlParts) => string): Overload {
  return ofUrl((parts) => (parts.host ? read(parts.host, parts) : null));
}

function significantNames(host: string): string[] {
  const names = host.split(".");
  return names.slice(SHORT_ENDINGS.has(names[names.length - 1]) ? -2 : -3);
}

function hierarchyOf(root: string, path: string): string[] {
  const names = decoded(path).split("/").slice(1);
  while (names.at(-1) === "") names.pop();
  // The result grows with the square of the path.
  if (names.length * (root.length + path.length) > TEXT_BYTES_MAX) throw textTooLong("A URL hierarchy");
  const levels = [root];
  for (const name of names) levels.push(`${levels[levels.length - 1]}/${name}`);
  return levels;
}

function withoutParameters(url: string, names: string | string[]): string {
  const parts = splitUrl(url);
  const unwanted = [names].flat();
  const kept = parametersOf(parts).filter((parameter) => !unwanted.includes(nameOf(parameter)));
  return parts.query ? joinUrl({ ...parts, query: kept.join("&") || undefined }) : url;
}

function formDecoded(text: string): string | null {
  return /%(?![\da-f]{2})/i.test(text) ? null : decoded(text.replaceAll("+", " "));
}
