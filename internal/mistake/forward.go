package mistake

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

const (
	forwardLine = "/cours/modele#la-passe-avant"
	softmaxLine = "/cours/softmax#le-softmax"
	targetLine  = "/cours/modele#classer-des-exemples"
	lossLine    = "/cours/softmax#ligne-entropie-resultat"
)

func inLayers() []Mistake {
	noHiddenBias := func(w *Work) *mat.Dense { return w.get(weighted) }
	noOutputBias := func(w *Work) *mat.Dense { return product(w.get(H), w.get(W)) }
	var activations []rules
	for _, a := range nn.Activations() {
		activations = append(activations, rules{
			H:     func(w *Work) *mat.Dense { return activated(a, w.get(U)) },
			Slope: func(w *Work) *mat.Dense { return slopes(a, w.get(U)) },
		})
	}
	return slices.Concat(
		Mistake{
			ID: "missing-bias", Name: "Le biais oublié", Line: forwardLine,
			Why: `Il manque un biais dans la passe avant : $\vu = \vx W^h + \vb^h$ et $\vs = \vh W + \vb$.`,
		}.variants(rules{U: noHiddenBias}, rules{S: noOutputBias}, rules{U: noHiddenBias, S: noOutputBias}),
		Mistake{
			ID: "other-activation", Name: "Une autre activation", Line: forwardLine,
			Why:        `Ce résultat est celui d'une autre fonction d'activation que celle qui est annoncée.`,
			Convention: `C'est juste si vous l'avez choisie exprès : indiquez-la, et recommencez le diagnostic.`,
		}.variants(activations...),
		Mistake{
			ID: "activated-logits", Name: "Une activation sur les logits", Line: forwardLine,
			Why:    `Les logits sont passés par une sigmoïde ou par un premier softmax. La dernière couche n'a pas d'autre activation que le softmax final.`,
			InCode: `La fonction cross_entropy de PyTorch attend des logits : elle applique elle-même le softmax.`,
		}.variants(
			rules{S: func(w *Work) *mat.Dense { return activated(nn.Sigmoid, w.unspoiled(S)) }},
			rules{S: func(w *Work) *mat.Dense { return softmax(w.unspoiled(S)) }}),
		[]Mistake{{
			ID: "missing-activation", Name: "L’activation oubliée", Line: forwardLine,
			Why:   `Vous avez pris $\vh = \vu$. La couche cachée applique son activation : $\vh = \sigma(\vu)$.`,
			rules: rules{H: func(w *Work) *mat.Dense { return w.get(U) }},
		}, {
			ID: "exponent-sign", Name: "Le signe dans l’activation", Line: forwardLine,
			Why:   `Vous avez calculé $\sigma(-u)$. Dans la sigmoïde, $1/(1 + e^{-u})$, l'exponentielle porte un signe moins.`,
			rules: rules{H: func(w *Work) *mat.Dense { return activated(w.activation, scaled(w.get(U), -1)) }},
		}})
}

func inSoftmax() []Mistake {
	fromLogits := func(formula func(s *mat.Dense) *mat.Dense) rules {
		return rules{YHat: func(w *Work) *mat.Dense { return formula(w.get(S)) }}
	}
	overRowSum := func(cell func(s, sum float64) float64) rules {
		return fromLogits(func(s *mat.Dense) *mat.Dense {
			return byRow(s, func(_ int, out, in []float64) {
				sum := floats.Sum(in)
				for k := range in {
					out[k] = cell(in[k], sum)
				}
			})
		})
	}
	return []Mistake{{
		ID: "unnormalised", Name: "La division oubliée", Line: softmaxLine,
		Why:   `Vous avez pris $\yh{k} = e^{\s{k}}$. Il reste à diviser par la somme $Z$ des exponentielles.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense { return each(s, math.Exp) }),
	}, {
		ID: "missing-exp", Name: "L’exponentielle oubliée", Line: softmaxLine,
		Why:   `Vous avez divisé chaque logit par la somme des logits. Il faut d'abord prendre leurs exponentielles, qui sont toujours positives.`,
		rules: overRowSum(func(s, sum float64) float64 { return s / sum }),
	}, {
		ID: "sigmoid-per-class", Name: "Une sigmoïde par classe", Line: softmaxLine,
		Why:   `Vous avez pris $\yh{k} = \sigma(\s{k})$, qui traite chaque classe à part. Le softmax les met en concurrence, par leur dénominateur commun.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense { return activated(nn.Sigmoid, s) }),
	}, {
		ID: "softmin", Name: "Le signe dans le softmax", Line: softmaxLine,
		Why:   `Vous avez pris $e^{-\s{k}}$, comme dans la sigmoïde. Le softmax prend $e^{\s{k}}$ : le plus grand logit reçoit la plus grande probabilité.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense { return softmax(scaled(s, -1)) }),
	}, {
		ID: "own-term-left-out", Name: "Un terme en moins dans Z", Line: softmaxLine,
		Why: `Vous avez divisé par la somme des autres exponentielles. La somme $Z$ porte sur toutes les classes, y compris $k$.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense {
			return each(softmax(s), func(p float64) float64 { return p / (1 - p) })
		}),
	}, {
		ID: "exp-of-sum", Name: "L’exponentielle de la somme", Line: softmaxLine,
		Why:   `Vous avez divisé par l'exponentielle de la somme des logits. Or $Z$ est la somme de leurs exponentielles, et $e^{a + b} \neq e^a + e^b$.`,
		rules: overRowSum(func(s, sum float64) float64 { return math.Exp(s - sum) }),
	}, {
		ID: "softmax-over-batch", Name: "Le softmax sur les colonnes", Line: softmaxLine,
		Why:    `Ce sont les colonnes de $\mY$ qui ont pour somme 1. Le softmax se calcule ligne par ligne, sur les classes d'un même exemple.`,
		InCode: `Sommez avec axis=1 et keepdims=True.`,
		rules:  fromLogits(func(s *mat.Dense) *mat.Dense { return transpose(softmax(transpose(s))) }),
	}, {
		ID: "softmax-over-all", Name: "Le softmax sur tout le lot", Line: softmaxLine,
		Why:    `Vous avez divisé par la somme de toutes les cases du lot. Chaque exemple a son propre dénominateur $Z$.`,
		InCode: `Sommez avec axis=1 et keepdims=True.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense {
			return mat.NewDense(rows(s), cols(s), softmax(row(s.RawMatrix().Data)).RawMatrix().Data)
		}),
	}, {
		ID: "hard-max", Name: "Le maximum au lieu du softmax", Line: softmaxLine,
		Why:   `Vous avez donné la probabilité 1 à la classe prédite, et 0 aux autres. Le softmax laisse une part à chaque classe.`,
		rules: fromLogits(func(s *mat.Dense) *mat.Dense { return hardMax(s, 0) }),
	}}
}

func inTarget() []Mistake {
	shifted := func(shift int) rules {
		return rules{target: func(w *Work) *mat.Dense { return hardMax(w.get(Y), shift) }}
	}
	number := func(from int) rules {
		return rules{target: func(w *Work) *mat.Dense {
			return byRow(w.get(Y), func(_ int, out, y []float64) { floats.AddConst(float64(nn.Predicted(y)+from), out) })
		}}
	}
	return []Mistake{{
		ID: "class-number", Name: "Le numéro de classe au lieu de la cible", Line: targetLine,
		Why:   `Vous avez pris le numéro de la vraie classe pour cible. La cible $\vt$ est une ligne one-hot : un 1 en position $\cs$, des 0 ailleurs.`,
		rules: number(1),
	}, {
		ID: "label-as-target", Name: "L’étiquette au lieu de la cible", Line: targetLine,
		Why:    `Vous avez pris pour cible l'étiquette de chaque exemple, c'est-à-dire son numéro de classe compté à partir de 0. La cible $\vt$ est une ligne one-hot.`,
		InCode: `Construisez-la avec np.eye(K)[y].`,
		rules:  number(0),
	}, {
		ID: "predicted-class", Name: "La classe prédite au lieu de la vraie", Line: targetLine,
		Why:   `Vous avez utilisé la classe la plus probable. C'est la vraie classe $\cs$ qui compte, même quand le modèle se trompe.`,
		rules: rules{target: func(w *Work) *mat.Dense { return hardMax(w.get(YHat), 0) }},
	}, {
		ID: "class-after", Name: "La classe d’à côté", Line: targetLine,
		Why:    `Vous avez pris la classe $\cs + 1$ pour la vraie classe. Dans ce cours, les classes sont numérotées à partir de 1.`,
		InCode: `En Python, les indices commencent à 0 : la classe 1 du cours est l'étiquette 0.`,
		rules:  shifted(1),
	}, {
		ID: "class-before", Name: "La classe d’à côté", Line: targetLine,
		Why:    `Vous avez pris la classe $\cs - 1$ pour la vraie classe.`,
		InCode: `Si vos étiquettes commencent déjà à 0, ne leur retranchez rien.`,
		rules:  shifted(-1),
	}, {
		ID: "all-classes", Name: "Toutes les classes comptées", Line: lossLine,
		Why:   `Vous avez traité chaque classe comme si elle était la vraie. La cible $\vt$ ne vaut 1 qu'en position $\cs$, et 0 ailleurs.`,
		rules: rules{target: func(w *Work) *mat.Dense { return ones(w.get(Y)) }},
	}}
}

func inLoss() []Mistake {
	summing := func(term func(yHat, y float64) float64) rule {
		return func(w *Work) *mat.Dense { return w.lossesWith(term) }
	}
	var guarded []rules
	for _, epsilon := range []float64{1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15} {
		guarded = append(guarded,
			rules{Losses: summing(func(yHat, y float64) float64 { return crossEntropy(yHat+epsilon, y) })},
			rules{Losses: summing(func(yHat, y float64) float64 { return crossEntropy(max(yHat, epsilon), y) })})
	}
	return append(Mistake{
		ID: "guarded-log", Name: "Un ε dans le logarithme", Line: "/cours/softmax#calcul-entropie-stable",
		Why:        `Vous avez ajouté un petit nombre aux probabilités, ou vous les avez bornées, pour éviter $\ln 0$.`,
		Convention: `C'est courant, et cela plafonne seulement le coût des exemples très mal classés. Le calculer à partir des logits évite ce détour.`,
	}.variants(guarded...), []Mistake{{
		ID: "binary-cross-entropy", Name: "L’entropie croisée binaire", Line: lossLine,
		Why: `Vous avez gardé un terme $-\ln(1 - \yh{k})$ pour chaque autre classe. Il ne sert que si chaque sortie a sa propre sigmoïde ; avec le softmax, $\ell = -\ln\yh{\cs}$.`,
		rules: rules{
			Losses:       summing(func(yHat, y float64) float64 { return crossEntropy(yHat, y) + crossEntropy(1-yHat, 1-y) }),
			LossGradient: cellwise(func(yHat, y float64) float64 { return -y/yHat + (1-y)/(1-yHat) }),
		},
	}, {
		ID: "prediction-as-weight", Name: "La prédiction devant le logarithme", Line: lossLine,
		Why:   `Vous avez calculé $-\yh{\cs}\ln\yh{\cs}$. Devant le logarithme se trouve la cible, qui vaut 1 pour la vraie classe.`,
		rules: rules{Losses: summing(func(yHat, y float64) float64 { return crossEntropy(yHat, y*yHat) })},
	}, {
		ID: "entropy", Name: "L’entropie de la prédiction", Line: lossLine,
		Why:   `Vous avez calculé $-\sum_k \yh{k}\ln\yh{k}$, où la cible ne figure pas. L'entropie croisée pondère les logarithmes par $\yt{k}$.`,
		rules: rules{Losses: summing(func(yHat, _ float64) float64 { return crossEntropy(yHat, yHat) })},
	}, {
		ID: "missing-log", Name: "Le logarithme oublié", Line: lossLine,
		Why:   `Vous avez calculé $1 - \yh{\cs}$. Le coût est $-\ln\yh{\cs}$, qui punit bien plus une probabilité proche de 0.`,
		rules: rules{Losses: summing(func(yHat, y float64) float64 { return y * (1 - yHat) })},
	}, {
		ID: "squared-error", Name: "Le coût quadratique", Line: lossLine,
		Why:   `Vous avez calculé $\sum_k (\yh{k} - \yt{k})^2$. Pour classer, ce cours utilise l'entropie croisée.`,
		rules: rules{Losses: summing(func(yHat, y float64) float64 { return (yHat - y) * (yHat - y) })},
	}, {
		ID: "log-of-mean", Name: "Le logarithme de la moyenne",
		Why: `Vous avez fait la moyenne des probabilités, puis pris son logarithme. Il faut la moyenne des coûts, donc le logarithme d'abord.`,
		rules: rules{Loss: func(w *Work) *mat.Dense {
			return scalar(-math.Log(columnMeans(rowSums(times(w.get(YHat), w.get(target)))).At(0, 0)))
		}},
	}}...)
}

// cellwise is the rule of an N×K table whose cells depend on their probability and their target.
func cellwise(cell func(yHat, y float64) float64) rule {
	return func(w *Work) *mat.Dense { return w.byClass(cell) }
}
