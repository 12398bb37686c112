// Loads a package when a query first needs it, so that rare functions add nothing to the time to start.
import { createRequire } from "node:module";

export function lazyLibrary<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => {
    library ??= createRequire(import.meta.url)(name) as Library;
    return library;
  };
}
