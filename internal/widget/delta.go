package widget

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"retroprop/internal/example"
	"retroprop/internal/french"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// delta is the chain of lines that all give δ_k.
func (v softmaxTerms) delta(k int, lines ...line) chain {
	return derivative(v.out.Delta[k], lossProbe(v.out, k), lines...)
}

func deltaProduct(e *Example) derivation {
	v := e.jacobianTerms()
	gradient := nn.LossGradient(v.y, v.t)
	return derive(at("kc", v.k, v.c), v.delta(v.k,
		is("produit", func() float64 { return sum(v.size, func(p int) float64 { return gradient[p] * v.j.At(p, v.k) }) }),
		is("une-ligne", func() float64 { return -1 / v.y[v.c] * v.j.At(v.c, v.k) }),
	))
}

func deltaOtherClass(e *Example) derivation {
	v := e.softmaxTerms()
	k, c := otherThan(v.c, v.k, v.size), v.c
	return derive(at("kc", k, c), v.delta(k,
		is("substitution", func() float64 { return -1 / v.y[c] * (-v.y[c] * v.y[k]) }),
		is("resultat", func() float64 { return v.y[k] }),
	)).noting(k != v.k, otherClassNote, k+1)
}

func deltaTrueClass(e *Example) derivation {
	v := e.softmaxTerms()
	c := v.c
	return derive(at("c", c), v.delta(c,
		is("substitution", func() float64 { return -1 / v.y[c] * v.y[c] * (1 - v.y[c]) }),
		is("simplification", func() float64 { return -(1 - v.y[c]) }),
		is("resultat", func() float64 { return v.y[c] - 1 }),
	))
}

func deltaDifference(e *Example) derivation {
	v := e.softmaxTerms()
	k := v.k
	return derive(at("kc", k, v.c), v.delta(k,
		is("reunion", func() float64 { return v.y[k] - kronecker(k, v.c) }),
		is("resultat", func() float64 { return v.y[k] - v.t[k] }),
	))
}

func deltaSum(e *Example) derivation {
	v := e.softmaxTerms()
	return derive(nil, equal(0,
		is("somme", func() float64 { return settled(floats.Sum(v.y)-floats.Sum(v.t), 1) }),
		is("resultat", func() float64 { return 0 }),
	))
}

func deltaSoftTarget(e *Example) derivation {
	v := e.softmaxTerms()
	k, y, t := v.k, v.y, e.SoftTarget
	lines := []line{
		is("produit", func() float64 {
			return sum(v.size, func(p int) float64 { return -t[p] / y[p] * y[p] * (kronecker(p, k) - y[k]) })
		}),
		is("simplification", func() float64 {
			return sum(v.size, func(p int) float64 { return t[p] * (y[k] - kronecker(p, k)) })
		}),
		is("separation", func() float64 { return y[k]*floats.Sum(t) - t[k] }),
		is("resultat", func() float64 { return y[k] - t[k] }),
	}
	if !nn.IsDistribution(t) {
		for at := range lines {
			lines[at].words = "cible refusée"
		}
		return derive(at("k", k), equal(0, lines...))
	}
	v.out = nn.NewOutput(v.s, t)
	return derive(at("k", k), v.delta(k, lines...))
}

func deltaProductFigure(f *figure) {
	t := f.logits()
	jacobian, delta := t.Jacobian("p", "q"), *t.Delta
	delta.Explain = func(_, k int) quantity.Expr {
		return quantity.Sum(quantity.Terms(len(f.Logits), func(p int) quantity.Expr {
			return quantity.Product(t.LossGradient.At(0, p), jacobian.At(p, k))
		})...)
	}
	f.show(of(t.LossGradient), times(jacobian), equals(&delta))
	f.explain(&delta)
	f.warnOfHugeLossGradient()
}

func deltaDifferenceFigure(f *figure) {
	t := f.logits()
	f.show(of(t.YHat), minus(t.Target), equals(t.Delta))
	f.explain(t.Delta)
}

func deltaTangentFigure(f *figure) {
	const reach = 4
	out, k := f.logitsOutput(), f.Index("sk")
	s, slope := out.S[k], out.Delta[k]
	f.add(sheet.Plot{
		Title:       "Le coût selon un seul logit",
		Description: fmt.Sprintf("Quand le logit %d vaut %s, le coût vaut %s et sa pente %s.", k+1, f.format(s), f.format(out.Loss), f.format(slope)),
		X:           sheet.Axis{Label: fmt.Sprintf("logit de la classe %d", k+1)},
		Y:           sheet.Axis{Label: "coût", FromZero: out.Loss < 2*reach},
		Series: []sheet.Series{
			curve(sheet.Ink, sheet.Math(`\ell`), s-reach, s+reach, lossProbe(out, k).F),
			tangent(sheet.Error, sheet.Say(`tangente, de pente $\dl{#} \approx #$`, k+1, f.format(slope)), s, out.Loss, slope, reach),
			point(sheet.Logit, sheet.Words("votre exemple"), s, out.Loss),
		},
	})
	stepped := nn.NewOutput(floats.SubTo(make([]float64, len(out.S)), out.S, out.Delta), out.Target)
	f.say(sheet.Remark, `En remplaçant $\vs$ par $\vs - \vd$, le coût passe de # à #.`, f.format(out.Loss), f.format(stepped.Loss))
}

func softTargetFigure(f *figure) {
	control := f.Control("y")
	valid := nn.IsDistribution(f.SoftTarget)
	if !valid && control.Fault == "" {
		control.Fault = "Une cible est une loi de probabilité\u00a0: sa somme doit valoir 1, et celle-ci vaut " + french.Short(floats.Sum(f.SoftTarget), 7) + "."
		if floats.Min(f.SoftTarget) < 0 {
			control.Fault = "Une cible est une loi de probabilité\u00a0: aucune de ses valeurs ne peut être négative."
		}
		control.Fields = append([]sheet.Field(nil), control.Fields...)
		for k := range control.Fields {
			control.Fields[k].Invalid = true
		}
	}
	control.Buttons = []sheet.Button{{Label: "Normaliser", Action: example.Normalize}}
	f.add(control)
	if !valid {
		f.show(of(f.logits().YHat))
		f.say(sheet.Warning, `Cette cible n’est pas une loi de probabilité : la figure ne la prend pas en compte. Corrigez-la, ou normalisez-la.`)
		return
	}

	t := quantity.NewOutput(nn.NewOutput(f.Logits, f.SoftTarget), "sk")
	for _, table := range []*quantity.Table{t.Target, t.Delta} {
		table.Distinguish("soft", sheet.Badge{})
	}
	f.show(of(t.YHat), minus(t.Target), equals(t.Delta))
	f.explain(t.Delta)
}
