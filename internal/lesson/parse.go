package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

// A reader parses one lesson file and gathers its faults.
type reader struct {
	chapter  *Chapter
	markdown goldmark.Markdown
	faults   []error
	ids      map[string]bool // of the live blocks
	anchors  []sourceLine    // that scenes lead to
}

// A sourceLine is a line of the file and its number.
type sourceLine struct {
	text   string
	number int
}

func parseChapter(file string, source []byte) (*Chapter, error) {
	r := &reader{chapter: &Chapter{file: file}, markdown: newMarkdown(), ids: map[string]bool{}}
	clean := strings.NewReplacer("\r\n", "\n", "\ufeff", "", marker, "").Replace(string(source))
	body, firstLine := r.frontMatter(clean)
	r.body([]byte(body), firstLine)
	for _, anchor := range r.anchors {
		if anchor.text != "" && !r.ids[anchor.text] {
			r.fail(anchor.number, "ce chapitre n’a pas de bloc « %s »", anchor.text)
		}
	}
	return r.chapter, errors.Join(r.faults...)
}

func (r *reader) fail(line int, format string, args ...any) {
	r.faults = append(r.faults, Fault{r.chapter.file, line, fmt.Sprintf(format, args...)})
}

func (r *reader) fixed(b sheet.Block) {
	r.chapter.blocks = append(r.chapter.blocks, func(*widget.Example) sheet.Block { return b })
}

// body cuts the document at the fenced blocks that declare something live; the rest is prose.
func (r *reader) body(source []byte, firstLine int) {
	var prose sheet.Text
	endProse := func() {
		if len(prose) > 0 {
			r.fixed(sheet.Prose{Text: prose})
			prose = nil
		}
	}
	document := r.markdown.Parser().Parse(text.NewReader(source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		fence, isFence := node.(*ast.FencedCodeBlock)
		if !isFence || fence.Info == nil {
			prose = append(prose, r.render(node, source, firstLine)...)
			continue
		}
		kind, name, _ := strings.Cut(string(fence.Info.Value(source)), " ")
		read := r.blockReader(kind)
		if read == nil {
			prose = append(prose, r.render(node, source, firstLine)...)
			continue
		}

		opening := lineAt(source, fence.Info.Segment.Start, firstLine)
		lines := make([]sourceLine, fence.Lines().Len())
		for at := range lines {
			segment := fence.Lines().At(at)
			lines[at] = sourceLine{strings.TrimRight(string(segment.Value(source)), " \n"), opening + 1 + at}
		}
		endProse()
		read(sourceLine{strings.TrimSpace(name), opening}, lines)
	}
	endProse()
}

func lineAt(source []byte, offset, firstLine int) int {
	return firstLine + bytes.Count(source[:offset], []byte("\n"))
}
