version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, modernize, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [retroprop]
