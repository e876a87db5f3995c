// Package table reads a CSV file as people really save it. What it cannot read for sure, it refuses
// with a French message that gives the line and the column.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"retroprop/internal/french"
)

// The limits of a file.
const (
	LargestFile = 20 << 20
	MostRows    = 200_000
	MostColumns = 1_000
	MostClasses = 50
)

const previewRows = 6

// A Table is what was understood of a file. Empty rows and columns are gone.
type Table struct {
	Encoding  string
	Separator rune
	HasHeader bool
	Preamble  []int // the lines above the data that were set aside, such as a title
	Rows      int
	Columns   []*Column
}

func refuse(format string, args ...any) error {
	return french.Refusal(french.Typeset(fmt.Sprintf(format, args...)))
}

// Read reads a file in one pass, after a look at its first lines. An error is a french.Refusal.
func Read(file []byte) (*Table, error) {
	text, encoding, err := decode(file)
	if err != nil {
		return nil, err
	}
	text, separator := findSeparator(text)
	layout, err := findLayout(sample(text, separator))
	if err != nil {
		return nil, firstError(checkQuotes(text, separator), err)
	}

	t := &Table{Encoding: encoding, Separator: separator, HasHeader: layout.names != nil, Preamble: layout.preamble}
	for at := range layout.width {
		t.Columns = append(t.Columns, newColumn(at, layout.names))
	}
	err = eachRecord(text, separator, func(r record) error {
		if r.line < layout.firstLine {
			return nil
		}
		return t.add(r)
	})
	if err != nil {
		return nil, err
	}

	t.Columns = slices.DeleteFunc(t.Columns, func(c *Column) bool { return c.numbers+c.words+c.placeholders == 0 })
	if len(t.Columns) < 2 {
		return nil, errOneColumn
	}
	t.classify()
	return t, nil
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) add(r record) error {
	if r.width() > len(t.Columns) {
		return refuse("Ligne %d, colonne %d : cette ligne a %d valeurs, alors que le tableau a %d colonnes. Un séparateur s’est peut-être glissé dans une valeur, comme une virgule décimale sans guillemets.",
			r.line, len(t.Columns)+1, r.width(), len(t.Columns))
	}
	if t.Rows++; t.Rows > MostRows {
		return refuse("Le fichier a plus de %s lignes : c’est la limite.", french.Int(MostRows))
	}
	if t.Rows*len(t.Columns) > LargestFile { // a full table needs a byte for each cell
		return refuse("Ligne %d : la plupart des lignes sont bien plus courtes que l’en-tête.", r.line)
	}
	// A lone cell, such as a closing remark, makes an incomplete row whatever it holds.
	lone := r.filled() == 1
	for at, column := range t.Columns {
		cell := ""
		if at < len(r.cells) && !lone {
			cell = r.cells[at]
		}
		column.add(cell, r.line)
	}
	return nil
}

// A record is a row that is not empty, with its cells trimmed.
type record struct {
	cells []string
	line  int
}

// width leaves out the empty cells at the end.
func (r record) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1] == "" {
		width--
	}
	return width
}

func (r record) filled() int {
	count := 0
	for _, cell := range r.cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// eachRecord visits the rows in order. The cells are only valid during the visit.
func eachRecord(text string, separator rune, visit func(record) error) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return refuse("Ligne %d, colonne %d : un guillemet est mal placé, ou n’est jamais refermé.", parse.StartLine, len(cells)+1)
		}
		for at, cell := range cells {
			cells[at] = strings.TrimSpace(cell)
		}
		line, _ := reader.FieldPos(0)
		if r := (record{cells, line}); r.width() > 0 {
			if err := visit(r); err != nil {
				return err
			}
		}
	}
}

func checkQuotes(text string, separator rune) error {
	return eachRecord(text, separator, func(record) error { return nil })
}
