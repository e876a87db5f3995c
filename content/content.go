// Package content embeds the lessons.
package content

import "embed"

// Files holds one folder of Markdown for each language.
//
//go:embed fr
var Files embed.FS
