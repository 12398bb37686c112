// The functions that the fuzzer calls, by the family of their result.
//
// `{text}` is any value of that family, `{=text}` a column, `{?text}` a value or a literal, and `{#text}` a literal.
// `{~like}` and `{~regex}` are patterns.
// `{1|2}` is one of those constants, and `<a|b>` one of those words. After `=>` is DuckDB's spelling, with `$1`
// for the first of these places. A capital before a colon is a condition:
//   P  only on plain tables, which have no extreme numbers and no surrogate pairs
//   R  rounds, so only where nothing else reads the result
//   S  also in the SSE dialect
import { WIDEST_DECIMAL } from "../../../bench/answers/duckdb.ts";

const NUMERIC = (family) => [
  `S: ({${family}} <+|-> {?${family}})`,
  `S: abs({${family}})`,
  `S: (- {${family}})`,
  `S: ({${family}} * {3|0|1|-1|100})`,
];
const FIELDS = "<year|quarter|month|week|hour|minute|second>";

export const SCALARS = {
  integer: [
    ...NUMERIC("integer"),
    // In MSE the least of INTs is a DOUBLE, which shows once it is made text.
    "S: CAST(<least|greatest>({integer}, {?integer}) AS BIGINT)",
    "({integer} <%|/> {3|2|256|-7|1|10})",
    "({integer} <%|/> nullif({=integer}, 0))",
    "(CAST({integer} AS BIGINT) * ({=integer} % 10))",
    "CAST(sign({integer}) AS INT)",
    "(CAST({integer} AS BIGINT) & {1|6|255|-2})",
    "(CAST({integer} AS BIGINT) | {1|6|255|-2})",
    "P: gcd({integer}, {6|12|35})",
    "P: CAST(floor({double}) AS BIGINT)",
    "P: CAST(floor({decimal}) AS BIGINT)",
    "CAST({boolean} AS INT)",
    "TRY_CAST(substring({=text}, 2) AS INT)",
    "S: charLength({text}) => length($1)",
    "PS: length({text})",
    "PS: octetLength({text}) => strlen($1)",
    "length({bytes}) => octet_length($1)",
    "P: position({'a'|'1'|'too'|'本'} IN {text})",
    "PS: strpos({text}, {'a'|'b'|'long'|'é'}) => (strpos($1, $2) - 1)",
    `${FIELDS}({time})`,
    "EXTRACT(<YEAR|MONTH|DAY|HOUR|DOY> FROM {time})",
    "dayOfWeek({time}) => isodow($1)",
    "fromTimestamp({time}) => epoch_ms($1)",
    "dateDiff('SECOND', {time}, {?time}) => date_sub('second', $1, $2)",
    "S: arrayLength({array}) => len($1)",
    "arrayLength({texts}) => len($1)",
    "({array})[{1|2|3|9}]",
    "array<Min|Max>({array}) => list_$1($2)",
    "({=map})[{'x'|'y'|'none'}]",
    "jsonPathLong({=json}, {'$.n'|'$.inner.list[1]'|'$.none'}) => CAST($1 ->> $2 AS BIGINT)",
    "jsonExtractScalar({=json}, '$.n', 'LONG', {0|-1}) => CASE WHEN $1 IS NOT NULL THEN coalesce(CAST($1 ->> '$.n' AS BIGINT), $2) END",
    "PS: regexpCount({text}, {'a'|'[0-9]'|'o+'}) => len(regexp_extract_all($1, $2))",
  ],
  double: [
    ...NUMERIC("double"),
    "S: <least|greatest>({double}, {?double})",
    "S: <floor|ceil>({double})",
    "S: CAST(CAST({=integer} AS BIGINT) AS DOUBLE)",
    "PS: (CAST({double} AS DOUBLE) / {2|4|-2}) => (CAST($1 AS DOUBLE) / CAST($2 AS DOUBLE))",
    "PS: (CAST({double} AS DOUBLE) * ({=integer} % 8))",
    "P: round(CAST({double} AS DOUBLE))",
    "PR: <sqrt|ln|log10|log2|cbrt>(abs(CAST({double} AS DOUBLE)) + 2)",
    "PR: <sin|cos|atan|tanh|degrees>(CAST({double} AS DOUBLE))",
    "PR: pow(CAST({double} AS DOUBLE), {2|3})",
    "PR: CAST({decimal} AS DOUBLE)",
    "PRS: (CAST({double} AS DOUBLE) / nullif({=integer}, 0))",
  ],
  decimal: [
    ...NUMERIC("decimal").map((form) => form.replace("S: ", "")),
    "<least|greatest>({decimal}, {?decimal})",
    "CAST(CAST({=integer} AS BIGINT) AS DECIMAL(<19, 0|22, 2|24, 3>))",
    "P: CAST({=integer} % 1000 AS DECIMAL(<9, 0|12, 2>))",
    "P: CAST({decimal} AS DECIMAL(<18, 1|24, 3|20, 0>))",
    // Beside 38 whole digits, DuckDB would round another decimal to fit.
    `<floor|ceil>({decimal}) => CAST($1($2) AS ${WIDEST_DECIMAL})`,
    "P: ({=decimal} * ({=integer} % 10))",
    "P: (CAST({=decimal} AS DECIMAL(18, 2)) * CAST({'0.5'|'1.25'|'-0.07'} AS DECIMAL(19, 2)))",
  ],
  text: [
    "({text} || {?text})",
    "S: <lower|upper>({text})",
    "substring({=text}, {2|1|3})",
    "P: substring({text}, {1|2|5|13}, {2|0|1|12|13})",
    "PS: substr({text}, {0|1|4}) => substr($1, $2 + 1)",
    "PS: <left|right>({text}, {1|2|12|13})",
    "S: replace({text}, {'k'|'a'|'too long '}, {'a longer replacement'|''|'b'})",
    "S: <trim|ltrim|rtrim>({text})",
    "<ltrim|rtrim>({text}, {'a'|'k1'|'é. '})",
    "P: reverse({text})",
    // Padding never shortens a text, where DuckDB's cuts it to the size.
    "P: <lpad|rpad>({text}, {50|64|5}, {'.'|'xy'}) => $1($2, CAST(greatest(length($2), $3) AS INT), $4)",
    "repeat({=text}, {2|0|3})",
    "CAST({=integer} AS VARCHAR)",
    "<least|greatest>({text}, {?text})",
    "S: regexpExtract({text}, {'[0-9]+'|'t.o'|'^.'|'[a-c]$'}) => regexp_extract($1, $2)",
    "regexpExtract({text}, {~regex}) => regexp_extract($1, $2)",
    "S: regexpReplace({text}, {'[0-9]'|'o+'|'^a'|' '}, {'_'|''}) => regexp_replace($1, $2, $3, 'g')",
    "P: md5({text})",
    "bytesToHex({bytes}) => lower(hex($1))",
    "toBase64({bytes}) => to_base64($1)",
    "toDateTime({time}, 'yyyy-MM-dd HH:mm') => strftime($1, '%Y-%m-%d %H:%M')",
    "<day|month>Name({time})",
    "({texts})[{1|2|3}]",
    "jsonPathString({=json}, {'$.name'|'$.inner.tag'|'$.none'}) => ($1 ->> $2)",
  ],
  time: [
    "CAST(date_trunc('<day|hour|month|week|year|quarter|minute>', {time}) AS TIMESTAMP)",
    "<least|greatest>({time}, {?time})",
    "({time} <+|-> INTERVAL {'1'|'13'|'40'} <DAY|HOUR|MONTH|YEAR|SECOND>)",
    "CAST(lastDay(CAST(date_trunc('day', {time}) AS TIMESTAMP)) AS TIMESTAMP) => CAST(last_day($1) AS TIMESTAMP)",
    "toTimestamp(({=integer} % 100000) * CAST(1000 AS BIGINT)) => epoch_ms(CAST($1 % 100000 AS BIGINT) * 1000)",
  ],
  boolean: [
    "S: (NOT {boolean})",
    "S: ({=integer} > {#integer})",
    "({boolean} IS <TRUE|FALSE|NOT TRUE|NOT FALSE>)",
    "S: ({text} <|NOT >LIKE {'a%'|'%b'|'%too%w'|'_'|'k1%'|'%1_'|'%é%'|'%'|'AB'|'%TOO%'|'a_b'|''|'%e%e%'}) => ($1 $2ILIKE $3)",
    "S: regexpLike({text}, {'^a'|'b$'|'[0-9]{2,}'|'too.*w'|'^k[1-3]$'|'é'|'^$'|'a.b'}) => regexp_matches($1, $2)",
    "S: ({text} LIKE {~like}) => ($1 ILIKE $2)",
    "S: regexpLike({text}, {~regex}) => regexp_matches($1, $2)",
    "S: <starts|ends>With({text}, {'a'|'k1'|''|'twelve bytes'|'1'}) => $1_with($2, $3)",
    "S: contains({text}, {'b'|'too long'|''|'本'})",
    "arrayContains({array}, {1|2|5}) => list_contains($1, $2)",
    "arrayContains({texts}, {'a'|'b'|''}) => list_contains($1, $2)",
    "(arrayToMv({=array}) = {1|2|5}) => list_contains($1, $2)",
    "arraysOverlap({array}, {array}) => list_has_any($1, $2)",
  ],
  bytes: ["P: toUtf8({text}) => encode($1)", "({bytes} || {?bytes})", "<least|greatest>({bytes}, {?bytes})"],
  array: [
    "array<Sort|Reverse>({array}) => list_$1($2)",
    "arraySort(arrayDistinct({array})) => list_sort(list_distinct($1))",
    "arraySlice({array}, {0|1}, {1|2|5}) => $1[$2 + 1 : $3]",
    "arrayConcat({array}, {=array}) => ($1 || $2)",
  ],
  texts: ["array<Sort|Reverse>({texts}) => list_$1($2)"],
};

/** None depends on the order of its rows. `{any}` is a column of any type that compares. */
export const AGGREGATES = {
  integer: [
    "S: count(*)",
    "S: count(<|DISTINCT >{any})",
    "S: sum(<|||DISTINCT >{integer})",
    "S: <min|max>({integer})",
    "S: count(*)",
    "S: sum({integer})",
    "S: distinctCount({any}) => count(DISTINCT $1)",
    "countIf({boolean}) => count(CASE WHEN $1 THEN 1 END)",
    "P: percentileDisc({integer}, {0.5|0.25|1.0}) => quantile_disc($1, $2)",
  ],
  double: [
    "S: <min|max>({double})",
    // In MSE a sum of FLOATs is a FLOAT, and in DuckDB a DOUBLE.
    "PS: sum(<|||DISTINCT >CAST({double} AS DOUBLE))",
    "P: median(CAST({=integer} AS DOUBLE))",
    "PRS: avg({=integer})",
    "PRS: avg(CAST({double} AS DOUBLE))",
    "PR: <var_pop|var_samp|stddev_pop|stddev_samp>({=integer} % 64)",
  ],
  // DuckDB's sum of whole decimals has 38 whole digits, beside which it would round another decimal.
  decimal: [`<min|max|sum|sum>(<|||DISTINCT >{decimal}) => $1($2CAST($3 AS ${WIDEST_DECIMAL}))`],
  text: ["S: <min|max>({text})"],
  time: ["<min|max>({time})"],
  boolean: ["<min|max|bool_and|bool_or>({boolean})"],
  bytes: ["<min|max>({bytes})"],
};

const PLACE = /\{[=?#~]?[a-z]+\}|\{(?:'[^']*'|[^'{}])+\}|<[^<>]*\|[^<>]*>/g;

/** `places` are what varies in a form, and `families` those whose columns it needs. */
export function readForms(formsByFamily) {
  return Object.fromEntries(Object.entries(formsByFamily).map(([family, forms]) => [family, forms.map(readForm)]));
}

function readForm(form) {
  const [, conditions = "", solera, duckDb] = /^(?:([A-Z]+): )?(.*?)(?: => (.*))?$/.exec(form);
  const families = Array.from(solera.matchAll(/\{[=?#]?([a-z]+)\}/g), ([, family]) => family);
  return { conditions, pieces: solera.split(PLACE), places: solera.match(PLACE) ?? [], duckDb, families };
}
