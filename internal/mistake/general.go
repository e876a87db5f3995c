package mistake

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// general lists the mistakes that spoil many quantities in the same way.
func general() []Mistake {
	var (
		perExample = []Quantity{Losses, LossGradient, Delta, GradH, DeltaH}
		means      = []Quantity{Loss, GradW, GradB, GradWh, GradBh}
		fromLoss   = slices.Concat(perExample, means)
	)
	by := func(factor func(w *Work) float64) func(*Work, *mat.Dense) *mat.Dense {
		return func(w *Work, result *mat.Dense) *mat.Dense { return scaled(result, factor(w)) }
	}
	overN := by(func(w *Work) float64 { return 1 / w.examples() })
	return []Mistake{{
		ID: "sign", Name: "Le signe inversé",
		Why:    `Cette faute change tous les signes du résultat.`,
		InCode: `Le coût est $-\ln\yh{\cs}$, et l'erreur $\vy - \vt$, dans cet ordre. Un programme qui calcule $\vt - \vy$ n'apprend que s'il ajoute ensuite ses gradients aux poids, au lieu de les retrancher.`,
		on:     fromLoss, finish: by(func(*Work) float64 { return -1 }),
	}, {
		ID: "missing-mean", Name: "Le 1/N oublié",
		Why:    `Vous avez fait la somme sur les exemples, ce qui multiplie le résultat par $N$. Le coût $\Loss$ est leur moyenne.`,
		InCode: `Ce n'est juste que si votre coût est lui aussi une somme (reduction="sum" dans PyTorch) ; le pas doit alors être $N$ fois plus petit.`,
		on:     means, finish: by((*Work).examples),
	}, {
		ID: "mean-twice", Name: "Le 1/N compté deux fois",
		Why:    `Vous avez divisé par $N$ une fois de trop. Les lignes de $\mD$ ne contiennent pas le facteur $1/N$ : il n'intervient qu'une fois, dans la moyenne finale.`,
		InCode: `Si votre $\mD$ est déjà divisé par $N$, ne divisez plus ensuite.`,
		on:     means, finish: overN,
	}, {
		ID: "early-mean", Name: "Le 1/N déjà appliqué",
		Why:        `Vous avez déjà divisé par $N$. Dans ce cours, chaque ligne ne concerne que son exemple, et le $1/N$ n'arrive qu'avec la moyenne.`,
		Convention: `C'est juste si vous dérivez directement le coût moyen, comme le fait PyTorch, à condition de ne plus diviser par $N$ ensuite.`,
		on:         perExample, finish: overN,
	}, {
		ID: "k-for-n", Name: "La division par K au lieu de N",
		Why:    `Vous avez divisé par le nombre de classes $K$. La moyenne porte sur les $N$ exemples.`,
		InCode: `Le nombre d'exemples est X.shape[0].`,
		on:     means, finish: by(func(w *Work) float64 { return w.examples() / w.classes() }),
	}, {
		ID: "mean-over-classes", Name: "La moyenne sur les classes",
		Why:    `Vous avez divisé par $K$. On fait une somme sur les classes, pas une moyenne.`,
		InCode: `Sans argument axis, np.mean divise par le nombre de cases, $N \times K$.`,
		on:     fromLoss, finish: by(func(w *Work) float64 { return 1 / w.classes() }),
	}, {
		ID: "log10", Name: "Le logarithme décimal",
		Why:    `Il divise le résultat par $\ln 10$. Le coût utilise le logarithme népérien : la touche « ln » de la calculatrice, et non « log ».`,
		InCode: `En NumPy, c'est np.log.`, Line: lossLine,
		on: fromLoss, finish: by(func(*Work) float64 { return 1 / math.Ln10 }),
	}, {
		ID: "log2", Name: "Le logarithme en base 2",
		Why:  `Il divise le résultat par $\ln 2$. La théorie de l'information compte en bits, mais ce coût utilise le logarithme népérien.`,
		Line: lossLine,
		on:   fromLoss, finish: by(func(*Work) float64 { return 1 / math.Ln2 }),
	}, {
		ID: "transposed", Name: "Le gradient transposé",
		Why:        `Lignes et colonnes sont échangées. Un gradient a la forme de son paramètre : une ligne par entrée de la couche, une colonne par sortie.`,
		Convention: `C'est juste si vos poids sont eux-mêmes transposés, avec une ligne par sortie : c'est la convention de PyTorch, dont la couche nn.Linear range $W$ en $K \times L$.`,
		on:         []Quantity{GradW, GradWh}, finish: transposeResult,
	}, {
		ID: "transposed", Name: "Les exemples en colonnes",
		Why:        `Lignes et colonnes sont échangées. Dans ce cours, un exemple est une ligne.`,
		Convention: `C'est juste si tout votre calcul range les exemples en colonnes.`,
		on:         []Quantity{U, H, S, YHat, Delta, DeltaH}, finish: transposeResult,
	}, {
		ID: "bias-as-column", Name: "Le biais en colonne",
		Why: `Lignes et colonnes sont échangées. Un biais s'ajoute à la ligne de chaque exemple : c'est une ligne, et son gradient aussi.`,
		on:  []Quantity{GradB, GradBh}, finish: transposeResult,
	}}
}

func transposeResult(_ *Work, result *mat.Dense) *mat.Dense { return transpose(result) }
