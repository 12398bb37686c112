// Counts, sizes and times as people read them.

const WHOLE = new Intl.NumberFormat("en");
const ROUNDED = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

export function formatCount(count: number | bigint): string {
  return WHOLE.format(count);
}

export function counted(count: number | bigint, noun: string): string {
  return `${formatCount(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

export function formatBytes(count: number | bigint): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(Number(count), 1)) / 3), BYTE_UNITS.length - 1);
  return `${ROUNDED.format(Number(count) / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${ROUNDED.format(milliseconds / 1000)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}
