// Pinot's functions that Solera does not have, so that calling one is not mistaken for a typing error.
import { SoleraError } from "../errors/errors.ts";
import { canonicalName } from "./declare.ts";

/** Each pattern matches canonical names. */
export const unsupportedFamilies: readonly Readonly<{ what: string; names: RegExp; advice?: string }>[] = [
  { what: "Groovy scripts", names: /^groovy$/ },
  { what: "vector indexes", names: /^vectorsimilarity$/, advice: " Use ORDER BY l2Distance(...) LIMIT k." },
  { what: "128-bit CityHash", names: /^cityhash128$/ },
  { what: "CLP-encoded logs", names: /^clp(decode|encodedvarsmatch)$/ },
  {
    what: "geospatial functions",
    names:
      /^(st(point|polygon|geo[mg]from\w+|as(text|binary|geojson)|area|geometrytype|distance|contains|within|equals)|to(sphericalgeography|geometry)|geotoh3|grid(distance|disk)|(en|de)codegeohash\w*)$/,
  },
  { what: "functions that name a query's stages or workers", names: /^(stage|worker)id$/ },
  {
    what: "serialised sketches and id sets",
    names: /^(to(hll|ull)|(to|get)\w+sketch(estimate)?|(theta|cpc|int(sum|min|max)tuple)sketch\w+|inidset)$/,
  },
];

export function refuseIfUnsupported(name: string): void {
  const family = unsupportedFamilies.find(({ names }) => names.test(canonicalName(name)));
  if (family)
    throw new SoleraError(
      "unsupported",
      `${name} is not supported: Solera has no ${family.what}.${family.advice ?? ""}`,
    );
}
