package api

import (
	"bytes"
	"strings"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/diagnosis"
	"retroprop/internal/nn"
	"retroprop/internal/paste"
	"retroprop/internal/sheet"
)

// diagnosisPasses is what a diagnosis counts for against the cap on work, in passes.
const diagnosisPasses = 8

// Diagnose answers whether a student's result is right, or which mistakes it holds.
func Diagnose(body []byte) (Reply, error) {
	r := newRequest(body, networkKeys("quantity", "answer")...)
	var subject diagnosis.Subject
	net, batch := r.network(func(shape nn.Shape, n int) {
		subject = r.subject(shape.HasHidden())
		r.afford(passNumbers(shape, n), diagnosisPasses*float64(n)*shape.Cost())
	})
	answer := r.answer()
	if r.err != nil {
		return nil, r.err
	}

	report := diagnosis.Diagnose(net, batch, subject, answer)
	mistakes := []Reply{}
	for at, m := range report.Named() {
		mistakes = append(mistakes, Reply{"id": m.ID, "message": m.Name + ". " + plain(m.Why...), "convention": report.Mistakes[at].Convention != ""})
	}
	return Reply{"correct": report.Outcome == diagnosis.Right, "mistakes": mistakes, "message": plain(sheet.Words(report.Headline()), report.Remark())}, nil
}

func (r *request) subject(withHidden bool) diagnosis.Subject {
	var keys []string
	for _, s := range diagnosis.Subjects(withHidden) {
		keys = append(keys, s.Key)
	}
	if !r.has("quantity") {
		r.refuse("quantity", "Il manque « quantity », le nom du résultat à vérifier : %s.", strings.Join(keys, ", "))
	}
	subject, _ := diagnosis.SubjectNamed(r.word("quantity", keys...))
	return subject
}

// answer reads a number, a list, a list of rows, or a text as a program printed it: JSON has no nan.
func (r *request) answer() *mat.Dense {
	const kind = "un nombre, une liste de nombres, une liste de lignes, ou le texte affiché par le programme"
	var text string
	switch raw := r.fields["answer"]; {
	case bytes.HasPrefix(raw, []byte("[")) && bytes.Count(raw, []byte("[")) > 1:
		return r.table("answer", mostExamples, mostExamples)
	case bytes.HasPrefix(raw, []byte("[")):
		if values := r.list("answer"); len(values) > 0 {
			return mat.NewDense(1, len(values), values)
		}
		r.refuse("answer", "« answer » est vide.")
	case !bytes.HasPrefix(raw, []byte(`"`)):
		var n number
		r.decode("answer", kind, &n)
		return mat.NewDense(1, 1, []float64{float64(n)})
	case r.decode("answer", kind, &text):
		answer, err := paste.Read(text)
		if err != nil {
			r.refuse("answer", "%v", err)
		}
		return answer
	}
	return nil
}

// plain joins sentences, with their formulas in ordinary characters.
func plain(sentences ...sheet.Text) string {
	texts := make([]string, len(sentences))
	for at, text := range sentences {
		texts[at] = text.Plain()
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}
