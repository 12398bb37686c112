// The types of installed.js.
export const ROOT: string;
export const BUNDLE_FOLDER: string;
export const isInstalled: boolean;
export function importEntry(entry: string): Promise<unknown>;
export function bundledName(entry: string): string;
