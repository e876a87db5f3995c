package export

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/example"
	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// A stage is some lines of a script, and the variables that it prints.
type stage struct {
	shownAs       string // the tables of a page that call for it
	code, results string
}

// Script writes a NumPy script that recomputes an example from its inputs, as far as a page takes it.
// Its variables are named as in the JSON API.
func Script(page sheet.Page, numbers *example.Numbers, kind example.Kind) string {
	var shown []string
	for _, m := range matrices(page.Blocks) {
		shown = append(shown, m.Name)
	}
	parts := []string{"# " + strings.Join(strings.Fields(page.Title), " ") + " : un exemple de Rétroprop, recalculé avec NumPy.\nimport numpy as np"}
	for _, notice := range page.Notices {
		parts = append(parts, "# Attention : "+strings.Join(strings.Fields(notice.Text.Plain()), " "))
	}
	if kind == example.LogitsExample {
		code, results := through(logitStages, shown)
		parts = append(parts, logitInputs(numbers), code, printing(results))
	} else {
		parts = append(append(parts, Batch(numbers.Network(), numbers)+"\nY = np.eye(len(b))[y]  # cibles one-hot\nN = len(X)"), networkCode(numbers, shown)...)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// through joins the stages up to the last that a page shows, or all of them if it shows no table.
func through(stages []stage, shown []string) (code string, results []string) {
	last := len(stages) - 1
	for last > 0 && len(shown) > 0 && !slices.ContainsFunc(strings.Fields(stages[last].shownAs), func(name string) bool { return slices.Contains(shown, name) }) {
		last--
	}
	var parts []string
	for _, s := range stages[:last+1] {
		parts, results = append(parts, s.code), append(results, strings.Fields(s.results)...)
	}
	return strings.Join(parts, "\n\n"), results
}

func printing(names []string) string {
	lines := make([]string, len(names))
	for at, name := range names {
		lines[at] = fmt.Sprintf(`print("%s =", %[1]s, sep="\n")`, name)
	}
	return strings.Join(lines, "\n")
}

func logitInputs(numbers *example.Numbers) string {
	return Array("logits", numbers.Logits, 0) +
		fmt.Sprintf("\nc = %d  # la classe %d : Python compte à partir de 0\ntarget = np.eye(len(logits))[c]", numbers.Class, numbers.Class+1)
}

var logitStages = []stage{
	{"", `# Softmax et entropie croisée. On retranche le plus grand logit : rien ne déborde.
z = logits - logits.max()
probabilities = np.exp(z) / np.exp(z).sum()
loss = np.log(np.exp(z).sum()) - z[c]`, "probabilities loss"},
	{"lossGradient", `# Étape 1 : le gradient du coût par rapport aux probabilités.
lossGradient = np.zeros(len(logits))
lossGradient[c] = -1 / probabilities[c]`, "lossGradient"},
	{"jacobian", `# Étape 2 : la jacobienne du softmax.
jacobian = np.diag(probabilities) - np.outer(probabilities, probabilities)`, "jacobian"},
	{"delta", `# L'erreur : le produit lossGradient @ jacobian se simplifie.
delta = probabilities - target`, "delta"},
}

// Batch writes the inputs, the labels and the weights of a network.
func Batch(net nn.Network, numbers *example.Numbers) string {
	matrix := func(name string, m *mat.Dense) string { return Array(name, m.RawMatrix().Data, m.RawMatrix().Cols) }
	labels := strings.ReplaceAll(fmt.Sprint(numbers.Classes), " ", ", ")
	lines := []string{matrix("X", numbers.Batch.X), "y = np.array(" + labels + ")  # étiquettes, à partir de 0"}
	if net.HasHidden() {
		lines = append(lines, matrix("Wh", net.Hidden.W), Array("bh", net.Hidden.B, 0))
	}
	return strings.Join(append(lines, matrix("W", net.Output.W), Array("b", net.Output.B, 0)), "\n")
}

func networkStages(net nn.Network, i int) []stage {
	activation := map[string][2]string{
		nn.Sigmoid.Name: {"1 / (1 + np.exp(-U))", "H * (1 - H)"}, nn.Tanh.Name: {"np.tanh(U)", "(1 - H**2)"}, nn.ReLU.Name: {"np.maximum(U, 0)", "(U > 0)"},
	}[net.Activation.Name]
	hidden, hiddenResults := "H = X  # pas de couche cachée", ""
	if net.HasHidden() {
		hidden, hiddenResults = "U = X @ Wh + bh\nH = "+activation[0], "U H "
	}
	stages := []stage{
		{"", "# La passe avant.\n" + hidden + `
S = H @ W + b
Z = S - S.max(axis=1, keepdims=True)  # rien ne déborde
Yhat = np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)
losses = np.log(np.exp(Z).sum(axis=1)) - Z[np.arange(N), y]
loss = losses.mean()`, hiddenResults + "S Yhat losses loss"},
		{"Delta gradW exampleGradW", fmt.Sprintf(`# Étapes 1 à 4 : l'erreur, puis les gradients de la couche de sortie.
Delta = Yhat - Y
exampleGradW = np.outer(H[%d], Delta[%[1]d])  # pour le seul exemple %d
gradW = H.T @ Delta / N
gradb = Delta.mean(axis=0)`, i, i+1), "Delta exampleGradW gradW gradb"},
	}
	if net.HasHidden() {
		stages = append(stages, stage{"DeltaH deltaH gradWh", `# Étape 5 : l'erreur remonte par les poids, puis traverse l'activation.
DeltaH = (Delta @ W.T) * ` + activation[1] + `
gradWh = X.T @ DeltaH / N
gradbh = DeltaH.mean(axis=0)`, "DeltaH gradWh gradbh"})
	}
	return stages
}

// networkCode is flat, unless the page needs the passes more than once.
func networkCode(numbers *example.Numbers, shown []string) []string {
	stages := networkStages(numbers.Network(), numbers.Index("i"))
	shows := func(prefix string) bool {
		return slices.ContainsFunc(shown, func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	if !shows("next") && !shows("estimated") && !shows("wrong") {
		code, results := through(stages, shown)
		return []string{code, printing(results)}
	}

	names := "W, b"
	if numbers.WithHidden {
		names = "Wh, bh, W, b"
	}
	body, _ := through(stages, nil)
	var lines []string
	for line := range strings.Lines(body + "\n") {
		if line != "\n" && !strings.HasPrefix(line, "exampleGradW") {
			lines = append(lines, "    "+line)
		}
	}
	parts := []string{fmt.Sprintf("\ndef passes(%s):\n%s    return loss, [grad%s]\n", names, strings.Join(lines, ""), strings.ReplaceAll(names, ", ", ", grad"))}
	fill := strings.NewReplacer("NAMES", names, "RATE", Float(numbers.Rate), "STEPS", fmt.Sprint(numbers.Steps), "EPSILON", Float(numbers.Epsilon))
	for _, use := range []stage{{shownAs: "estimated", code: checkCode}, {shownAs: "wrong", code: signCode}, {shownAs: "next", code: descentCode}} {
		if shows(use.shownAs) {
			parts = append(parts, fill.Replace(use.code))
		}
	}
	return parts
}

const descentCode = `eta = RATE
parametres = [NAMES]
losses = []
for iteration in range(STEPS):
    loss, gradients = passes(*parametres)  # tous les gradients d'abord
    parametres = [p - eta * g for p, g in zip(parametres, gradients)]
    losses.append(loss)
losses = np.array(losses + [passes(*parametres)[0]])

print("losses =", losses, sep="\n")
for nom, p in zip("NAMES".split(", "), parametres):
    print(nom + " =", p, sep="\n")`

const signCode = `# Deux descentes : avec les formules justes, puis avec y* - ŷ, qui inverse tous les gradients.
eta = RATE
for nom, signe in ("loss", 1), ("wrongLoss", -1):
    parametres = [NAMES]
    for iteration in range(STEPS):
        gradients = passes(*parametres)[1]
        parametres = [p - eta * signe * g for p, g in zip(parametres, gradients)]
    print(nom + " =", passes(*parametres)[0], sep="\n")`

const checkCode = `# Les différences finies centrées, pour chaque case de chaque paramètre.
epsilon = EPSILON
parametres = [NAMES]
for nom, p, gradient in zip("NAMES".split(", "), parametres, passes(*parametres)[1]):
    estimation = np.zeros_like(p)
    for case in np.ndindex(p.shape):
        valeur = p[case]
        p[case] = valeur + epsilon
        dessus = passes(*parametres)[0]
        p[case] = valeur - epsilon
        dessous = passes(*parametres)[0]
        p[case] = valeur
        estimation[case] = (dessus - dessous) / (2 * epsilon)
    print(f"grad{nom} =", gradient, f"estimatedGrad{nom} =", estimation, sep="\n")`
