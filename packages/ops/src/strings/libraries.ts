import { createRequire } from 'node:module';

/** A library that is loaded when it is first needed, so that importing the package stays quick. */
export function lazyLibrary<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= createRequire(import.meta.url)(name) as Library);
}
