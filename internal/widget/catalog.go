package widget

import (
	"maps"
	"slices"
	"strings"

	"retroprop/internal/example"
)

// figures holds every figure that a lesson can name. Each pitfall adds one, under pitfallPrefix.
var figures = map[string]func(*figure){
	"accueil": welcomeFigure,

	"donnees":      dataFigure,
	"passe-cachee": hiddenForwardFigure,
	"passe-logits": logitsForwardFigure,
	"passe-cout":   lossForwardFigure,
	"pente":        slopeFigure,

	"reseau":       forwardDiagram,
	"reseau-poids": outputErrorDiagram,
	"reseau-cache": hiddenErrorDiagram,

	"softmax":        softmaxFigure,
	"cout":           lossFigure,
	"softmax-stable": stableSoftmaxFigure,

	"gradient-cout": lossGradientFigure,
	"tangente-cout": lossTangentFigure,

	"jacobienne":         jacobianFigure,
	"jacobienne-matrice": jacobianMatrixFigure,

	"delta-produit":    deltaProductFigure,
	"delta-difference": deltaDifferenceFigure,
	"delta-tangente":   deltaTangentFigure,
	"cible-douce":      softTargetFigure,

	"couche-lineaire": linearLayerFigure,
	"poids-modifie":   nudgedWeightFigure,

	"produit-exterieur": outerProductFigure,
	"produit-lot":       batchProductFigure,
	"logistique":        logisticSwitchFigure,

	"retour":                backThroughWeightsFigure,
	"jacobienne-activation": activationJacobianFigure,
	"erreur-cachee":         hiddenErrorFigure,
	"gradient-cache":        hiddenGradientFigure,
	"lot-cache":             hiddenBatchFigure,
	"activation":            activationFigure,

	"une-iteration": oneStepFigure,
	"courbe":        lossCurveFigure,
	"trois-pas":     threeRatesFigure,

	"verification-logits":     logitsCheckFigure,
	"verification-parametres": parametersCheckFigure,
	"verification-ecart":      gapCurveFigure,
}

// derivations holds every derivation whose values a lesson can show. Each pitfall adds one too.
var derivations = map[string]func(*Example) derivation{
	"softmax-somme":    softmaxSum,
	"softmax-decalage": softmaxShift,
	"entropie":         crossEntropy,
	"entropie-stable":  stableCrossEntropy,

	"cout-terme-a-terme": lossTermByTerm,
	"cout-deux-cas":      lossTwoCases,
	"cout-vecteur":       lossGradientVector,

	"jacobienne-chaine":         jacobianChainRule,
	"derivee-exponentielle":     exponentialDerivative,
	"derivee-somme":             sumDerivative,
	"jacobienne-quotient":       jacobianQuotient,
	"jacobienne-diagonale":      jacobianDiagonal,
	"jacobienne-hors-diagonale": jacobianOffDiagonal,
	"jacobienne-kronecker":      jacobianKronecker,
	"jacobienne-ligne":          jacobianRowSum,

	"delta-produit":      deltaProduct,
	"delta-autre-classe": deltaOtherClass,
	"delta-vraie-classe": deltaTrueClass,
	"delta-difference":   deltaDifference,
	"delta-somme":        deltaSum,
	"delta-cible-douce":  deltaSoftTarget,

	"logit-somme":         logitSum,
	"logit-meme-colonne":  logitOwnColumn,
	"logit-autre-colonne": logitOtherColumn,
	"logit-biais":         logitBias,

	"poids-exemple": weightGradient,
	"biais-exemple": biasGradient,
	"poids-lot":     batchWeightGradient,
	"biais-lot":     batchBiasGradient,

	"cachee-chaine":       hiddenChain,
	"cachee-logit":        hiddenLogitSlope,
	"cachee-pente":        hiddenActivationSlope,
	"cachee-lineaire":     hiddenLinearSlopes,
	"cachee-retour":       hiddenBackThroughWeights,
	"cachee-diagonale":    hiddenDiagonal,
	"sigmoide":            sigmoidDerivative,
	"cachee-erreur":       hiddenError,
	"cachee-poids":        hiddenWeightGradient,
	"cachee-biais":        hiddenBiasGradient,
	"cachee-poids-lot":    hiddenBatchWeightGradient,
	"cachee-biais-lot":    hiddenBatchBiasGradient,
	"differences-centree": centredDifference,
}

const pitfallPrefix = "piege-"

func figureNamed(name string) func(*figure) {
	if p, ok := pitfallNamed(name); ok {
		return p.figure
	}
	return figures[name]
}

func derivationNamed(name string) func(*Example) derivation {
	if p, ok := pitfallNamed(name); ok {
		return p.derivation
	}
	return derivations[name]
}

func pitfallNamed(name string) (pitfall, bool) {
	id, ok := strings.CutPrefix(name, pitfallPrefix)
	p, known := pitfalls[id]
	p.id = id
	return p, ok && known
}

// FigureNames lists the figures that a lesson can name.
func FigureNames() []string { return withPitfalls(slices.Collect(maps.Keys(figures))) }

// DerivationNames lists the derivations that a lesson can name.
func DerivationNames() []string { return withPitfalls(slices.Collect(maps.Keys(derivations))) }

// LineNames lists the lines that a derivation of DerivationNames gives a value to.
func LineNames(derivation string) []string {
	return slices.Sorted(maps.Keys(New(example.Read(nil), Screen).Derive(derivation).Lines))
}

func withPitfalls(names []string) []string {
	for id := range pitfalls {
		names = append(names, pitfallPrefix+id)
	}
	slices.Sort(names)
	return names
}
