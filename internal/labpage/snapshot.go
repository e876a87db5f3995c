package labpage

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"retroprop/internal/dataset"
	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/nn"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

const mostPoints = 300

// snapshot is the latest of the main run that is on display, or nil.
func (v viewing) snapshot() *lab.Snapshot {
	for _, epoch := range slices.Backward(v.epochs(0)) {
		if epoch.Snapshot != nil {
			return epoch.Snapshot
		}
	}
	return nil
}

func regionsPlot(snapshot *lab.Snapshot, set *dataset.Set) sheet.Plot {
	plot := sheet.Plot{
		Title: "Les régions de décision", Description: fmt.Sprintf("La classe prédite en chaque point à l’époque %d, sous les exemples d’entraînement.", snapshot.Epoch),
		X: sheet.Axis{Label: set.Features[0]}, Y: sheet.Axis{Label: set.Features[1]},
	}
	for class, name := range set.Classes {
		plot.Series = append(plot.Series, sheet.Series{Label: sheet.Words(name), Tone: sheet.ClassTone(class), Mark: sheet.Specks})
	}
	inputs := make([]float64, 2)
	for example := range min(mostPoints, set.Train.Len()) {
		set.Train.Fill(inputs, example)
		series := &plot.Series[set.Train.Classes[example]]
		series.X, series.Y = append(series.X, inputs[0]), append(series.Y, inputs[1])
		plot.X.Min, plot.X.Max = min(plot.X.Min, inputs[0]-0.25), max(plot.X.Max, inputs[0]+0.25)
		plot.Y.Min, plot.Y.Max = min(plot.Y.Min, inputs[1]-0.25), max(plot.Y.Max, inputs[1]+0.25)
	}
	// The grid coarsens as the network grows, so that a frame costs a few milliseconds.
	side := min(80, max(16, int(math.Sqrt(6e6/snapshot.Net.Cost()))))
	plot.Regions = widget.Regions(*snapshot.Net, plot.X, plot.Y, side)
	return plot
}

// closeUp shows, for images, the weights as pictures and the examples that the network gets most wrong.
func (v viewing) closeUp() []sheet.Panel {
	snapshot, set := v.snapshot(), v.progress[0].Set
	if snapshot == nil || set.Side == 0 {
		return nil
	}
	weights := sheet.Gallery{Title: "Les poids de chaque classe, en image", Caption: "Orange\u00a0: ce pixel fait monter le logit. Bleu\u00a0: il le fait baisser."}
	if v.main.Hidden > 0 {
		weights.Title, weights.Caption = "Les poids d’entrée des premières unités cachées", "Orange\u00a0: ce pixel allume l’unité. Bleu\u00a0: il l’éteint."
	}
	for at, levels := range snapshot.Pictures {
		label := "unité " + strconv.Itoa(at+1)
		if v.main.Hidden == 0 {
			label = set.Classes[at]
		}
		weights.Pictures = append(weights.Pictures, sheet.Picture{Side: set.Side, Levels: levels, Signed: true, Label: label})
	}

	worst := sheet.Table{Title: "Les exemples de test les plus mal classés", Name: "worst", Columns: set.Classes}
	pixels := make([]float64, set.Inputs)
	for _, miss := range snapshot.Worst {
		picture := sheet.Picture{Side: set.Side, Label: fmt.Sprintf("%s pris pour %s", set.Classes[miss.Class], set.Classes[miss.Predicted])}
		if miss.Class == miss.Predicted {
			picture.Label = set.Classes[miss.Class] + ", de justesse"
		}
		set.Test.Fill(pixels, miss.Example)
		for _, pixel := range pixels {
			picture.Levels = append(picture.Levels, int8(127*pixel))
		}
		delta := make([]float64, len(miss.YHat))
		nn.OutputError(delta, miss.YHat, nn.OneHot(miss.Class, len(delta)))
		worst.Rows = append(worst.Rows,
			sheet.Row{Picture: &picture, Label: sheet.Math(`\vy`), Cells: shares(miss.YHat)},
			sheet.Row{Label: sheet.Math(`\vd`), Cells: shares(delta)})
	}
	return []sheet.Panel{weights, worst}
}

func shares(values []float64) []sheet.Cell {
	cells := make([]sheet.Cell, len(values))
	for at, v := range values {
		cells[at] = sheet.Cell{Value: v, Text: french.Format(french.Round(v, 2), 2), Shade: sheet.Shade(v, 1)}
	}
	return cells
}

func (v viewing) diagnosis() []sheet.Panel {
	snapshot := v.snapshot()
	if snapshot == nil {
		return nil
	}
	return []sheet.Panel{sheet.Group{Panels: []sheet.Panel{confusion(snapshot, v.progress[0].Set), v.gradientPlot()}}}
}

func confusion(snapshot *lab.Snapshot, set *dataset.Set) sheet.Table {
	table := sheet.Table{
		Title: "La matrice de confusion", Name: "confusion", Columns: set.Classes,
		Caption: fmt.Sprintf("Les exemples de test à l’époque %d\u00a0: une ligne par vraie classe, une colonne par classe prédite.", snapshot.Epoch),
	}
	counts := make([]float64, len(set.Classes))
	for class, name := range set.Classes {
		for predicted := range counts {
			counts[predicted] = float64(snapshot.Confusion[class*len(counts)+predicted])
		}
		row := sheet.Row{Label: sheet.Words(name)}
		for predicted, count := range counts {
			// Right answers are blue. Wrong ones are orange, on a scale where a fifth of a class is a lot.
			shade := sheet.Shade(min(5*count, floats.Sum(counts)), floats.Sum(counts))
			if predicted == class {
				shade = -sheet.Shade(count, floats.Sum(counts))
			}
			row.Cells = append(row.Cells, sheet.Cell{Value: count, Text: french.Int(int(count)), Shade: shade})
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
