package widget

import (
	"fmt"

	"retroprop/internal/quantity"
)

// pitfalls holds the mistakes that a lesson can show, by their id in package mistake.
var pitfalls = map[string]pitfall{
	"off-diagonal-sign": {locate: lostMinusSigns},
	"sign":              {locate: reversedSign},
	"quotient-reversed": {locate: reversedQuotient},
	"diagonal-only":     {locate: diagonalJacobian},
	"transposed":        {locate: transposedGradient},
	"reshaped":          {locate: reshapedWeights},
	"missing-sum":       {locate: missingSum},
	"missing-mean":      {locate: missingMean},
	"slope-of-h":        {locate: slopeOfH},
	"updated-first":     {locate: updatedFirst},
	"zero-start":        {locate: zeroStart},
}

type formula = func(row, col int) quantity.Expr

// jacobianFault spoils the Jacobian of the example under study, and the δ of the batch.
func (c contrast) jacobianFault(entry func(yp, yq quantity.Expr, diagonal bool) quantity.Expr, delta func(y quantity.Expr, isTrueClass bool) quantity.Expr) fault {
	one, i := c.deepOne(), c.Index("i")
	wrong := one.Jacobian("k", secondIndex).Distinguish("wrong", wrongBadge)
	wrong.Values = c.mistake.Jacobian(one.YHat.Values.RawRowView(0))
	wrong.Faulty = true
	wrong.Explain = func(p, q int) quantity.Expr { return entry(one.YHat.At(0, p), one.YHat.At(0, q), p == q) }
	c.spoil(c.wrong.Delta, func(i, k int) quantity.Expr { return delta(c.wrong.YHat.At(i, k), k == c.Classes[i]) })

	studied := c.studied(wrong)
	p, q := studied.Row, studied.Col
	return fault{right: one.Jacobian("k", secondIndex), wrong: wrong, row: p, col: q, at: at("ipq", i, p, q)}
}

func oneMinus(e quantity.Expr) quantity.Expr { return quantity.Minus(quantity.Const(1), e) }

func lostMinusSigns(c contrast) fault {
	found := c.jacobianFault(func(yp, yq quantity.Expr, diagonal bool) quantity.Expr {
		if diagonal {
			return quantity.Product(yp, oneMinus(yp))
		}
		return quantity.Product(yp, yq)
	}, func(y quantity.Expr, isTrueClass bool) quantity.Expr {
		if isTrueClass {
			return quantity.Minus(y, quantity.Const(1))
		}
		return quantity.Neg(y)
	})
	i := c.Index("i")
	k := otherThan(c.Classes[i], found.col, c.Deep.K)
	found.at = at("ikc", i, k, c.Classes[i])
	found.lines = func() []chain { return faultyAndRight(c.wrong.Delta.Values.At(i, k), c.right.Delta.Values.At(i, k)) }
	return found
}

func reversedSign(c contrast) fault {
	c.spoil(c.wrong.Delta, func(i, k int) quantity.Expr { return quantity.Minus(c.wrong.Target.At(i, k), c.wrong.YHat.At(i, k)) })
	i := c.Index("i")
	return fault{right: c.right.Delta, wrong: c.wrong.Delta, row: i, col: c.Classes[i], at: at("ic", i, c.Classes[i])}
}

func reversedQuotient(c contrast) fault {
	return c.jacobianFault(func(yp, yq quantity.Expr, diagonal bool) quantity.Expr {
		if diagonal {
			return quantity.Product(yp, quantity.Minus(yp, quantity.Const(1)))
		}
		return quantity.Product(yp, yq)
	}, func(y quantity.Expr, isTrueClass bool) quantity.Expr {
		if isTrueClass {
			return oneMinus(y)
		}
		return quantity.Neg(y)
	})
}

func diagonalJacobian(c contrast) fault {
	return c.jacobianFault(func(yp, _ quantity.Expr, diagonal bool) quantity.Expr {
		if diagonal {
			return quantity.Product(yp, oneMinus(yp))
		}
		return quantity.Const(0)
	}, func(y quantity.Expr, isTrueClass bool) quantity.Expr {
		if isTrueClass {
			return quantity.Minus(y, quantity.Const(1))
		}
		return quantity.Const(0)
	})
}

func transposedGradient(c contrast) fault {
	t, l, k := c.wrong, c.Deep.L, c.Deep.K
	swapped := quantity.Derived(quantity.Table{
		Name: "transposedGradW", Symbol: `\mD\T\mH/N`, Entry: "G_{@}", RowKey: "k", ColKey: "j", Badge: wrongBadge, Faulty: true,
	}, k, l, func(row, col int) quantity.Expr {
		return quantity.Mean(quantity.Terms(c.Batch.Len(), func(i int) quantity.Expr { return quantity.Product(t.Delta.At(i, row), t.H.At(i, col)) }))
	})
	c.spoil(t.GradW, func(row, col int) quantity.Expr { return swapped.At((row*k+col)/l, (row*k+col)%l) })

	shape := func(name string, rows, cols int) chain {
		return equal(0, line{name: name, words: fmt.Sprintf("%d\u00a0×\u00a0%d", rows, cols)})
	}
	return fault{right: c.right.GradW, wrong: swapped, lines: func() []chain { return []chain{shape("faux", k, l), shape("juste", l, k)} }}
}

// backFault spoils the error sent back to the hidden layer, given the weight that δ_k meets on its way to unit j.
func (c contrast) backFault(weight formula) fault {
	c.spoil(c.wrong.GradH, func(i, j int) quantity.Expr {
		return quantity.Sum(quantity.Terms(c.Deep.K, func(k int) quantity.Expr { return quantity.Product(c.wrong.Delta.At(i, k), weight(j, k)) })...)
	})
	return c.hiddenFault(c.right.GradH, c.wrong.GradH)
}

func (c contrast) hiddenFault(right, wrong *quantity.Table) fault {
	i, j := c.Index("i"), c.Index("j")
	return fault{right: right, wrong: wrong, hidden: true, row: i, col: j, at: at("ij", i, j)}
}

func reshapedWeights(c contrast) fault {
	return c.backFault(func(j, k int) quantity.Expr {
		position := k*c.Deep.L + j
		return c.wrong.W.At(position/c.Deep.K, position%c.Deep.K)
	})
}

func updatedFirst(c contrast) fault { return c.backFault(c.right.AfterStep(c.Rate).W.At) }

// gradientFault spoils ∇W, given its formula.
func (c contrast) gradientFault(explain formula) fault {
	c.spoil(c.wrong.GradW, explain)
	j, k := c.Index("j"), c.Index("k")
	return fault{right: c.right.GradW, wrong: c.wrong.GradW, row: j, col: k, at: at("jk", j, k)}
}

func missingSum(c contrast) fault {
	t := c.wrong
	kept := func(i, j, k int) quantity.Expr {
		return quantity.Product(t.H.At(i, j), t.Delta.At(i, k), t.Target.At(i, k))
	}
	found := c.gradientFault(func(j, k int) quantity.Expr {
		return quantity.Mean(quantity.Terms(c.Batch.Len(), func(i int) quantity.Expr { return kept(i, j, k) }))
	})
	// The lines are about one example, and differ only outside the column of its class.
	i, j := c.Index("i"), found.row
	k := otherThan(c.Classes[i], found.col, c.Deep.K)
	found.at = at("ijkc", i, j, k, c.Classes[i])
	found.lines = func() []chain { return faultyAndRight(kept(i, j, k).Eval(), c.deepOne().GradW.Values.At(j, k)) }
	return found
}

func missingMean(c contrast) fault {
	t := c.wrong
	return c.gradientFault(func(j, k int) quantity.Expr {
		return quantity.Sum(quantity.Terms(c.Batch.Len(), func(i int) quantity.Expr { return quantity.Product(t.H.At(i, j), t.Delta.At(i, k)) })...)
	})
}

func slopeOfH(c contrast) fault {
	t, activation := c.wrong, c.Deep.Activation
	twice := quantity.Derived(quantity.Table{Name: "twiceActivated", Symbol: `\sigma(\mH)`, Entry: `\sigma(\h{@})`, RowKey: "i", ColKey: "j"},
		c.Batch.Len(), c.Deep.L, func(i, j int) quantity.Expr { return quantity.Activate(activation, t.H.At(i, j)) })
	t.Slope.Symbol, t.Slope.Entry = `\sigma'(\mH)`, `\sigma'(\h{@})`
	c.spoil(t.Slope, func(i, j int) quantity.Expr { return quantity.Slope(activation, t.H.At(i, j), twice.At(i, j)) })
	return c.hiddenFault(c.right.Slope, t.Slope)
}

// zeroStart looks one iteration on: the first ∇Wʰ is just zero, and the second shows the twins.
func zeroStart(c contrast) fault {
	c.wrong.Distinguish(c.wrong.Wh, "wrong", wrongBadge)
	right, wrong := c.right.AfterStep(c.Rate), c.wrong.AfterStep(c.Rate)
	wrong.Distinguish(wrong.Wh, "wrong", wrongBadge)
	return fault{right: right.GradWh, wrong: wrong.GradWh, hidden: true, lines: func() []chain {
		rightRun, wrongRun := c.descents()
		return faultyAndRight(wrongRun.Losses[len(wrongRun.Losses)-1], rightRun.Losses[len(rightRun.Losses)-1])
	}}
}
