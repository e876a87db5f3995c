package lesson

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// marker stands for a formula in rendered Markdown. It is removed from sources first.
const marker = "\x00"

var mathKind = ast.NewNodeKind("Math")

// newMarkdown returns Markdown with tables, heading ids and $…$, whose content it leaves alone.
// Raw HTML is not let through.
func newMarkdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.Table),
		goldmark.WithParserOptions(parser.WithAutoHeadingID(), parser.WithAttribute(), parser.WithInlineParsers(util.Prioritized(mathSyntax{}, 50))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(mathSyntax{}, 50))),
	)
}

type mathNode struct {
	ast.BaseInline
	source          string
	offset          int
	display, closed bool
}

func (*mathNode) Kind() ast.NodeKind { return mathKind }

func (m *mathNode) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

type mathSyntax struct{}

func (mathSyntax) Trigger() []byte { return []byte("$") }

func (mathSyntax) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	fence := line[:1]
	if bytes.HasPrefix(line, []byte("$$")) {
		fence = line[:2]
	}
	node := &mathNode{offset: segment.Start, display: len(fence) == 2}
	length := len(fence)
	if source, _, closed := bytes.Cut(line[len(fence):], fence); closed {
		node.source, node.closed, length = string(source), true, len(source)+2*len(fence)
	}
	block.Advance(length)
	return node
}

func (mathSyntax) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(mathKind, func(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		_, err := w.WriteString(marker)
		return ast.WalkContinue, err
	})
}

// holdsOnlyEquations reports whether a paragraph is nothing but displayed formulas, which then stand side by side.
func holdsOnlyEquations(paragraph ast.Node) bool {
	for child := paragraph.FirstChild(); child != nil; child = child.NextSibling() {
		m, isMath := child.(*mathNode)
		t, isText := child.(*ast.Text)
		if (!isMath || !m.display) && (!isText || t.Segment.Len() > 0) {
			return false
		}
	}
	return true
}
