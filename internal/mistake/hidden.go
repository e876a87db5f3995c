package mistake

import (
	"gonum.org/v1/gonum/mat"
)

// The mistakes of step 5, on the way from the logits back to the pre-activations.

const (
	wayBackLine = "/cours/couche-cachee#ligne-cachee-retour-resultat"
	sigmoidLine = "/cours/couche-cachee#ligne-sigmoide-resultat"
	slopeLine   = "/cours/couche-cachee#ligne-cachee-pente-pente"
)

// UpdatedFirst is the id of the one mistake of the backward pass whose result depends on the step η.
const UpdatedFirst = "updated-first"

func inWayBack() []Mistake {
	through := func(back rule) rules {
		return rules{GradH: func(w *Work) *mat.Dense { return product(w.get(Delta), back(w)) }}
	}
	return []Mistake{{
		ID: "reshaped", Name: "Lignes et colonnes mêlées", Line: wayBackLine,
		Why:    `L'erreur est remontée par les nombres de $W$ relus dans une autre forme. Il faut sa transposée : l'unité $j$ reçoit l'erreur par la ligne $j$ de $W$.`,
		InCode: `Écrivez W.T : reshape ne transpose pas.`,
		rules: through(func(w *Work) *mat.Dense {
			weights := w.get(W)
			return mat.NewDense(cols(weights), rows(weights), weights.RawMatrix().Data)
		}),
	}, {
		ID: UpdatedFirst, Name: "W modifié trop tôt", Line: "/cours/pieges#ligne-piege-updated-first-juste",
		Why:   `L'erreur est remontée par des poids $W$ déjà corrigés. On calcule tous les gradients avant de modifier le moindre paramètre.`,
		rules: through(func(w *Work) *mat.Dense { return transpose(w.get(NextW)) }),
	}, {
		ID: "gradient-for-weights", Name: "Le gradient au lieu des poids", Line: wayBackLine,
		Why:   `L'erreur est remontée par le gradient de $W$. Elle remonte par les poids eux-mêmes : $\vd W\T$.`,
		rules: through(func(w *Work) *mat.Dense { return transpose(w.get(GradW)) }),
	}, {
		ID: "slope-twice", Name: "La pente appliquée trop tôt", Line: wayBackLine,
		Why:   `Vous avez multiplié par la pente dès la remontée par les poids. Le gradient par rapport à $\vh$ est $\vd W\T$ ; la pente n'intervient qu'ensuite, une seule fois.`,
		rules: rules{GradH: func(w *Work) *mat.Dense { return times(w.unspoiled(GradH), w.get(Slope)) }},
	}}
}

func inSlope() []Mistake {
	from := func(q Quantity, slope func(float64) float64) rules {
		return rules{Slope: func(w *Work) *mat.Dense { return each(w.get(q), slope) }}
	}
	sigmoidSlope := func(h float64) float64 { return h * (1 - h) }
	return []Mistake{{
		ID: "missing-slope", Name: "La pente oubliée", Line: "/cours/couche-cachee#ligne-cachee-erreur-general",
		Why:   `Vous avez pris $\vd W\T$ pour l'erreur cachée. Il lui reste à traverser l'activation : multipliez terme à terme par $\sigma'(\vu)$.`,
		rules: from(H, func(float64) float64 { return 1 }),
	}, {
		ID: "slope-of-h", Name: "La pente prise en h", Line: "/cours/pieges#ligne-piege-slope-of-h-juste",
		Why:    `Vous avez calculé $\sigma'(\h{})$, ce qui applique l'activation deux fois. La pente se prend au point $u$ : pour la sigmoïde, $\sigma'(u) = \h{}\,(1 - \h{})$.`,
		InCode: `Si votre fonction de dérivée applique elle-même l'activation, donnez-lui U et non H.`,
		rules:  rules{Slope: func(w *Work) *mat.Dense { return slopes(w.activation, w.get(H)) }},
	}, {
		ID: "u-in-slope", Name: "La pré-activation dans la pente", Line: sigmoidLine,
		Why:   `Vous avez calculé $u\,(1 - u)$. La pente de la sigmoïde est $\h{}\,(1 - \h{})$, avec $\h{} = \sigma(u)$.`,
		rules: from(U, sigmoidSlope),
	}, {
		ID: "slope-sign", Name: "Le signe de la pente", Line: sigmoidLine, twin: "sign",
		Why:   `Vous avez calculé $\h{}\,(\h{} - 1)$. La sigmoïde est croissante : sa pente $\h{}\,(1 - \h{})$ est positive.`,
		rules: rules{Slope: opposite(Slope)},
	}, {
		ID: "activation-for-slope", Name: "L’activation au lieu de sa pente", Line: slopeLine,
		Why:   `Vous avez pris $\h{} = \sigma(u)$ pour la pente. Il faut la dérivée, $\sigma'(u)$.`,
		rules: from(H, func(h float64) float64 { return h }),
	}, {
		ID: "half-slope", Name: "Un facteur en moins dans la pente", Line: sigmoidLine,
		Why:   `Vous avez pris $1 - \h{}$ pour la pente. Celle de la sigmoïde a deux facteurs, $\h{}\,(1 - \h{})$.`,
		rules: from(H, func(h float64) float64 { return 1 - h }),
	}, {
		ID: "tanh-slope", Name: "La pente de tanh", Line: "/cours/couche-cachee#la-saturation",
		Why:   `Vous avez pris $1 - \h{}^2$, qui est la pente de la tangente hyperbolique. Chaque activation a la sienne.`,
		rules: from(H, func(h float64) float64 { return 1 - h*h }),
	}, {
		ID: "sigmoid-slope", Name: "La pente de la sigmoïde", Line: "/cours/couche-cachee#la-saturation",
		Why:   `Vous avez pris $\h{}\,(1 - \h{})$, qui ne vaut que pour la sigmoïde. Chaque activation a sa propre pente.`,
		rules: from(H, sigmoidSlope),
	}, {
		ID: "missing-inner-derivative", Name: "La dérivée intérieure oubliée", Line: "/cours/couche-cachee#ligne-sigmoide-inverse",
		Why:   `Vous avez dérivé $1/g$ en $-1/g^2$, ce qui donne $-\h{}^2$. Il manque le facteur $g' = -e^{-u}$.`,
		rules: from(H, func(h float64) float64 { return -h * h }),
	}, {
		ID: "slope-at-kink", Name: "La pente de ReLU en 0", Line: "/cours/verification#le-coude-de-relu",
		Why:        `Vous avez pris 1 pour la pente en $u = 0$, là où le cours prend 0.`,
		Convention: `ReLU n'a pas de dérivée en ce point : les deux choix sont admis.`,
		rules: rules{Slope: func(w *Work) *mat.Dense {
			return pairwise(w.unspoiled(Slope), w.get(U), func(slope, u float64) float64 {
				if u == 0 && slope == 0 {
					return 1
				}
				return slope
			})
		}},
	}, {
		ID: "dot-product", Name: "Le produit scalaire", Line: "/cours/couche-cachee#ligne-cachee-diagonale-resultat",
		Why:   `Vous avez sommé sur les unités. Le produit $\odot$ se fait terme à terme : chaque unité garde sa propre erreur.`,
		rules: rules{DeltaH: func(w *Work) *mat.Dense { return rowSums(w.unspoiled(DeltaH)) }},
	}, {
		ID: "slope-averaged", Name: "La pente moyenne", Line: "/cours/couche-cachee#sur-tout-le-lot",
		Why: `Vous avez multiplié par la pente moyenne du lot. Chaque exemple a ses propres pentes, à appliquer avant la moyenne.`,
		rules: rules{Slope: func(w *Work) *mat.Dense {
			own := w.unspoiled(Slope)
			return plusRow(scaled(own, 0), columnMeans(own))
		}},
	}}
}
