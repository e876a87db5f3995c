package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A reader parses one lesson file and gathers its faults.
type reader struct {
	chapter  *Chapter
	markdown goldmark.Markdown
	elements []element
	faults   []error
	ids      map[string]bool // of the live blocks
	anchors  []sourceLine    // that scenes lead to
}

// A sourceLine is a line of the file and its number.
type sourceLine struct {
	text   string
	number int
}

// The prefixes of a paragraph or of a caption's line.
const (
	screenPrefix = "ecran:" // left out on paper
	slidePrefix  = "diapo:" // also shown on a slide
)

// Parse reads one lesson file. The error joins every Fault found.
func Parse(file string, source []byte) (*Chapter, error) {
	r := &reader{chapter: &Chapter{file: file}, markdown: newMarkdown(), ids: map[string]bool{}}
	if !utf8.Valid(source) {
		valid, _, _ := bytes.Cut(bytes.ToValidUTF8(source, []byte{0xff}), []byte{0xff})
		r.fail(lineAt(valid, len(valid), 1), "ce fichier n’est pas en UTF-8 : enregistrez-le de nouveau avec cet encodage")
		return r.chapter, r.faults[0]
	}
	clean := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", marker, "").Replace(string(source))
	body, firstLine := r.frontMatter(clean)
	r.body([]byte(body), firstLine)
	for _, anchor := range r.anchors {
		if anchor.text != "" && !r.ids[anchor.text] {
			r.fail(anchor.number, "ce chapitre n’a pas de bloc « %s »", anchor.text)
		}
	}
	r.chapter.screen, r.chapter.paper, r.chapter.slides = flow(r.elements), flow(forPaper(r.elements)), r.chapter.cutIntoSlides(r.elements)
	return r.chapter, errors.Join(r.faults...)
}

func (r *reader) fail(line int, format string, args ...any) {
	r.faults = append(r.faults, Fault{r.chapter.file, line, fmt.Sprintf(format, args...)})
}

// body reads the document as a list of elements. Some fenced blocks declare something live.
func (r *reader) body(source []byte, firstLine int) {
	document := r.markdown.Parser().Parse(text.NewReader(source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if fence, ok := node.(*ast.FencedCodeBlock); ok && fence.Info != nil {
			kind, name, _ := strings.Cut(string(fence.Info.Value(source)), " ")
			if read := r.blockReader(kind); read != nil {
				read(sourceLine{strings.TrimSpace(name), lineAt(source, fence.Info.Segment.Start, firstLine)}, linesOf(fence, source, firstLine))
				continue
			}
		}
		r.elements = append(r.elements, r.proseElement(node, source, firstLine))
	}
}

func (r *reader) proseElement(node ast.Node, source []byte, firstLine int) element {
	e := element{kind: exhibit}
	switch n := node.(type) {
	case *ast.Heading:
		e.kind, e.level = heading, n.Level
	case *ast.Paragraph:
		lines := linesOf(n, source, firstLine)
		for prefix, kind := range map[string]kind{screenPrefix: screenOnly, slidePrefix: lead} {
			if rest, found := strings.CutPrefix(lines[0].text, prefix); found {
				lines[0].text = strings.TrimSpace(rest)
				return element{kind: kind, text: r.prose(lines)}
			}
		}
		if e.kind = paragraph; holdsOnlyEquations(n) {
			e.kind = lead
		}
	case *ast.Blockquote, *ast.ThematicBreak, *ast.HTMLBlock:
		e.kind = paragraph
	}
	e.text = r.render(node, source, firstLine)
	return e
}

func linesOf(node ast.Node, source []byte, firstLine int) []sourceLine {
	lines := make([]sourceLine, node.Lines().Len())
	for at := range lines {
		segment := node.Lines().At(at)
		lines[at].text = strings.TrimRight(string(segment.Value(source)), " \n")
		if lines[at].number = lines[max(at-1, 0)].number + 1; at == 0 {
			lines[at].number = lineAt(source, segment.Start, firstLine)
		}
	}
	return lines
}

func lineAt(source []byte, offset, firstLine int) int {
	return firstLine + bytes.Count(source[:offset], []byte("\n"))
}
