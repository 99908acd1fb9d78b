version: "2"
run:
  build-tags: [differential, dsh, formats, grid, install, soak, toolchains]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    staticcheck:
      # A failure's message is whole sentences, which ST1005 forbids.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # MCP has deprecated roots, but clients name their workspace in no other way.
      - linters: [staticcheck]
        text: "SA1019: .*Root"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
