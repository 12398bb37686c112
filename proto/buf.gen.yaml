# `bun run proto` writes the TypeScript for these services. A test checks that it is current.
version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: protoc-gen-es
    out: src/rpc/generated
    opt: [target=ts, import_extension=ts]
