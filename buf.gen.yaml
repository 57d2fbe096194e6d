version: v2
clean: true
inputs:
  - directory: protos
plugins:
  - local: protoc-gen-es
    out: src/triton/generated
    opt: [target=ts, import_extension=js]
