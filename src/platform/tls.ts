// The certificates that a node shows and trusts.
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { SoleraError } from "../errors/errors.ts";

type TlsFiles = Readonly<{ certificateFile: string; keyFile: string; authorityFile: string }>;
export type Trust = Readonly<{ ca?: string }>;
export type Identity = Readonly<{ cert: string; key: string }>;

/** Nothing for a node that does not use TLS. */
export function identityOf({ certificateFile, keyFile }: TlsFiles): Identity | undefined {
  if (!certificateFile && !keyFile) return undefined;
  if (!certificateFile || !keyFile) throw new SoleraError("validation", "TLS needs both a certificate and its key.");
  try {
    const identity = { cert: readFileSync(certificateFile, "utf8"), key: readFileSync(keyFile, "utf8") };
    createSecureContext(identity);
    return identity;
  } catch (error) {
    const files = `${certificateFile} and ${keyFile}`;
    throw new SoleraError("validation", `${files} are not a PEM certificate and its key: ${(error as Error).message}`);
  }
}

export function trustOf({ authorityFile }: Pick<TlsFiles, "authorityFile">): Trust {
  try {
    return authorityFile ? { ca: readFileSync(authorityFile, "utf8") } : {};
  } catch (error) {
    throw new SoleraError("validation", `The certificates to trust cannot be read: ${(error as Error).message}`);
  }
}

export function schemeOf({ certificateFile }: TlsFiles): "http" | "https" {
  return certificateFile ? "https" : "http";
}
