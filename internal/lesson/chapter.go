package lesson

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"retroprop/internal/example"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

const sceneAction = "scene:"

// A Chapter is a lesson file, ready to be filled with numbers.
type Chapter struct {
	sheet.Heading
	file     string
	card     widget.CardSpec
	blocks   []block
	scenes   []url.Values
	formulas []formula
}

// A block gives a part of the page, for the reader's numbers.
type block func(*widget.Example) sheet.Block

// A formula is a TeX source and the line of the file that holds it.
type formula struct {
	source string
	line   int
}

// Apply returns the query after one of the page's actions.
func (c *Chapter) Apply(query url.Values, action string) url.Values {
	number, isScene := strings.CutPrefix(action, sceneAction)
	if !isScene {
		return example.Apply(query, action)
	}
	if at, err := strconv.Atoi(number); err == nil && at >= 1 && at <= len(c.scenes) {
		return example.ApplyScene(query, c.scenes[at-1])
	}
	return query
}

// Page computes the chapter for a query. It depends on nothing else.
func (c *Chapter) Page(query url.Values) sheet.Page {
	numbers := widget.New(example.Read(query))
	page := sheet.Page{Heading: c.Heading, Card: numbers.Card(c.card)}
	var keys []string
	if page.Card != nil {
		keys = sheet.AppendKeys(keys, page.Card.Panels)
	}
	for _, fill := range c.blocks {
		filled := fill(numbers)
		page.Blocks = append(page.Blocks, filled)
		if figure, ok := filled.(sheet.Figure); ok {
			keys = sheet.AppendKeys(keys, figure.Panels)
		}
	}

	onPage := func(entry *param.Entry) bool { return slices.Contains(keys, entry.Spec.Key) }
	// A faulty local value was not typed and has no field: it is reported once, then dropped.
	kept := func(entry *param.Entry) bool { return !entry.Spec.Local || entry.Control.Fault == "" }
	form := numbers.Form
	page.Notices = notices(form, onPage)
	page.Carried = form.Link(func(entry *param.Entry) bool { return kept(entry) && !onPage(entry) })
	page.Query = param.Encode(form.Link(kept))
	page.CarryQuery = param.Encode(form.Link(func(entry *param.Entry) bool { return !entry.Spec.Local }))
	return page
}

// notices says that the figures ignore invalid values, and gives the messages that no field of
// this page can carry.
func notices(form *param.Form, onPage func(*param.Entry) bool) []sheet.Note {
	var notes []sheet.Note
	var names []string
	for _, entry := range form.Entries() {
		if entry.Control.Fault == "" {
			continue
		}
		names = append(names, entry.Control.Name)
		if !onPage(entry) || entry.Spec.Local {
			notes = append(notes, sheet.Note{Kind: sheet.Warning, Text: sheet.Say("#. #", entry.Control.Name, entry.Control.Fault)})
		}
	}
	if len(names) == 0 {
		return nil
	}
	return append(notes, sheet.Note{
		Kind:    sheet.Warning,
		Text:    sheet.Say("Les figures ne tiennent pas compte de ce qui est refusé (#) : elles gardent la valeur de départ.", strings.Join(names, ", ")),
		Buttons: []sheet.Button{{Label: "Rétablir", Action: example.Repair, Replaces: true}},
	})
}
