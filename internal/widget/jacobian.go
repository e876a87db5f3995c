package widget

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
)

const otherColumnNote = `Vous avez choisi $q = p$ : le cas $p \neq q$ est évalué pour l’indice suivant, $q = #$.`

type jacobianTerms struct {
	softmaxTerms
	j    *mat.Dense
	p, q int
	off  int // q, unless it is p
}

func (e *Example) jacobianTerms() jacobianTerms {
	v := jacobianTerms{softmaxTerms: e.softmaxTerms(), p: e.Index("p"), q: e.Index("q")}
	v.j, v.off = nn.Jacobian(v.y), otherThan(v.p, v.q, v.size)
	return v
}

// entry is the chain of lines that all give J_pq.
func (v jacobianTerms) entry(p, q int, lines ...line) chain {
	return derivative(v.j.At(p, q), check.Logit(v.out, q, func(o nn.Output) float64 { return o.YHat[p] }), lines...)
}

// expSlope is ∂exp(s_p)/∂s_q.
func (v jacobianTerms) expSlope(p, q int) float64 {
	if p != q {
		return 0
	}
	return v.exp[p]
}

func jacobianChainRule(e *Example) derivation {
	v := e.jacobianTerms()
	gradient := nn.LossGradient(v.y, v.t)
	return derive(at("q", v.q), derivative(v.out.Delta[v.q], lossProbe(v.out, v.q),
		is("chaine", func() float64 { return sum(v.size, func(p int) float64 { return gradient[p] * v.j.At(p, v.q) }) }),
	))
}

func exponentialDerivative(e *Example) derivation {
	v := e.jacobianTerms()
	exp := func(o nn.Output) float64 { return math.Exp(o.S[v.p]) }
	return derive(at("pq", v.p, v.off),
		derivative(v.exp[v.p], check.Logit(v.out, v.p, exp), is("meme-indice", func() float64 { return v.exp[v.p] })),
		derivative(0, check.Logit(v.out, v.off, exp), is("autre-indice", func() float64 { return 0 })),
	).noting(v.off != v.q, otherColumnNote, v.off+1)
}

func sumDerivative(e *Example) derivation {
	v := e.jacobianTerms()
	z := func(o nn.Output) float64 { return sum(v.size, func(k int) float64 { return math.Exp(o.S[k]) }) }
	return derive(at("q", v.q), derivative(v.exp[v.q], check.Logit(v.out, v.q, z),
		is("linearite", func() float64 { return sum(v.size, func(k int) float64 { return v.expSlope(k, v.q) }) }),
		is("resultat", func() float64 { return v.exp[v.q] }),
	))
}

func jacobianQuotient(e *Example) derivation {
	v := e.jacobianTerms()
	p, q := v.p, v.q
	zSlope := sum(v.size, func(k int) float64 { return v.expSlope(k, q) })
	return derive(at("pq", p, q), v.entry(p, q,
		is("quotient", func() float64 { return (v.expSlope(p, q)*v.z - v.exp[p]*zSlope) / (v.z * v.z) }),
		is("substitution", func() float64 { return (v.expSlope(p, q)*v.z - v.exp[p]*v.exp[q]) / (v.z * v.z) }),
	))
}

func jacobianDiagonal(e *Example) derivation {
	v := e.jacobianTerms()
	p := v.p
	return derive(at("p", p), v.entry(p, p,
		is("quotient", func() float64 { return (v.exp[p]*v.z - v.exp[p]*v.exp[p]) / (v.z * v.z) }),
		is("factorisation", func() float64 { return v.exp[p] / v.z * ((v.z - v.exp[p]) / v.z) }),
		is("separation", func() float64 { return v.exp[p] / v.z * (1 - v.exp[p]/v.z) }),
		is("resultat", func() float64 { return v.y[p] * (1 - v.y[p]) }),
	))
}

func jacobianOffDiagonal(e *Example) derivation {
	v := e.jacobianTerms()
	p, q := v.p, v.off
	return derive(at("pq", p, q), v.entry(p, q,
		is("quotient", func() float64 { return (0*v.z - v.exp[p]*v.exp[q]) / (v.z * v.z) }),
		is("separation", func() float64 { return -(v.exp[p] / v.z) * (v.exp[q] / v.z) }),
		is("resultat", func() float64 { return -v.y[p] * v.y[q] }),
	)).noting(q != v.q, otherColumnNote, q+1)
}

func jacobianKronecker(e *Example) derivation {
	v := e.jacobianTerms()
	p, q := v.p, v.q
	return derive(at("pq", p, q), v.entry(p, q,
		is("reunion", func() float64 { return v.y[p]*kronecker(p, q) - v.y[p]*v.y[q] }),
		is("resultat", func() float64 { return v.y[p] * (kronecker(p, q) - v.y[q]) }),
	))
}

func jacobianRowSum(e *Example) derivation {
	v := e.jacobianTerms()
	p := v.p
	return derive(at("p", p), equal(0,
		is("somme", func() float64 {
			return settled(sum(v.size, func(q int) float64 { return v.y[p] * (kronecker(p, q) - v.y[q]) }), v.y[p])
		}),
		is("facteur", func() float64 { return settled(v.y[p]*(1-sum(v.size, func(q int) float64 { return v.y[q] })), v.y[p]) }),
		is("resultat", func() float64 { return 0 }),
	))
}

func jacobianFigure(f *figure) {
	t := f.logits()
	jacobian := t.Jacobian("p", "q")
	f.show(of(t.YHat), of(jacobian))
	f.explain(jacobian)
}

func jacobianMatrixFigure(f *figure) {
	t, size := f.logits(), len(f.Logits)
	diagonal := quantity.Derived(quantity.Table{
		Name: "diagonal", Symbol: `\operatorname{diag}(\vy)`, Entry: `\operatorname{diag}(\vy)_{@}`, RowKey: "p", ColKey: "q",
	}, size, size, onDiagonal(t.YHat))
	outer := quantity.Derived(quantity.Table{
		Name: "outer", Symbol: `\vy\T\vy`, Entry: `(\vy\T\vy)_{@}`, RowKey: "p", ColKey: "q",
	}, size, size, func(p, q int) quantity.Expr { return quantity.Product(t.YHat.At(0, p), t.YHat.At(0, q)) })

	jacobian := t.Jacobian("p", "q")
	jacobian.Explain = func(p, q int) quantity.Expr { return quantity.Minus(diagonal.At(p, q), outer.At(p, q)) }
	f.show(of(diagonal), minus(outer), equals(jacobian))
	f.explain(jacobian)
}

// onDiagonal explains the diagonal matrix made of a row.
func onDiagonal(row *quantity.Table) func(p, q int) quantity.Expr {
	return func(p, q int) quantity.Expr {
		if p != q {
			return quantity.Const(0)
		}
		return row.At(0, p)
	}
}
