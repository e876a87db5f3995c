package widget

import (
	"math"

	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

const otherClassNote = `Ce cas demande $k \neq \cs$ : il est évalué pour la classe suivante, $k = #$.`

func lossTermByTerm(e *Example) derivation {
	v := e.softmaxTerms()
	// ∂ ln ŷ_k′ / ∂ŷ_k
	logSlope := func(other int) float64 {
		if other != v.k {
			return 0
		}
		return 1 / v.y[v.k]
	}
	return derive(at("kc", v.k, v.c), derivative(nn.LossGradient(v.y, v.t)[v.k], check.Probability(v.out, v.k),
		is("linearite", func() float64 { return -sum(v.size, func(k int) float64 { return v.t[k] * logSlope(k) }) }),
		is("one-hot", func() float64 { return -logSlope(v.c) }),
	))
}

func lossTwoCases(e *Example) derivation {
	v := e.softmaxTerms()
	k, want := otherThan(v.c, v.k, v.size), nn.LossGradient(v.y, v.t)
	return derive(at("kc", k, v.c),
		derivative(want[k], check.Probability(v.out, k), is("autre-classe", func() float64 { return 0 })),
		derivative(want[v.c], check.Probability(v.out, v.c), is("vraie-classe", func() float64 { return -1 / v.y[v.c] })),
	).noting(k != v.k, otherClassNote, k+1)
}

// lossGradientVector shows the component of the true class, the only one that is not 0.
func lossGradientVector(e *Example) derivation {
	v := e.softmaxTerms()
	return derive(at("c", v.c), derivative(nn.LossGradient(v.y, v.t)[v.c], check.Probability(v.out, v.c),
		is("composantes", func() float64 { return -1 / v.y[v.c] }),
		is("facteur", func() float64 { return -1 / v.y[v.c] * v.t[v.c] }),
		is("terme-a-terme", func() float64 { return -v.t[v.c] * (1 / v.y[v.c]) }),
	))
}

func lossGradientFigure(f *figure) {
	t := f.logits()
	f.show(of(t.YHat), of(t.Target), of(t.LossGradient))
	f.explain(t.LossGradient)
	f.warnOfHugeLossGradient()
}

func (f *figure) warnOfHugeLossGradient() {
	if math.IsInf(f.logits().LossGradient.Values.At(0, f.Class), 0) {
		f.say(sheet.Warning, `La vraie classe reçoit une probabilité si faible que $-1/\yh{\cs}$ est trop grand pour un float64. C’est pourquoi les bons programmes évitent de former ce vecteur : ils calculent directement $\vd = \vy - \vt$.`)
	}
}

func lossTangentFigure(f *figure) {
	out, plot := f.logitsOutput(), f.logPlot()
	yHat, slope := out.YHat[f.Class], nn.LossGradient(out.YHat, out.Target)[f.Class]
	if nn.Finite(slope) {
		label := sheet.Say(`tangente, de pente $-1/\yh{\cs} \approx #$`, f.format(slope))
		plot.Series = append(plot.Series, tangent(sheet.Probability, label, yHat, out.Loss, slope, min(1, (out.Loss+4)*yHat)))
	}
	f.add(plot)
	if !nn.Finite(slope) {
		f.say(sheet.Remark, "Ici, la tangente est si raide qu’elle se confond avec l’axe vertical.")
	}
}
