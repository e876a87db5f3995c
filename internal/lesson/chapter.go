package lesson

import (
	"net/url"
	"strconv"
	"strings"

	"retroprop/internal/example"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

const sceneAction = "scene:"

// A Chapter is a lesson file, ready to be filled with numbers.
type Chapter struct {
	sheet.Heading
	file      string
	card      widget.CardSpec
	blocks    []block
	scenes    []url.Values
	formulas  []formula
	exercises []sheet.Heading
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
	page := sheet.Page{Heading: c.Heading, Card: numbers.Card(c.card), Exercises: c.exercises}
	for _, fill := range c.blocks {
		page.Blocks = append(page.Blocks, fill(numbers))
	}
	numbers.Form.Complete(&page)
	return page
}
