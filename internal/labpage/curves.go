package labpage

import (
	"fmt"
	"slices"

	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/mistake"
	"retroprop/internal/sheet"
)

func percent(share float64) string { return french.Format(100*share, 2) + "\u00a0%" }

func (v viewing) results() []sheet.Panel {
	plots := sheet.Group{Panels: []sheet.Panel{v.lossPlot(), v.accuracyPlot()}}
	if snapshot, set := v.snapshot(), v.progress[0].Set; snapshot != nil && set.Inputs == 2 {
		plots.Panels = slices.Insert(plots.Panels, 0, sheet.Panel(regionsPlot(snapshot, set)))
	}
	scores := sheet.Scores{Scores: []sheet.Score{{Label: "Réussite en test"}, {Label: "Coût en test"}, {Label: "Réussite à l’entraînement"}, {Label: "Coût à l’entraînement"}}}
	if epochs := v.epochs(0); len(epochs) > 0 {
		e := epochs[len(epochs)-1]
		for at, s := range []sheet.Score{
			{Name: "testAccuracy", Value: e.TestAccuracy, Text: percent(e.TestAccuracy)}, {Name: "testLoss", Value: e.TestLoss, Text: french.Format(e.TestLoss, 4)},
			{Name: "trainAccuracy", Value: e.TrainAccuracy, Text: percent(e.TrainAccuracy)}, {Name: "trainLoss", Value: e.TrainLoss, Text: french.Format(e.TrainLoss, 4)},
		} {
			s.Label = scores.Scores[at].Label
			scores.Scores[at] = s
		}
	}
	if epochs := v.epochs(0); len(v.runs) > 1 && len(epochs) > 0 {
		scores.Caption = fmt.Sprintf("Hormis les deux courbes, la page décrit vos réglages actuels (%s), à l’époque\u00a0%d.", v.names()[0], len(epochs)-1)
	}
	return append([]sheet.Panel{scores, plots, v.form.Entry("scale").Control}, v.warnings()...)
}

func (v viewing) warnings() []sheet.Panel {
	var notes []sheet.Panel
	names := v.names()
	for run, p := range v.progress {
		if !p.Diverged || v.at < p.Last() {
			continue
		}
		subject := "L’entraînement"
		if names[run] != "" {
			subject += " (" + names[run] + ")"
		}
		verdict := "# a divergé : son coût est bien plus haut qu’au départ."
		if p.Last() < p.Settings.Epochs {
			verdict = "# a divergé, et s’est arrêté après " + french.Count(max(p.Last(), 1), "époque") + " : son coût s’envolait."
		}
		note := sheet.Note{Kind: sheet.Warning, Text: sheet.Say(verdict+` Le pas est trop grand : chaque itération dépasse le creux qu’elle visait. Diminuez $\eta$.`, subject)}
		if id := p.Settings.Mistake; id != "" {
			note.Text = sheet.Say(verdict+" Les poids ne suivent plus le vrai gradient.", subject)
			note.Buttons = []sheet.Button{{Label: "Comprendre cette faute", Href: "/cours/pieges?mistake=" + id + "#calcul-piege-" + id}}
		}
		notes = append(notes, note)
	}
	if m, faulty := mistake.Named(v.main.Mistake); faulty && m.NeedsHidden() && v.main.Hidden == 0 {
		notes = append(notes, sheet.Note{Kind: sheet.Remark, Text: sheet.Say("Cette faute ne gêne que la couche cachée, et ce réseau n’en a pas.")})
	}
	if v.main.Init == lab.Zeros && v.main.Hidden > 1 {
		notes = append(notes, sheet.Note{Kind: sheet.Warning, Text: sheet.Say("Parties de zéro, les unités cachées restent jumelles, et le réseau apprend au mieux comme s’il n’en avait qu’une. Il leur faut des poids de départ variés."),
			Buttons: []sheet.Button{{Label: "Tirer les poids au hasard", Action: "init=" + lab.Xavier}}})
	}
	return notes
}

func (v viewing) curve(run int, tone sheet.Tone, mark sheet.Mark, label string, read func(lab.Epoch) float64) sheet.Series {
	series := sheet.Series{Tone: tone, Mark: mark}
	if label != "" {
		series.Label = sheet.Words(label)
	}
	for at, epoch := range v.epochs(run) {
		series.X, series.Y = append(series.X, float64(at)), append(series.Y, read(epoch))
	}
	return series
}

// plot draws a measure for each run: solid on the test examples, dashed on the training ones.
func (v viewing) plot(title string, y sheet.Axis, format func(float64) string, train, test func(lab.Epoch) float64) sheet.Plot {
	plot := sheet.Plot{Title: title, X: v.epochAxis(), Y: y, Description: "Rien n’est encore calculé."}
	if epochs := v.epochs(0); len(epochs) > 0 {
		plot.Description = fmt.Sprintf("En test, elle passe de %s à %s.", format(test(epochs[0])), format(test(epochs[len(epochs)-1])))
	}
	if len(v.runs) == 1 {
		plot.Series = []sheet.Series{v.curve(0, sheet.Hidden, sheet.Dashed, "entraînement", train), v.curve(0, sheet.Accent, sheet.Solid, "test", test)}
		return plot
	}
	for run, name := range v.names() {
		tone := v.tone(run)
		plot.Series = append(plot.Series, v.curve(run, tone, sheet.Dotted, "", train), v.curve(run, tone, sheet.Solid, name, test))
	}
	plot.Series = append(plot.Series, sheet.Series{Label: sheet.Words("pointillés\u00a0: entraînement\u00a0; traits pleins\u00a0: test"), Tone: sheet.Ink, Mark: sheet.Dotted})
	return plot
}

// tone gives a mistake and its right twin the colours that they have in the course.
func (v viewing) tone(run int) sheet.Tone {
	if v.main.Mistake != "" {
		return []sheet.Tone{sheet.Wrong, sheet.Right, sheet.Accent, sheet.Hidden}[run]
	}
	return []sheet.Tone{sheet.Accent, sheet.Error, sheet.Logit, sheet.Hidden}[run]
}

func (v viewing) epochAxis() sheet.Axis {
	return sheet.Axis{Label: "époque", Whole: true, Max: float64(v.main.Epochs)}
}

func (v viewing) lossPlot() sheet.Plot {
	return v.plot("La courbe du coût", sheet.Axis{Label: "coût moyen", FromZero: true, Log: v.logScale},
		func(loss float64) string { return french.Format(loss, 3) },
		func(e lab.Epoch) float64 { return e.TrainLoss }, func(e lab.Epoch) float64 { return e.TestLoss })
}

func (v viewing) accuracyPlot() sheet.Plot {
	return v.plot("La courbe de la réussite", sheet.Axis{Label: "bien classés (%)", Ceiling: 100},
		func(share float64) string { return percent(share / 100) },
		func(e lab.Epoch) float64 { return 100 * e.TrainAccuracy }, func(e lab.Epoch) float64 { return 100 * e.TestAccuracy })
}

func (v viewing) gradientPlot() sheet.Plot {
	plot := sheet.Plot{Title: "La taille des gradients", Description: "La norme du gradient des poids de chaque couche, en moyenne sur les lots de l’époque.",
		X: v.epochAxis(), Y: sheet.Axis{Label: "norme (échelle log.)", Log: true}}
	layer := func(symbol string, tone sheet.Tone, mark sheet.Mark, read func(lab.Epoch) float64) {
		series := v.curve(0, tone, mark, "", read)
		series.Label, series.X, series.Y = sheet.Math(symbol), series.X[1:], series.Y[1:] // epoch 0 has no gradient
		plot.Series = append(plot.Series, series)
	}
	layer(`\lVert\nabla_W\Loss\rVert`, sheet.Probability, sheet.Solid, func(e lab.Epoch) float64 { return e.OutputGradient })
	if v.main.Hidden > 0 {
		layer(`\lVert\nabla_{W^h}\Loss\rVert`, sheet.Hidden, sheet.Dashed, func(e lab.Epoch) float64 { return e.HiddenGradient })
	}
	return plot
}
