// Package static embeds the files that browsers load.
package static

import "embed"

// Files holds our style sheets and scripts, and the third-party files with their licences.
//
//go:embed css js third-party icon.svg
var Files embed.FS
