package diagnosis

import (
	"slices"

	"retroprop/internal/mistake"
)

// A Subject is a result that can be diagnosed.
type Subject struct {
	Key    string // as in the reply of /api/v1/backprop
	Name   string // French
	Symbol string // TeX
	Hidden bool   // it only exists with a hidden layer
	Line   string // the address of the line of the course that gives it

	quantity mistake.Quantity
	// factors are the tables that multiply the output error on the way to it.
	factors []mistake.Quantity
	// terms is the error whose rows it averages, for a gradient.
	terms mistake.Quantity
}

// Subjects lists the results in the order a program computes them.
func Subjects(withHidden bool) []Subject {
	const forward, step4, step5 = "/cours/modele#la-passe-avant", "/cours/gradient-poids#ligne-", "/cours/couche-cachee#ligne-cachee-"
	type factors = []mistake.Quantity
	all := []Subject{
		{"U", "les pré-activations", "U", true, forward, mistake.U, nil, 0},
		{"H", "les activations", `\mH`, true, forward, mistake.H, nil, 0},
		{"S", "les logits", `\mS`, false, forward, mistake.S, nil, 0},
		{"Yhat", "les probabilités", `\mY`, false, "/cours/softmax#le-softmax", mistake.YHat, nil, 0},
		{"losses", "le coût de chaque exemple", `\ell_i`, false, "/cours/softmax#ligne-entropie-resultat", mistake.Losses, nil, 0},
		{"loss", "le coût moyen", `\Loss`, false, "/cours/modele#figure-passe-cout", mistake.Loss, nil, 0},
		{"Delta", "les erreurs", `\mD`, false, "/cours/delta#ligne-delta-difference-resultat", mistake.Delta, nil, 0},
		{"gradW", "le gradient des poids de sortie", `\nabla_W\Loss`, false, step4 + "poids-lot-resultat", mistake.GradW, factors{mistake.H}, mistake.Delta},
		{"gradb", "le gradient des biais de sortie", `\nabla_{\vb}\Loss`, false, step4 + "biais-lot-moyenne", mistake.GradB, nil, mistake.Delta},
		{"DeltaH", "les erreurs cachées", `\mDh`, true, step5 + "erreur-general", mistake.DeltaH, factors{mistake.W}, 0},
		{"gradWh", "le gradient des poids cachés", `\nabla_{W^h}\Loss`, true, step5 + "poids-lot-resultat", mistake.GradWh, factors{mistake.W, mistake.X}, mistake.DeltaH},
		{"gradbh", "le gradient des biais cachés", `\nabla_{\vb^h}\Loss`, true, step5 + "biais-lot-moyenne", mistake.GradBh, factors{mistake.W}, mistake.DeltaH},
	}
	return slices.DeleteFunc(all, func(s Subject) bool { return s.Hidden && !withHidden })
}

// SubjectNamed finds a result by its key.
func SubjectNamed(key string) (Subject, bool) {
	for _, s := range Subjects(true) {
		if s.Key == key {
			return s, true
		}
	}
	return Subject{}, false
}
