package widget

import (
	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// layerTerms gives short names to one example's pass through the output layer.
type layerTerms struct {
	t        *quantity.Network
	h, delta []float64
	i, j, k  int
	other    int // a class k′ ≠ k
}

func (e *Example) layerTerms(t *quantity.Network) layerTerms {
	weight := e.studied(t.W)
	return layerTerms{
		t: t, h: t.Pass.H.RawRowView(0), delta: t.Pass.Delta.RawRowView(0),
		i: e.Index("i"), j: weight.Row, k: weight.Col, other: (weight.Col + 1) % t.Net.K,
	}
}

// probe is something read from a pass, as a function of one cell of a parameter.
func probe(t *quantity.Network, parameter *quantity.Table, row, col int, read func(*nn.Pass) float64) check.Probe {
	return check.Parameter(t.Net, t.Batch, t.Pass, t.FlatIndex(parameter, row, col), read)
}

func logit(k int) func(*nn.Pass) float64 { return func(p *nn.Pass) float64 { return p.S.At(0, k) } }

func logitSum(e *Example) derivation {
	v := e.layerTerms(e.one())
	layer := v.t.Net.Output
	return derive(at("il", v.i, v.k), equal(v.t.Pass.S.At(0, v.k),
		is("somme", func() float64 {
			return sum(len(v.h), func(j int) float64 { return v.h[j] * layer.W.At(j, v.k) }) + layer.B[v.k]
		}),
	))
}

// logitSlope is Σ_j′ h_j′ ∂W_j′k′/∂W_jk.
func (v layerTerms) logitSlope(class int) float64 {
	return sum(len(v.h), func(j int) float64 { return v.h[j] * kronecker(j, v.j) * kronecker(class, v.k) })
}

func logitOwnColumn(e *Example) derivation {
	v := e.layerTerms(e.one())
	return derive(at("ijk", v.i, v.j, v.k), derivative(v.h[v.j], probe(v.t, v.t.W, v.j, v.k, logit(v.k)),
		is("linearite", func() float64 { return v.logitSlope(v.k) }),
		is("resultat", func() float64 { return v.h[v.j] }),
	))
}

func logitOtherColumn(e *Example) derivation {
	v := e.layerTerms(e.one())
	return derive(at("jkl", v.j, v.k, v.other), derivative(0, probe(v.t, v.t.W, v.j, v.k, logit(v.other)),
		is("linearite", func() float64 { return v.logitSlope(v.other) }),
		is("resultat", func() float64 { return 0 }),
	))
}

func logitBias(e *Example) derivation {
	v := e.layerTerms(e.one())
	return derive(at("kl", v.k, v.other),
		derivative(1, probe(v.t, v.t.B, 0, v.k, logit(v.k)), is("meme-classe", func() float64 { return 1 })),
		derivative(0, probe(v.t, v.t.B, 0, v.k, logit(v.other)), is("autre-classe", func() float64 { return 0 })),
	)
}

func linearLayerFigure(f *figure) {
	t := f.one()
	f.show(of(t.H), times(t.W), plus(t.B), equals(t.S))
	f.explain(t.S)
}

func nudgedWeightFigure(f *figure) {
	v := f.layerTerms(f.one())
	t := v.t
	net := t.Net.Clone()
	net.Output.W.Set(v.j, v.k, net.Output.W.At(v.j, v.k)+f.Nudge)

	moved := quantity.ForExample(net, f.Batch, v.i)
	moved.W.Entry, moved.S.Entry = `W'_{@}`, `\tone{s}{s'_{@}}`
	moved.W.Explain = func(j, k int) quantity.Expr {
		if j != v.j || k != v.k {
			return t.W.At(j, k)
		}
		return quantity.Sum(t.W.At(j, k), quantity.Named(`\varepsilon`, f.Nudge))
	}
	for _, table := range []*quantity.Table{moved.W, moved.S} {
		table.Symbol += "'"
		table.Distinguish("nudged", sheet.Badge{Label: "après", Tone: sheet.Accent})
	}
	change := quantity.Derived(quantity.Table{Name: "change", Symbol: `\vs' - \vs`, Entry: `(\vs' - \vs)_{@}`, ColKey: "k"}, 1, net.K,
		func(_, k int) quantity.Expr { return quantity.Minus(moved.S.At(0, k), t.S.At(0, k)) })

	f.add(sheet.Group{Panels: []sheet.Panel{f.Control("nudge")}})
	f.show(of(moved.S), minus(t.S), equals(change))
	f.explain(change)
	f.say(sheet.Remark, `On a ajouté $\varepsilon$ à $W_{#,#}$. Seul $\s{#}$ peut bouger, de $\h{#} \times \varepsilon \approx #$.`,
		v.j+1, v.k+1, v.k+1, v.j+1, f.format(v.h[v.j]*f.Nudge))
}
