package widget

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// softmaxTerms gives short names to the logits example, as the formulas of the course use them.
type softmaxTerms struct {
	out     nn.Output
	s, y, t []float64 // logits, ŷ, y*
	exp     []float64 // exp(s), which may overflow
	z       float64
	size    int // K
	c, k    int // the true class, the class under study
}

func (e *Example) softmaxTerms() softmaxTerms {
	out := e.logitsOutput()
	v := softmaxTerms{out: out, s: out.S, y: out.YHat, t: out.Target, size: len(out.S), c: e.Class, k: e.Index("sk")}
	for _, s := range v.s {
		v.exp = append(v.exp, math.Exp(s))
	}
	v.z = floats.Sum(v.exp)
	return v
}

// lossProbe is ℓ as a function of logit k.
func lossProbe(out nn.Output, k int) check.Probe { return check.Logit(out, k, lossOf) }

func lossOf(out nn.Output) float64 { return out.Loss }

func softmaxSum(e *Example) derivation {
	v := e.softmaxTerms()
	return derive(nil, equal(1,
		is("definition", func() float64 { return sum(v.size, func(k int) float64 { return v.exp[k] / v.z }) }),
		is("denominateur", func() float64 { return floats.Sum(v.exp) / v.z }),
		is("resultat", func() float64 { return 1 }),
	))
}

// softmaxShift takes a = 10 for the constant added to every logit.
func softmaxShift(e *Example) derivation {
	const a = 10
	v := e.softmaxTerms()
	return derive(append(at("k", v.k), sheet.Index{Letter: "a", Value: a}), equal(v.y[v.k],
		is("produit", func() float64 {
			return math.Exp(a) * v.exp[v.k] / sum(v.size, func(k int) float64 { return math.Exp(a) * v.exp[k] })
		}),
		is("facteur", func() float64 { return math.Exp(a) * v.exp[v.k] / (math.Exp(a) * v.z) }),
		is("resultat", func() float64 { return v.y[v.k] }),
	))
}

func crossEntropy(e *Example) derivation {
	v := e.softmaxTerms()
	return derive(at("c", v.c), equal(v.out.Loss,
		is("definition", func() float64 { return -sum(v.size, func(k int) float64 { return v.t[k] * math.Log(v.y[k]) }) }),
		is("resultat", func() float64 { return -math.Log(v.y[v.c]) }),
	))
}

func stableCrossEntropy(e *Example) derivation {
	v := e.softmaxTerms()
	m := floats.Max(v.s)
	shiftedSum := sum(v.size, func(k int) float64 { return math.Exp(v.s[k] - m) })
	return derive(at("c", v.c), equal(v.out.Loss,
		is("naif", func() float64 { return -math.Log(v.exp[v.c] / v.z) }),
		is("decale", func() float64 { return -math.Log(math.Exp(v.s[v.c]-m) / shiftedSum) }),
		is("resultat", func() float64 { return math.Log(shiftedSum) - (v.s[v.c] - m) }),
	))
}

func softmaxFigure(f *figure) {
	t := f.logits()
	exp, z := quantity.Exponentials(t.S, "exponentials", `\exp(\vs)`, `\exp(\s{@})`, "Z")
	yHat, total := t.YHat, z.Values.At(0, 0)
	overflow, underflow := !nn.Finite(total), total < 1e-300
	if !overflow && !underflow {
		yHat = quantity.Normalised(t.YHat, exp, z)
	}
	f.show(of(t.S), through("exp", exp), through("somme", z))
	f.show(through("division", yHat))
	if f.Medium != Slide {
		f.add(f.probabilityBars(""))
	}
	f.explain(yHat)
	switch {
	case overflow:
		f.say(sheet.Warning, `Dépassement : au-delà de $\s{} \approx 709$, l’exponentielle est trop grande pour un float64. Les probabilités restent justes, car elles sont calculées en retranchant d’abord le plus grand logit.`)
	case underflow:
		f.say(sheet.Warning, `Toutes les exponentielles sont arrondies à 0 ou presque, et la formule diviserait 0 par 0. Les probabilités restent justes, car elles sont calculées en retranchant d’abord le plus grand logit.`)
	}
}

func stableSoftmaxFigure(f *figure) {
	t := f.logits()
	shifted := quantity.Derived(quantity.Table{Name: "shifted", Symbol: `\mathbf z = \vs - m`, Entry: "z_{@}", ColKey: "sk"}, 1, len(f.Logits),
		func(_, k int) quantity.Expr { return quantity.Minus(t.S.At(0, k), t.S.At(0, floats.MaxIdx(f.Logits))) })
	exp, z := quantity.Exponentials(shifted, "shiftedExponentials", `\exp(\mathbf z)`, `\exp(z_{@})`, "Z'")
	yHat := quantity.Normalised(t.YHat, exp, z)
	f.show(of(shifted), through("exp", exp), through("somme", z))
	f.show(through("division", yHat))
	f.explain(yHat)
}

func (e *Example) probabilityBars(label string) sheet.Bars {
	bars := sheet.Bars{Label: label, Name: "probabilities", Tone: sheet.Probability}
	for k, p := range e.logits().YHat.Values.RawRowView(0) {
		bars.Labels = append(bars.Labels, sheet.Math(`\yh{#}`, k+1))
		bars.Cells = append(bars.Cells, sheet.Cell{Value: p, Text: e.format(p)})
	}
	return bars
}

// logPlot is the curve of −ln, with the reader's example on it.
func (e *Example) logPlot() sheet.Plot {
	out := e.logitsOutput()
	// Sampled by height, since the curve is nearly vertical on the left.
	minusLog := curve(sheet.Ink, sheet.Math(`-\ln`), 0, 1, func(t float64) float64 { return t * t * max(4, 1.2*out.Loss) })
	for at, height := range minusLog.Y {
		minusLog.X[at] = math.Exp(-height)
	}
	return sheet.Plot{
		Title:       "Le coût selon la probabilité de la vraie classe",
		Description: fmt.Sprintf("La courbe descend jusqu’à 0. À la probabilité %s, le coût vaut %s.", e.format(out.YHat[e.Class]), e.format(out.Loss)),
		X:           sheet.Axis{Label: "probabilité de la vraie classe", Max: 1},
		Y:           sheet.Axis{Label: "coût", FromZero: true},
		Series:      []sheet.Series{minusLog, point(sheet.Probability, sheet.Words("votre exemple"), out.YHat[e.Class], out.Loss)},
	}
}

func lossFigure(f *figure) {
	t := f.logits()
	f.show(of(t.YHat), of(t.Target), of(t.Losses))
	f.explain(t.Losses)
	f.add(f.logPlot())
}

func welcomeFigure(f *figure) {
	t := f.logits()
	f.add(sheet.Group{Panels: []sheet.Panel{f.Control("s"), f.Control("c")}})
	f.show(of(t.YHat), minus(t.Target), equals(t.Delta))
	f.explain(t.Delta)
}
