package mistake

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// The mistakes of steps 1 and 2, from the loss back to the logits.

const (
	twoCasesLine    = "/cours/derivee-cout#ligne-cout-deux-cas-"
	offDiagonalLine = "/cours/jacobienne#ligne-jacobienne-hors-diagonale-resultat"
	diagonalLine    = "/cours/jacobienne#ligne-jacobienne-diagonale-resultat"
	kroneckerLine   = "/cours/jacobienne#ligne-jacobienne-kronecker-resultat"
	deltaLine       = "/cours/delta#ligne-delta-difference-resultat"
	chainLine       = "/cours/delta#ligne-delta-produit-une-ligne"
)

func inLossGradient() []Mistake {
	return []Mistake{{
		ID: "same-everywhere", Name: "La même dérivée partout", Line: twoCasesLine + "autre-classe",
		Why: `Vous avez écrit $-1/\yh{\cs}$ dans toutes les cases. Le coût ne dépend pas des autres probabilités : leurs dérivées sont nulles.`,
		rules: rules{LossGradient: func(w *Work) *mat.Dense {
			return w.byExample(func(out, yHat, y []float64) { floats.AddConst(-1/floats.Dot(yHat, y), out) })
		}},
	}, {
		ID: "not-inverted", Name: "L’inverse oublié", Line: twoCasesLine + "vraie-classe",
		Why:   `Vous avez écrit $-\yh{\cs}$. La dérivée de $\ln t$ est $1/t$ : il faut l'inverse de la probabilité.`,
		rules: rules{LossGradient: cellwise(func(yHat, y float64) float64 { return -y * yHat })},
	}, {
		ID: "log-kept", Name: "Le logarithme non dérivé", Line: twoCasesLine + "vraie-classe",
		Why:   `Vous avez écrit $-\ln\yh{\cs}$, qui est le coût lui-même. Il reste à le dériver.`,
		rules: rules{LossGradient: cellwise(func(yHat, y float64) float64 { return -y * math.Log(yHat) })},
	}, {
		ID: "answered-delta", Name: "La dérivée par rapport aux logits", Line: twoCasesLine + "vraie-classe",
		Why:   `Vous avez donné $\vy - \vt$, le gradient par rapport aux logits. On demande le gradient par rapport aux probabilités, avant de traverser le softmax.`,
		rules: rules{LossGradient: func(w *Work) *mat.Dense { return w.get(Delta) }},
	}}
}

// entries is the rule of a Jacobian whose cell (p, q) depends on ŷ_p, ŷ_q and 𝟙[p = q].
func entries(cell func(yp, yq, same float64) float64) rule {
	return func(w *Work) *mat.Dense {
		yHat := w.get(YHat).RawRowView(0)
		return byRow(mat.NewDense(len(yHat), len(yHat), nil), func(p int, out, _ []float64) {
			for q, same := range nn.OneHot(p, len(yHat)) {
				out[q] = cell(yHat[p], yHat[q], same)
			}
		})
	}
}

// offDiagonal multiplies the Jacobian by a factor away from its diagonal, and so δ away from the true class.
func offDiagonal(factor float64) rules {
	return rules{
		Jacobian: func(w *Work) *mat.Dense {
			return times(w.unspoiled(Jacobian), entries(func(_, _, same float64) float64 { return same + factor*(1-same) })(w))
		},
		Delta: func(w *Work) *mat.Dense {
			return pairwise(w.unspoiled(Delta), w.get(target), func(delta, y float64) float64 { return delta * (y + factor*(1-y)) })
		},
	}
}

func opposite(q Quantity) rule {
	return func(w *Work) *mat.Dense { return scaled(w.unspoiled(q), -1) }
}

func inJacobian() []Mistake {
	return []Mistake{{
		ID: "off-diagonal-sign", Name: "Les signes moins perdus", Line: offDiagonalLine,
		Why:   `Hors de la diagonale, vous avez pris $+\yh{p}\,\yh{q}$. Ces cases de la jacobienne sont négatives : ce qu'une classe gagne, les autres le perdent.`,
		rules: offDiagonal(-1),
	}, {
		ID: "quotient-reversed", Name: "Le quotient à l’envers", Line: "/cours/jacobienne#ligne-jacobienne-quotient-quotient",
		Why:   `Tous les signes sont inversés, comme si l'on écrivait $fg' - f'g$ dans la règle du quotient. Son numérateur est $f'g - fg'$.`,
		rules: rules{Jacobian: opposite(Jacobian), Delta: opposite(Delta)}, twin: "sign",
	}, {
		ID: "diagonal-only", Name: "La jacobienne diagonale", Line: offDiagonalLine,
		Why:    `Vous n'avez gardé que la diagonale de la jacobienne. Or chaque logit déplace toutes les probabilités, par le dénominateur $Z$.`,
		InCode: `Seule la vraie classe reçoit alors une erreur. On trouve la même chose en multipliant $\mD$ par la cible, ou en ne suivant que le logit de la vraie classe.`,
		rules:  offDiagonal(0),
	}, {
		ID: "missing-kronecker", Name: "La diagonale traitée comme le reste", Line: diagonalLine,
		Why:   `Vous avez écrit $-\yh{p}\,\yh{q}$ partout. Sur la diagonale, le numérateur dépend lui aussi du logit, et l'on trouve $\yh{p}\,(1 - \yh{p})$.`,
		rules: rules{Jacobian: entries(func(yp, yq, _ float64) float64 { return -yp * yq })},
	}, {
		ID: "kronecker-always", Name: "La formule de la diagonale partout", Line: offDiagonalLine,
		Why:   `Vous avez écrit $\yh{p}\,(1 - \yh{q})$ partout. Ce 1 est un symbole de Kronecker : il vaut 0 hors de la diagonale.`,
		rules: rules{Jacobian: entries(func(yp, yq, _ float64) float64 { return yp * (1 - yq) })},
	}, {
		ID: "constant-denominator", Name: "Le dénominateur pris pour une constante", Line: "/cours/jacobienne#ligne-derivee-somme-resultat",
		Why:   `Vous n'avez dérivé que le numérateur. Le dénominateur $Z$ contient tous les logits : c'est lui qui donne le terme $-\yh{p}\,\yh{q}$.`,
		rules: rules{Jacobian: entries(func(yp, _, same float64) float64 { return yp * same })},
	}, {
		ID: "missing-factor", Name: "Le facteur oublié", Line: kroneckerLine,
		Why:   `Vous avez écrit $\ind{p = q} - \yh{q}$, qui est la dérivée de $\ln\yh{p}$. Il manque le facteur $\yh{p}$.`,
		rules: rules{Jacobian: entries(func(_, yq, same float64) float64 { return same - yq })},
	}}
}

func inDelta() []Mistake {
	// δJ, without forming J.
	throughJacobian := func(out, delta, yHat []float64) {
		mean := floats.Dot(delta, yHat)
		for k := range out {
			out[k] = yHat[k] * (delta[k] - mean)
		}
	}
	return []Mistake{{
		ID: "missing-target", Name: "La cible oubliée", Line: deltaLine,
		Why:   `Vous avez pris $\vy$ pour l'erreur. Il faut lui retrancher la cible, donc 1 dans la case de la vraie classe.`,
		rules: rules{Delta: func(w *Work) *mat.Dense { return w.get(YHat) }},
	}, {
		ID: "logits-for-probabilities", Name: "Les logits au lieu des probabilités", Line: deltaLine,
		Why: `Vous avez calculé $\vs - \vt$. L'erreur compare la cible aux probabilités $\vy$ : appliquez d'abord le softmax.`,
		rules: rules{Delta: func(w *Work) *mat.Dense {
			return pairwise(w.get(S), w.get(target), func(s, y float64) float64 { return s - y })
		}},
	}, {
		ID: "jacobian-row", Name: "La dérivée du coût oubliée", Line: chainLine,
		Why: `Vous avez pris la ligne $\cs$ de la jacobienne. Il reste à la multiplier par $-1/\yh{\cs}$, la dérivée du coût.`,
		rules: rules{Delta: func(w *Work) *mat.Dense {
			return w.byExample(func(out, yHat, y []float64) { throughJacobian(out, y, yHat) })
		}},
	}, {
		ID: "jacobian-twice", Name: "La jacobienne appliquée deux fois", Line: deltaLine,
		Why: `Vous avez multiplié $\vy - \vt$ par la jacobienne. Cette différence a déjà traversé le softmax : c'est le résultat final.`,
		rules: rules{Delta: func(w *Work) *mat.Dense {
			return byRow(w.unspoiled(Delta), func(i int, out, delta []float64) { throughJacobian(out, delta, w.get(YHat).RawRowView(i)) })
		}},
	}, {
		ID: "extra-slope", Name: "Une pente en trop", Line: deltaLine,
		Why:   `Vous avez multiplié $\vy - \vt$ par $\yh{k}\,(1 - \yh{k})$, comme pour une sigmoïde. La dérivée du softmax est déjà comprise dans cette différence.`,
		rules: rules{Delta: cellwise(func(yHat, y float64) float64 { return (yHat - y) * yHat * (1 - yHat) })},
	}}
}
