package lesson

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"retroprop/internal/example"
	"retroprop/internal/french"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

const (
	unnamedLine = "-"
	faultyLine  = "faux"
)

// alignment is the & before the relation that the lines of a derivation share.
var alignment = regexp.MustCompile(`&\s*(=|\\approx)`)

func (r *reader) claim(kind string, name sourceLine) string {
	id := kind + "-" + name.text
	if r.ids[id] {
		r.fail(name.number, "%s « %s » : déjà dans ce chapitre", kind, name.text)
	}
	r.ids[id] = true
	return id
}

func (r *reader) takeaway(_ sourceLine, lines []sourceLine) {
	r.elements = append(r.elements, element{kind: conclusion, live: fixed(sheet.Takeaway{Text: r.prose(lines)})})
}

func (r *reader) figure(name sourceLine, lines []sourceLine) {
	if !r.oneOf(name.number, "figure", name.text, widget.FigureNames()) {
		return
	}
	id := r.claim("figure", name)
	var printed []sourceLine
	for at, line := range lines {
		if lines[at].text = screenPrefix.ReplaceAllString(line.text, ""); lines[at] == line {
			printed = append(printed, line)
		}
	}
	captions := map[widget.Medium]sheet.Text{widget.Screen: r.inline(lines), widget.Paper: r.inline(printed)}
	r.elements = append(r.elements, element{kind: worked, id: id, live: func(numbers *widget.Example) sheet.Block {
		return sheet.Figure{ID: id, Caption: captions[numbers.Medium], Panels: numbers.Figure(name.text), Decimals: numbers.Decimals}
	}})
}

// An item is a « head: value » line and the indented lines under it.
type item struct {
	head, value string
	line        int
	comment     []sourceLine
}

func (r *reader) items(lines []sourceLine) []item {
	var items []item
	for _, line := range lines {
		trimmed := strings.TrimSpace(line.text)
		head, value, isItem := strings.Cut(line.text, ":")
		switch {
		case trimmed == "":
		case trimmed != line.text && len(items) > 0:
			last := &items[len(items)-1]
			last.comment = append(last.comment, sourceLine{trimmed, line.number})
		case isItem:
			items = append(items, item{head: strings.TrimSpace(head), value: strings.TrimSpace(value), line: line.number})
		default:
			r.fail(line.number, "cette ligne doit être de la forme « nom: contenu », ou commencer par une espace")
		}
	}
	return items
}

func (r *reader) derivation(name sourceLine, lines []sourceLine) {
	// A lecturer's own derivation needs no name, since it has no values.
	items, own := r.items(lines), name.text == ""
	var known []string
	switch {
	case own:
		name.text = strconv.Itoa(name.number)
	case !r.oneOf(name.number, "calcul", name.text, widget.DerivationNames()):
		return
	default:
		known = widget.LineNames(name.text)
	}
	id := r.claim("calcul", name)

	var written []sheet.Line
	for _, it := range items {
		if it.head != unnamedLine && !own {
			r.oneOf(it.line, "ligne", it.head, known)
		}
		left, right := "", it.value
		if at := alignment.FindStringIndex(it.value); at != nil {
			left, right = strings.TrimSpace(it.value[:at[0]]), "{}"+it.value[at[0]+1:]
		}
		written = append(written, sheet.Line{
			ID: r.lineID(name.text, it.head), Left: r.equation(left, it.line), Right: r.equation(right, it.line), Why: r.inline(it.comment), Faulty: it.head == faultyLine,
		})
	}

	r.elements = append(r.elements, element{kind: worked, id: id, lines: len(items), live: func(numbers *widget.Example) sheet.Block {
		var values widget.Values
		if !own {
			values = numbers.Derive(name.text)
		}
		derivation := sheet.Derivation{ID: id, Lines: slices.Clone(written), At: values.At, Notes: values.Notes}
		for at, it := range items {
			derivation.Lines[at].Value = values.Lines[it.head]
		}
		return derivation
	}})
}

// lineID is the anchor of the first line of a derivation that has a given name.
func (r *reader) lineID(derivation, line string) string {
	id := "ligne-" + derivation + "-" + line
	if line == unnamedLine || r.ids[id] {
		return ""
	}
	r.ids[id] = true
	return id
}

func (r *reader) equation(source string, line int) sheet.Text {
	if source == "" {
		return nil
	}
	return sheet.Text{{TeX: r.remember(displayStyle+source, line)}}
}

func (r *reader) scenes(_ sourceLine, lines []sourceLine) {
	var scenes sheet.Scenes
	for _, it := range r.items(lines) {
		values, anchor, _ := strings.Cut(it.value, "#")
		r.anchors = append(r.anchors, sourceLine{anchor, it.line})
		query, err := param.ParseQuery(strings.TrimSpace(values))
		if err != nil {
			r.fail(it.line, "cet essai est trop long")
		}
		form := example.Read(query).Form
		for _, key := range slices.Sorted(maps.Keys(query)) {
			if entry := form.Entry(key); entry == nil {
				r.fail(it.line, "la clé « %s » n’existe pas", key)
			} else if entry.Control.Fault != "" {
				r.fail(it.line, "%s : %s", key, entry.Control.Fault)
			}
		}

		r.chapter.scenes = append(r.chapter.scenes, query)
		button := sheet.Button{Label: french.Typeset(it.head), Action: sceneAction + strconv.Itoa(len(r.chapter.scenes)), Replaces: true}
		r.chapter.card.Scenes = append(r.chapter.card.Scenes, button)
		button.Anchor = anchor // from the card, the reader is already looking at something
		scenes.Scenes = append(scenes.Scenes, sheet.Scene{Button: button, Comment: r.inline(it.comment)})
	}
	r.elements = append(r.elements, element{kind: tryOut, live: fixed(scenes)})
}
