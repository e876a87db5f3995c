package mistake

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	weightLine       = "/cours/gradient-poids#ligne-poids-exemple-resultat"
	batchLine        = "/cours/gradient-poids#ligne-poids-lot-substitution"
	biasLine         = "/cours/gradient-poids#ligne-biais-lot-moyenne"
	hiddenWeightLine = "/cours/couche-cachee#ligne-cachee-poids-un-terme"
)

// bothLayers applies a wrong way of forming the weights' gradient to each layer.
func bothLayers(formula func(input, delta *mat.Dense) *mat.Dense) rules {
	return rules{
		GradW:  func(w *Work) *mat.Dense { return formula(w.get(H), w.get(Delta)) },
		GradWh: func(w *Work) *mat.Dense { return formula(w.get(X), w.get(DeltaH)) },
	}
}

// bothBiases does the same for the biases.
func bothBiases(formula func(delta *mat.Dense) *mat.Dense) rules {
	return rules{
		GradB:  func(w *Work) *mat.Dense { return formula(w.get(Delta)) },
		GradBh: func(w *Work) *mat.Dense { return formula(w.get(DeltaH)) },
	}
}

// oneExample computes every gradient from a single row.
func oneExample(pick func(count int) int) rules {
	only := func(a *mat.Dense) *mat.Dense { return row(a.RawRowView(pick(rows(a)))) }
	all := bothLayers(func(input, delta *mat.Dense) *mat.Dense { return gradient(only(input), only(delta)) })
	maps.Copy(all, bothBiases(only))
	return all
}

func outer(input, delta Quantity) rule {
	return func(w *Work) *mat.Dense { return gradient(w.get(input), w.get(delta)) }
}

func inGradients() []Mistake {
	trueClassOnly := func(w *Work) *mat.Dense { return times(w.get(Delta), w.get(target)) }
	return slices.Concat(Mistake{
		ID: "missing-sum", Name: "La somme oubliée", twin: "diagonal-only",
		Why: `Dans la somme sur les chemins, vous n'avez gardé que celui de la vraie classe. Or tous les logits agissent sur le coût : chaque classe $k$ apporte son erreur $\dl{k}$.`,
	}.variants(rules{
		GradW: func(w *Work) *mat.Dense { return gradient(w.get(H), trueClassOnly(w)) },
		GradB: func(w *Work) *mat.Dense { return columnMeans(trueClassOnly(w)) },
	}, rules{
		GradH: func(w *Work) *mat.Dense { return product(trueClassOnly(w), transpose(w.get(W))) },
	}), Mistake{
		ID: "one-example", Name: "Un seul exemple compté", Line: batchLine,
		Why:    `Ce gradient ne tient compte que du premier exemple, ou du dernier. Celui du lot est la moyenne des $N$ gradients.`,
		InCode: `Dans une boucle sur les exemples, accumulez avec += et non avec =.`,
	}.variants(oneExample(func(int) int { return 0 }), oneExample(func(n int) int { return n - 1 })), []Mistake{{
		ID: "u-for-h", Name: "La pré-activation au lieu de l’activation", Line: weightLine,
		Why:   `Vous avez multiplié l'erreur par $\vu$. Ce qui entre dans la couche de sortie, c'est $\vh$, après l'activation.`,
		rules: rules{GradW: outer(U, Delta)}, hidden: true,
	}, {
		ID: "x-for-h", Name: "L’entrée de la mauvaise couche", Line: weightLine,
		Why:   `Vous avez multiplié l'erreur par $\vx$, comme en régression logistique. Avec une couche cachée, $W$ reçoit $\vh$.`,
		rules: rules{GradW: outer(X, Delta)}, hidden: true,
	}, {
		ID: "w-for-h", Name: "Le poids au lieu de son entrée", Line: "/cours/couche-lineaire#ligne-logit-meme-colonne-resultat",
		Why: `Vous avez calculé $W_{jk}\,\dl{k}$. La dérivée de $\h{j}\,W_{jk}$ par rapport au poids est l'autre facteur, $\h{j}$.`,
		rules: rules{GradW: func(w *Work) *mat.Dense {
			return times(w.get(W), gradient(ones(w.get(H)), w.get(Delta)))
		}},
	}, {
		ID: "missing-input", Name: "L’entrée oubliée",
		Why:   `Vous avez recopié l'erreur sur chaque ligne, comme pour un biais. Le gradient d'un poids est son entrée fois l'erreur.`,
		rules: bothLayers(func(input, delta *mat.Dense) *mat.Dense { return gradient(ones(input), delta) }),
	}, {
		ID: "early-slope", Name: "La pente au lieu de l’activation", Line: weightLine,
		Why:   `Vous avez multiplié l'erreur par $\sigma'(\vu)$ au lieu de $\vh$. Entre $W$ et le coût, il n'y a pas d'activation cachée à traverser.`,
		rules: rules{GradW: outer(Slope, Delta)}, hidden: true,
	}, {
		ID: "product-of-means", Name: "Le produit des moyennes", Line: batchLine,
		Why:   `Vous avez multiplié l'entrée moyenne par l'erreur moyenne. Il faut la moyenne des produits, chaque exemple avec sa propre erreur.`,
		rules: bothLayers(func(input, delta *mat.Dense) *mat.Dense { return gradient(columnMeans(input), columnMeans(delta)) }),
	}, {
		ID: "wrong-axis", Name: "La moyenne sur le mauvais axe", Line: biasLine,
		Why:    `Vous avez réduit chaque ligne de l'erreur à un nombre, ce qui en donne un par exemple. Il en faut un par biais : faites la moyenne de chaque colonne.`,
		InCode: `Prenez axis=0.`,
		rules:  bothBiases(func(delta *mat.Dense) *mat.Dense { return scaled(rowSums(delta), 1/float64(cols(delta))) }),
	}, {
		ID: "bias-per-example", Name: "Un gradient de biais par exemple", Line: biasLine,
		Why:    `Vous avez gardé une ligne par exemple. Le biais est commun à tous : son gradient est la moyenne de ces lignes.`,
		InCode: `Prenez .mean(axis=0).`,
		rules:  bothBiases(func(delta *mat.Dense) *mat.Dense { return delta }),
	}, {
		ID: "bias-slope-only", Name: "La chaîne interrompue", Line: "/cours/gradient-poids#ligne-biais-exemple-resultat",
		Why:   `Ces 1 sont les dérivées des logits par rapport aux biais. Pour arriver au coût, il reste à les multiplier par l'erreur.`,
		rules: rules{GradB: func(w *Work) *mat.Dense { return ones(w.unspoiled(GradB)) }},
	}, {
		ID: "times-bias", Name: "Le biais pris pour une entrée", Line: "/cours/couche-lineaire#ligne-logit-biais-meme-classe",
		Why:   `Vous avez multiplié l'erreur par le biais. Un biais s'ajoute tel quel au logit : la dérivée du logit par rapport à ce biais vaut 1.`,
		rules: rules{GradB: func(w *Work) *mat.Dense { return times(w.unspoiled(GradB), w.get(B)) }},
	}, {
		ID: "h-for-x", Name: "La sortie de la couche au lieu de son entrée", Line: hiddenWeightLine,
		Why:   `Vous avez multiplié l'erreur cachée par $\vh$. Ce qui entre dans la couche cachée, c'est $\vx$.`,
		rules: rules{GradWh: outer(H, DeltaH)},
	}, {
		ID: "output-error-for-hidden", Name: "L’erreur de la mauvaise couche", Line: hiddenWeightLine,
		Why:   `Vous avez utilisé l'erreur des logits, $\vd$. Pour la couche cachée, il faut d'abord la faire remonter jusqu'à $\vdh$.`,
		rules: rules{GradWh: outer(X, Delta), GradBh: func(w *Work) *mat.Dense { return columnMeans(w.get(Delta)) }},
	}})
}

func inUpdate() []Mistake {
	const line = "/cours/descente#figure-une-iteration"
	update := func(cell func(weight, gradient, rate float64) float64) rules {
		return rules{NextW: func(w *Work) *mat.Dense { return w.update(cell) }}
	}
	return []Mistake{{
		ID: "ascent", Name: "La montée de gradient", Line: line,
		Why:   `Vous avez ajouté $\eta\,\nabla_W\Loss$. Le gradient indique où le coût monte : on le retranche.`,
		rules: update(func(w, g, rate float64) float64 { return w + rate*g }),
	}, {
		ID: "missing-rate", Name: "Le pas oublié", Line: line,
		Why:   `Vous avez retranché le gradient tout entier. Il faut d'abord le multiplier par le pas $\eta$.`,
		rules: update(func(w, g, _ float64) float64 { return w - g }),
	}, {
		ID: "step-only", Name: "La correction seule", Line: line,
		Why:   `Vous avez donné la correction $-\eta\,\nabla_W\Loss$. Il reste à l'ajouter aux anciens poids.`,
		rules: update(func(_, g, rate float64) float64 { return -rate * g }),
	}, {
		ID: "rate-on-weights", Name: "Le pas appliqué aux poids", Line: line,
		Why:   `Vous avez calculé $\eta\,(W - \nabla_W\Loss)$. Le pas ne multiplie que le gradient.`,
		rules: update(func(w, g, rate float64) float64 { return rate * (w - g) }),
	}, {
		ID: "divided-by-rate", Name: "La division par le pas", Line: line,
		Why:   `Vous avez divisé le gradient par $\eta$. On le multiplie par le pas : un petit pas donne une petite correction.`,
		rules: update(func(w, g, rate float64) float64 { return w - g/rate }),
	}, {
		ID: "update-reversed", Name: "La soustraction à l’envers", Line: line,
		Why:   `Vous avez calculé $\eta\,\nabla_W\Loss - W$. Il faut $W - \eta\,\nabla_W\Loss$, dans cet ordre.`,
		rules: update(func(w, g, rate float64) float64 { return rate*g - w }),
	}}
}
