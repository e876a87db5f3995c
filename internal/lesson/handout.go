package lesson

import (
	"net/url"

	"retroprop/internal/example"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

// Handout computes every chapter for paper. Its own blocks are the reader's two examples.
func (c *Course) Handout(query url.Values) sheet.Handout {
	numbers := widget.New(example.Read(query), widget.Paper)
	handout := sheet.Handout{Page: sheet.Page{Heading: sheet.Heading{Address: sheet.HandoutPath, Title: c.Home.Title, Summary: c.Home.Summary}}}
	handout.Blocks = []sheet.Block{
		sheet.Figure{ID: "vos-logits", Caption: sheet.Words("Les logits des étapes 1 et 2"), Panels: numbers.Inputs(example.LogitsExample)},
		sheet.Figure{ID: "votre-reseau", Caption: sheet.Words("Le lot et le réseau des autres chapitres"), Panels: numbers.Inputs(example.NetworkExample)},
	}
	for _, chapter := range c.Chapters {
		blocks := fill(chapter.paper, widget.New(example.Read(query), widget.Paper)) // a chapter has keys of its own
		for at, block := range blocks {                                              // two chapters may show the same block
			switch b := block.(type) {
			case sheet.Figure:
				b.ID = chapter.Slug + "-" + b.ID
				blocks[at] = b
			case sheet.Derivation:
				b.ID = chapter.Slug + "-" + b.ID
				for line := range b.Lines {
					b.Lines[line].ID = ""
				}
				blocks[at] = b
			}
		}
		handout.Chapters = append(handout.Chapters, sheet.Page{Heading: chapter.Heading, Blocks: blocks})
	}
	numbers.Form.Complete(&handout.Page)
	return handout
}
