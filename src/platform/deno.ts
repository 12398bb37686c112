// The little of Deno's own API that Solera uses. It is undefined on Bun.

type Pointer = object | null;

export type Signature = Readonly<{ parameters: readonly string[]; result: string }>;

type ServeOptions = Readonly<{
  hostname: string;
  port: number;
  cert?: string;
  key?: string;
  signal: AbortSignal;
  automaticCompression: boolean;
  onListen(): void;
}>;

export type Deno = Readonly<{
  serve(
    options: ServeOptions,
    handler: (request: Request, info: Readonly<{ completed: Promise<void> }>) => Response | Promise<Response>,
  ): Readonly<{ addr: Readonly<{ port: number }> }>;
  createHttpClient(options: Readonly<{ caCerts: readonly string[] }>): object;
  dlopen<Symbols>(library: string, signatures: Readonly<Record<keyof Symbols, Signature>>): { symbols: Symbols };
  UnsafePointer: Readonly<{ create(address: bigint): Pointer }>;
  UnsafePointerView: Readonly<{ getArrayBuffer(pointer: Pointer, byteLength: number): ArrayBuffer }>;
}>;

export const deno = (globalThis as { Deno?: Deno }).Deno;
