package labpage

import (
	"bytes"
	"context"
	"encoding/csv"
	"net/url"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/dataset"
	"retroprop/internal/example"
	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// sampleSize is the number of real examples that go with the weights.
const sampleSize = 5

// followUp offers the downloads, and the way back to the course.
func (v viewing) followUp() []sheet.Panel {
	snapshot := v.snapshot()
	if snapshot == nil {
		return nil
	}
	query := "?" + v.query(sheet.Value{Key: atKey, Text: strconv.Itoa(v.at)})
	downloads := sheet.Buttons{Label: "Télécharger"}
	for _, file := range [][2]string{{"Le coût (SVG)", "cout.svg"}, {"La réussite (SVG)", "reussite.svg"}, {"Les courbes (CSV)", "courbes.csv"}, {"Les poids (JSON)", "poids.json"}} {
		downloads.Buttons = append(downloads.Buttons, sheet.Button{Label: file[0], Href: sheet.LabPath + "/" + file[1] + query})
	}

	back := sheet.Note{Kind: sheet.Remark, Text: sheet.Say("Ce réseau est trop grand pour les pages du cours, qui montrent au plus # entrées, # unités cachées et # classes.", example.MaxD, example.MaxL, example.MaxK)}
	if net := snapshot.Net; net != nil && example.Fits(net.Shape) {
		back.Text = sheet.Say("Ces poids sont devenus trop grands pour les pages du cours.")
		if link, valid := example.Link(*net, sample(v.progress[0].Set)); valid {
			back.Text = sheet.Say("Refaites le calcul d’une itération avec les poids de l’époque # et quelques exemples de test.", snapshot.Epoch)
			back.Buttons = []sheet.Button{{Label: "Ouvrir dans le cours", Href: "/cours/gradient-poids?" + link}}
		}
	}
	return []sheet.Panel{back, downloads}
}

// sample takes a few test examples, of different classes as far as possible.
func sample(set *dataset.Set) nn.Batch {
	var rows []float64
	var classes []int
	taken, seen := map[int]bool{}, map[uint8]bool{}
	for _, distinct := range []bool{true, false} {
		for at, class := range set.Test.Classes {
			if len(classes) < sampleSize && !taken[at] && (!distinct || !seen[class]) {
				taken[at], seen[class], classes = true, true, append(classes, int(class))
				rows = append(rows, make([]float64, set.Inputs)...)
				set.Test.Fill(rows[len(rows)-set.Inputs:], at)
			}
		}
	}
	return nn.NewBatch(mat.NewDense(len(classes), set.Inputs, rows), classes, len(set.Classes))
}

// complete waits until every run of a query has reached its epoch.
func complete(ctx context.Context, l *lab.Lab, query url.Values, onlyMain bool) (viewing, error) {
	v := viewing{plan: readPlan(query)}
	for _, entry := range v.form.Entries() {
		if entry.Control.Fault != "" {
			return v, french.Refusal(entry.Control.Name + ". " + entry.Control.Fault)
		}
	}
	v.at = v.main.Epochs
	if at, err := strconv.Atoi(query.Get(atKey)); err == nil {
		v.at = min(max(at, 0), v.at)
	}
	if onlyMain {
		v.runs = v.runs[:1]
	}

	for _, s := range v.runs {
		p, err := l.Look(ctx, s)
		// A shorter run is the start of the longer one, and ends on the weights of that epoch.
		if hasWeights := p.Done && p.Last() <= v.at; err == nil && !hasWeights && (onlyMain || p.Last() < v.at) {
			s.Epochs = v.at
			p, err = l.Finish(ctx, s)
		}
		if err != nil {
			return v, err
		}
		v.progress = append(v.progress, p)
	}
	return v, nil
}

// Plots returns the plots of the loss and of the accuracy.
func Plots(ctx context.Context, l *lab.Lab, query url.Values) (loss, accuracy sheet.Plot, err error) {
	v, err := complete(ctx, l, query, false)
	if err != nil {
		return loss, accuracy, err
	}
	return v.lossPlot(), v.accuracyPlot(), nil
}

// Curves returns the history of each run as CSV, with decimal points, for a program to read.
func Curves(ctx context.Context, l *lab.Lab, query url.Values) ([]byte, error) {
	v, err := complete(ctx, l, query, false)
	if err != nil {
		return nil, err
	}
	rows := [][]string{{"reglages", "epoque", "cout_entrainement", "cout_test", "reussite_entrainement", "reussite_test"}}
	for run, s := range v.runs {
		for at, e := range v.epochs(run) {
			rows = append(rows, []string{pinned(s), strconv.Itoa(at),
				french.ForLink(e.TrainLoss), french.ForLink(e.TestLoss), french.ForLink(e.TrainAccuracy), french.ForLink(e.TestAccuracy)})
		}
	}
	var file bytes.Buffer
	err = csv.NewWriter(&file).WriteAll(rows)
	return file.Bytes(), err
}

// Weights returns the network of the main run, and a few test examples.
func Weights(ctx context.Context, l *lab.Lab, query url.Values) (nn.Network, nn.Batch, error) {
	v, err := complete(ctx, l, query, true)
	if err != nil {
		return nn.Network{}, nn.Batch{}, err
	}
	if v.progress[0].Final == nil {
		return nn.Network{}, nn.Batch{}, french.Refusal("Cet entraînement a divergé\u00a0: ses poids ne sont plus des nombres finis.")
	}
	return *v.progress[0].Final, sample(v.progress[0].Set), nil
}
