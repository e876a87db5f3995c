package quantity

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// largestPlainLogit is where explanations stop using exp(s) as it stands, well before it overflows.
const largestPlainLogit = 15

// Output holds the tables from the logits to the error, for one example or for a batch.
type Output struct {
	S, Target, YHat, Losses, Delta *Table
	LossGradient                   *Table // for one example only
}

// NewOutput names the tables of one example whose class index has the given query key.
func NewOutput(out nn.Output, classKey string) *Output {
	return newOutput(notation{}, classKey, Row(out.S), Row(out.Target), Row(out.YHat), Row(out.Delta), []float64{out.Loss})
}

// A notation tells the tables of a batch (H, with entries h_ij) from those of one example (h, h_j).
type notation struct{ batch bool }

// rows completes a table that has one row for each example. Names and symbols come in pairs:
// for the batch, then for one example.
func (n notation) rows(name, symbol [2]string, t Table) *Table {
	t.Name, t.Symbol = name[1], symbol[1]
	if n.batch {
		t.Name, t.Symbol, t.RowKey = name[0], symbol[0], "i"
	}
	return &t
}

// either chooses between the wording of a batch and that of one example.
func (n notation) either(batch, example string) string {
	if n.batch {
		return batch
	}
	return example
}

type pair = [2]string

func newOutput(n notation, classKey string, s, target, yHat, delta *mat.Dense, losses []float64) *Output {
	o := &Output{
		S:      n.rows(pair{"S", "logits"}, pair{`\mS`, `\vs`}, Table{Entry: `\s{@}`, Tone: sheet.Logit, ColKey: classKey, Values: s}),
		Target: n.rows(pair{"Y", "target"}, pair{`Y^*`, `\vt`}, Table{Entry: `\yt{@}`, ColKey: classKey, Values: target}),
		YHat:   n.rows(pair{"Yhat", "probabilities"}, pair{`\mY`, `\vy`}, Table{Entry: `\yh{@}`, Tone: sheet.Probability, ColKey: classKey, Values: yHat}),
		Delta:  n.rows(pair{"Delta", "delta"}, pair{`\mD`, `\vd`}, Table{Entry: `\dl{@}`, Tone: sheet.Error, ColKey: classKey, Values: delta}),
		Losses: n.rows(pair{"losses", "loss"}, pair{`\ell_i`, `\ell`}, Table{Entry: n.either(`\ell_{@}`, `\ell`), Values: mat.NewDense(len(losses), 1, losses)}),
	}
	o.YHat.Explain, o.Losses.Explain = o.explainProbability, o.explainLoss
	o.Delta.Explain = func(i, k int) Expr { return Minus(o.YHat.At(i, k), o.Target.At(i, k)) }
	if !n.batch {
		o.LossGradient = &Table{
			Name: "lossGradient", Symbol: `\nabla_{\vy}\ell`, Entry: `\dfrac{\partial\ell}{\partial\yh{@}}`, ColKey: classKey,
			Values: Row(nn.LossGradient(yHat.RawRowView(0), target.RawRowView(0))),
			Explain: func(_, k int) Expr {
				if target.At(0, k) == 0 && yHat.At(0, k) == 0 {
					return Const(0) // the loss has no such term, and 0/0 would say otherwise
				}
				return Neg(Quotient(o.Target.At(0, k), o.YHat.At(0, k)))
			},
		}
	}
	return o
}

// exponentials lists exp(s_k) for a row, after subtracting the largest logit if shifted.
func (o *Output) exponentials(i int, shifted bool) []Expr {
	logits := o.S.Values.RawRowView(i)
	return Terms(len(logits), func(k int) Expr {
		if shifted {
			return Exp(Minus(o.S.At(i, k), o.S.At(i, floats.MaxIdx(logits))))
		}
		return Exp(o.S.At(i, k))
	})
}

func (o *Output) explainProbability(i, k int) Expr {
	terms := o.exponentials(i, math.Abs(floats.Max(o.S.Values.RawRowView(i))) > largestPlainLogit)
	return Quotient(terms[k], Sum(terms...))
}

func (o *Output) explainLoss(i, _ int) Expr {
	var terms []Expr
	for k, weight := range o.Target.Values.RawRowView(i) {
		if weight == 0 {
			continue
		}
		logarithm := Ln(o.YHat.At(i, k))
		if o.YHat.Values.At(i, k) < 1e-300 { // it has underflowed: go back to the logits
			largest := o.S.At(i, floats.MaxIdx(o.S.Values.RawRowView(i)))
			logarithm = Sum(o.S.At(i, k), Neg(largest), Neg(Ln(Sum(o.exponentials(i, true)...))))
		}
		if weight != 1 {
			logarithm = Product(o.Target.At(i, k), logarithm)
		}
		terms = append(terms, logarithm)
	}
	return Neg(Sum(terms...))
}

// Jacobian returns the table of ∂ŷ_p/∂s_q for one example, whose indices have the given query keys.
func (o *Output) Jacobian(rowKey, colKey string) *Table {
	return &Table{
		Name: "jacobian", Symbol: "J", Entry: "J_{@}", RowKey: rowKey, ColKey: colKey,
		Values: nn.Jacobian(o.YHat.Values.RawRowView(0)),
		Explain: func(p, q int) Expr {
			if p == q {
				return Product(o.YHat.At(0, p), Minus(Const(1), o.YHat.At(0, p)))
			}
			return Neg(Product(o.YHat.At(0, p), o.YHat.At(0, q)))
		},
	}
}

// Exponentials names exp of a row, and the sum of those.
func Exponentials(row *Table, name, symbol, entry, total string) (exp, z *Table) {
	_, size := row.Dims()
	exp = Derived(Table{Name: name, Symbol: symbol, Entry: entry, ColKey: row.ColKey}, 1, size,
		func(_, k int) Expr { return Exp(row.At(0, k)) })
	z = Derived(Table{Name: name + "Sum", Symbol: total, Entry: total}, 1, 1, func(int, int) Expr {
		return Sum(Terms(size, func(k int) Expr { return exp.At(0, k) })...)
	})
	return exp, z
}

// Normalised is ŷ, explained as exp / z.
func Normalised(yHat, exp, z *Table) *Table {
	table := *yHat
	table.Explain = func(_, k int) Expr { return Quotient(exp.At(0, k), z.At(0, 0)) }
	return &table
}
