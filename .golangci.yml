version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gochecknoglobals, gochecknoinits, gocritic, intrange, misspell, modernize, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [dissallow, dissalow, disalow]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
