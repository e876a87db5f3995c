// Package diagnosispage is the page where a student pastes what her own program printed.
package diagnosispage

import (
	_ "embed"
	"net/url"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/diagnosis"
	"retroprop/internal/example"
	"retroprop/internal/export"
	"retroprop/internal/nn"
	"retroprop/internal/param"
	"retroprop/internal/paste"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

const (
	logistic = "logistique"
	// mostShown is the number of cells up to which a pasted table is shown back.
	mostShown = 60
)

//go:embed notebook.py
var notebook string

// Page diagnoses the fields of its form, on the default network of the course: its sizes all differ,
// and it keeps the known mistakes apart. The address of the API goes into the code for notebooks.
func Page(fields url.Values, apiAddress string) sheet.Diagnostic {
	form, numbers := param.NewForm(fields), example.Read(nil)
	models := append([]sheet.Option{{Value: logistic, Label: "aucune"}}, example.ActivationSpec().Options...)
	model := form.Word(param.Spec{Key: "modele", Label: "Votre couche cachée", Style: sheet.Segments, Options: models}, nn.Sigmoid.Name)
	var subjects []sheet.Option
	for _, s := range diagnosis.Subjects(true) {
		subjects = append(subjects, sheet.Option{Value: s.Key, Label: s.Key + "\u00a0: " + s.Name})
	}
	subject, _ := diagnosis.SubjectNamed(form.Word(param.Spec{Key: "quantite", Label: "Ce que vous avez calculé", Style: sheet.Menus, Options: subjects}, "gradW"))

	page := sheet.Diagnostic{
		Model: form.Entry("modele").Control, Subject: form.Entry("quantite").Control, Pasted: fields.Get("resultat"),
		LogisticBatch: batchCode(numbers.Logistic, numbers), HiddenBatch: batchCode(numbers.Deep, numbers),
		Notebook: strings.Replace(notebook, `"@ADDRESS@"`, strconv.Quote(apiAddress), 1),
	}
	net := numbers.Logistic
	if activation, withHidden := nn.ActivationNamed(model); withHidden {
		net = nn.Network{Weights: numbers.Deep.Weights, Activation: activation}
	} else if subject.Hidden {
		page.Subject.Fault, page.Subject.Fields[0].Invalid = "Ce résultat n’existe qu’avec une couche cachée.", true
	}
	if !fields.Has("resultat") || page.Model.Fault != "" || page.Subject.Fault != "" {
		return page
	}

	answer, err := paste.Read(page.Pasted)
	if err != nil {
		page.Fault = err.Error()
		return page
	}
	page.Feedback = feedback(diagnosis.Diagnose(net, numbers.Batch, subject, answer))
	return page
}

func batchCode(net nn.Network, numbers *example.Numbers) string {
	return "import numpy as np\n\n" + export.Batch(net, numbers) + "\n"
}

func feedback(report diagnosis.Report) sheet.Feedback {
	reply := sheet.Feedback{Grade: sheet.Incorrect, Title: report.Headline(), Mistakes: report.Named()}
	switch report.Outcome {
	case diagnosis.Right:
		reply.Grade = sheet.Correct
	case diagnosis.Convention, diagnosis.Imprecise:
		reply.Grade = sheet.Carried
	}
	if remark := report.Remark(); remark != nil {
		reply.Remarks = []sheet.Text{remark}
	}

	if cells := report.Answer.RawMatrix().Data; len(cells) <= mostShown && report.Outcome != diagnosis.NotFinite {
		table := func(name, badge string, tone sheet.Tone, values *mat.Dense) *quantity.Table {
			return &quantity.Table{Name: name, Symbol: report.Subject.Symbol, Badge: sheet.Badge{Label: badge, Tone: tone}, Values: values}
		}
		tables := []*quantity.Table{table("answer", "votre résultat", sheet.Ink, report.Answer)}
		if report.Outcome != diagnosis.Right {
			tables = append(tables, table(report.Subject.Key, "celui du cours", sheet.Right, report.Expected))
		}
		reply.Panels = []sheet.Panel{quantity.InRow(4, tables...)}
	}
	return reply
}
