// Finds a CSV file's delimiter and header from its first lines.

import { COLUMNS_MAX } from "../../catalog/schema.ts";
import { plainNumber } from "../../catalog/values/numbers.ts";
import { SoleraError } from "../../errors/errors.ts";
import { allChunks, readBytes, textStart } from "../formats/chunks.ts";
import { badRow, type CsvDialect, type Source } from "../formats/format.ts";
import { matchNames } from "../names.ts";
import { measureOf } from "./quotes.ts";
import { Cells } from "./split.ts";

/** Where several fit equally well, the comma comes last: text and numbers often hold one. */
const DELIMITERS = ["\t", "|", ";", ","];
const SAMPLE_BYTES = 2 ** 20;
/** This much nearly always holds enough records, and each delimiter that is tried parses it all. */
const SHORT_SAMPLE_BYTES = 2 ** 17;
const SAMPLE_RECORDS = 200;
const UNIT_LENGTH_MAX = 12;

export type Header = Readonly<{
  dialect: CsvDialect;
  names: readonly string[];
  /** Where the data begins. */
  start: number;
  firstRow: number;
  notes: readonly string[];
  doubt?: string;
}>;

/** A record that is not blank. Lines count from the start of the sample. */
type Sampled = Readonly<{ cells: readonly string[]; line: number; nextLine: number }>;

export function findHeader(source: Source): Header {
  const { options } = source;
  const origin = textStart(source);
  const head = readBytes(source, origin, SAMPLE_BYTES);
  const newline = head.includes("\r") && !/^[^\r]*\r*\n/.test(head.toString("latin1")) ? "\r" : "\n";
  // Excel's way of naming the delimiter.
  const named = /^"?sep=([^"\r\n])"?[\r\n]/i.exec(head.toString("latin1", 0, 10))?.[1];
  const skipped = options.skipRows ?? (named ? 1 : 0);
  const start = afterLines(source, origin, newline, skipped);
  const quote = options.quoteCharacter ?? '"';
  const base = { newline, quote, escape: options.escapeCharacter ?? quote, comment: options.commentMarker } as const;
  const given = options.delimiter ?? named ?? (options.fileFormat === "TDF" ? "\t" : undefined);

  const samples = (given ? [given] : DELIMITERS)
    .map((delimiter) => ({ ...base, delimiter, trims: options.ignoreSurroundingSpaces ?? true }))
    .map((dialect) => sample(source, start, skipped + 1, dialect));
  const expected = samples.findLast((candidate) => startsAsExpected(source, candidate));
  const { dialect, records, problem } =
    expected ?? samples.reduce((best, next) => (next.fit > best.fit || best.fit === 0 ? next : best));
  const after = (lineCount: number) => ({
    start: afterLines(source, start, newline, lineCount),
    firstRow: skipped + lineCount + 1,
  });

  if (options.header !== undefined) {
    const [cells = []] = recordsOf(new Cells(dialect).split(Buffer.from(options.header))).map((record) => record.cells);
    const names = namesOf(source, cells.length > 1 ? cells : options.header.split(","), []);
    return { dialect, names, notes: [], ...after(options.skipHeader ? (records[0]?.nextLine ?? 0) : 0) };
  }
  if (records.length === 0) throw problem ?? new SoleraError("badInput", `${source.name} is empty: it has no header.`);
  const isSettled = expected !== undefined || options.skipRows !== undefined;
  const index = isSettled ? 0 : headerIndex(records);
  const [header, ...data] = records.slice(index);
  if (!isSettled && isData(header.cells)) {
    throw badRow(
      source,
      skipped + header.line + 1,
      "this looks like data, not a header. Name the columns with the reader option header=a,b,c, " +
        `or set skipRows=${skipped + header.line} if it is the header`,
    );
  }
  const notes = index > 0 ? [`The header is row ${skipped + header.line + 1}; the rows above it were left out.`] : [];
  const { unitRows } = options;
  const doubt =
    unitRows === undefined && isUnits(data[0], data.slice(1))
      ? `Row ${skipped + data[0].line + 1} looks like units. Leave it out with the reader option unitRows=1, or set unitRows=0.`
      : undefined;
  const last = data.slice(0, unitRows ?? 0).at(-1) ?? header;
  return { dialect, names: namesOf(source, header.cells, data), notes, doubt, ...after(last.nextLine) };
}

/** Whether a record has only short words or signs, each above a column of numbers, and nothing above any other. */
function isUnits(record: Sampled | undefined, below: readonly Sampled[]): boolean {
  const columnOf = (index: number) => below.flatMap(({ cells }) => cells[index] || []);
  const isNumeric = (index: number) => columnOf(index).length > 0 && columnOf(index).every(asNumber);
  const filled = record?.cells.flatMap((cell, index) => (cell ? [{ cell, index }] : [])) ?? [];
  const isUnit = (cell: string) =>
    cell.length <= UNIT_LENGTH_MAX && !/^[-+(]?[.,]?\d|^(nan|-?inf.*|null|\\N|n\/?a)$/i.test(cell);
  // A lone word above a lone column is as likely to be a stray value.
  const isTelling = filled.length > 0 && (record?.cells.length ?? 0) > 1;
  return isTelling && filled.every(({ cell, index }) => isUnit(cell) && isNumeric(index));
}

function asNumber(cell: string): string | undefined {
  return plainNumber(cell, ".") ?? plainNumber(cell, ",");
}

function sample(source: Source, start: number, firstRow: number, dialect: CsvDialect) {
  const short = sampleOf(source, start, SHORT_SAMPLE_BYTES, firstRow, dialect);
  const isEnough = short.records.length === SAMPLE_RECORDS || start + SHORT_SAMPLE_BYTES >= source.byteLength;
  return isEnough ? short : sampleOf(source, start, SAMPLE_BYTES, firstRow, dialect);
}

function sampleOf(source: Source, start: number, length: number, firstRow: number, dialect: CsvDialect) {
  const cells = new Cells(dialect);
  let bytes = readBytes(source, start, length);
  const { byteLength } = measureOf(dialect)(bytes, start + bytes.length === source.byteLength, firstRow);
  bytes = bytes.subarray(0, byteLength || bytes.lastIndexOf(dialect.newline) + 1 || bytes.length);
  const records = recordsOf(cells.split(bytes));
  const problem = cells.problem ? badRow(source, firstRow + cells.lines[cells.recordCount], cells.problem) : undefined;
  return { dialect, records, problem, fit: fitOf(records) };
}

/** Whether the first record is as wide as the header that was given, or else names only the table's columns. */
function startsAsExpected(
  { options, columnNames = [] }: Source,
  { dialect, records }: ReturnType<typeof sample>,
): boolean {
  const cells = records[0]?.cells ?? [];
  if (options.header === undefined)
    return cells.length > 0 && matchNames(columnNames, cells).flat().length === cells.length;
  const holdsOther = DELIMITERS.some((other) => other !== dialect.delimiter && options.header?.includes(other));
  return !holdsOther && options.header.split(dialect.delimiter).length === cells.length;
}

function recordsOf(cells: Cells): Sampled[] {
  const records: Sampled[] = [];
  for (let record = 0; record < cells.recordCount && records.length < SAMPLE_RECORDS; record++) {
    const first = cells.firstCells[record];
    const length = Math.min(cells.firstCells[record + 1] - first, COLUMNS_MAX + 1);
    const texts = Array.from({ length }, (_, index) => cells.text(first + index).trim());
    if (texts.some(Boolean))
      records.push({ cells: texts, line: cells.lines[record], nextLine: cells.lines[record + 1] });
  }
  return records;
}

/** How well a delimiter fits: by how many records are as wide as the header, and then by that width. */
function fitOf(records: readonly Sampled[]): number {
  const width = records[headerIndex(records)]?.cells.length ?? 0;
  if (width < 2) return 0;
  return records.filter(({ cells }) => cells.length === width).length + width / (COLUMNS_MAX + 2);
}

/** Titles and notes above the header fill few of the table's columns. */
function headerIndex(records: readonly Sampled[]): number {
  const widths = Map.groupBy(records, ({ cells }) => cells.length);
  const [usual = []] = [...widths.values()].sort((left, right) => right.length - left.length);
  const width = Math.max(...usual.map(({ cells }) => cells.findLastIndex(Boolean) + 1));
  const isTitle = ({ cells }: Sampled) => {
    const filled = cells.filter(Boolean).length;
    return cells[0] === "" ? filled < width / 2 : filled <= width / 2;
  };
  let index = Math.max(
    0,
    records.findIndex((record) => !isTitle(record)),
  );
  // In a narrow table a note can be nearly as wide as the header, but then a gap sets it apart.
  const firstUsual = records.indexOf(usual[0]);
  if (firstUsual > index && records[firstUsual].line > records[firstUsual - 1].nextLine) index = firstUsual;
  return index > 0 && isData(records[index].cells) ? 0 : index;
}

/** Years often name columns, but other numbers do not. */
function isData(cells: readonly string[]): boolean {
  const numbers = cells.filter(asNumber);
  return numbers.some((cell) => !/^(19|20)\d\d$/.test(cell));
}

/** Distinct names. Unnamed columns at the end are dropped, unless they hold something. */
function namesOf(source: Source, cells: readonly string[], data: readonly Sampled[]): string[] {
  if (cells.length > COLUMNS_MAX) {
    throw new SoleraError("badInput", `${source.name} has more than ${COLUMNS_MAX} columns.`);
  }
  const width = 1 + cells.findLastIndex((cell, index) => cell || data.some((record) => record.cells[index]));
  const written = new Set(cells);
  const names = new Set<string>();
  for (const [index, cell] of cells.slice(0, width).entries()) {
    const base = cell.trim() || `column_${index + 1}`;
    let name = base;
    for (let copy = 2; names.has(name) || (name !== cell && written.has(name)); copy++) name = `${base}_${copy}`;
    names.add(name);
  }
  return [...names];
}

/** The offset that is `lineCount` lines past `start`. */
function afterLines(source: Source, start: number, newline: string, lineCount: number): number {
  let remaining = lineCount;
  for (const chunk of allChunks(source, start)) {
    let position = 0;
    for (; remaining > 0 && chunk.bytes.includes(newline, position); remaining--) {
      position = chunk.bytes.indexOf(newline, position) + 1;
    }
    if (remaining === 0) return chunk.start + position;
  }
  return source.byteLength;
}
