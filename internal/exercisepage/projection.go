package exercisepage

import (
	"net/url"
	"slices"
	"strconv"

	"retroprop/internal/exercise"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// Projection is an exercise as slides: its questions, to be filled in with the class, its hint, then its solution.
func Projection(e exercise.Exercise, query url.Values) sheet.Page {
	a, seed := newAttempt(e, query)
	page := sheet.Page{Heading: e.Heading()}
	title := sheet.Say("#, tirage #", page.Title, seed)
	page.Step = "Exercice"

	opening := figure("enonce", statement(a.Question)...)
	answers, _ := a.answers()
	if len(answers) == 1 && len(a.Given) <= 1 && len(a.Parts) == 1 {
		page.AddSlide(title, opening, answers[0])
	} else {
		for _, block := range append([]sheet.Block{opening}, answers...) {
			page.AddSlide(title, block)
		}
	}
	page.AddSlide(sheet.Words("Un indice"), figure("indice", sheet.Passage{Text: a.Hint}))
	for at, panels := range shortSolutions(a.Question) {
		page.AddSlide(sheet.Words("La solution"), figure("solution-"+strconv.Itoa(at+1), panels...))
	}
	a.form.Complete(&page)
	return page
}

// shortSolutions works out only the first cell of each table.
func shortSolutions(q *exercise.Question) [][]sheet.Panel {
	if q.Flaw != nil {
		return [][]sheet.Panel{{sheet.LineChoice{Lines: q.Flaw.Lines}}, {sheet.Passage{Text: faultyLine(q.Flaw)}}}
	}
	if q.Parts[0].Shape {
		return [][]sheet.Panel{solution(q)}
	}
	var slides [][]sheet.Panel
	for _, part := range q.Parts {
		tables := append(slices.Clone(part.Steps), part.Answer)
		slides = append(slides, []sheet.Panel{
			sheet.Passage{Text: sheet.Say(part.Method)}, inRow(tables...),
			sheet.Formula{Text: quantity.Substitution(quantity.Ref{Table: part.Answer}, exercise.Decimals)},
		})
	}
	return slides
}
