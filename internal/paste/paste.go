// Package paste reads an array as programs print it: NumPy, PyTorch, a Python list, or rows copied
// from a spreadsheet.
package paste

import (
	"fmt"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/french"
)

// MostNumbers bounds an array, as it does a reply of the API.
const MostNumbers = 1_000_000

const (
	errEmpty     french.Refusal = "Ce texte ne contient aucun nombre. Collez ce que votre programme a affiché."
	errCut       french.Refusal = "Cet affichage est abrégé par des points de suspension\u00a0: il manque des nombres. Affichez le tableau entier, avec print(resultat.tolist())."
	errUnclosed  french.Refusal = "Les crochets ne sont pas tous refermés\u00a0: le tableau n’a sans doute pas été copié en entier."
	errUnopened  french.Refusal = "Un crochet se ferme sans avoir été ouvert\u00a0: le début du tableau n’a sans doute pas été copié."
	errSeveral   french.Refusal = "Ce texte contient plusieurs tableaux. Collez-en un seul à la fois."
	errDeep      french.Refusal = "Ce tableau a plus de deux dimensions. Un produit ou une somme a sans doute combiné des formes qui ne s’accordent pas."
	errMany      french.Refusal = "Ce tableau compte plus d’un million de nombres."
	errTraceback french.Refusal = "Ce texte est un message d’erreur de Python\u00a0: votre programme s’est arrêté avant de donner un résultat. Sa dernière ligne en donne la cause."
)

var (
	// noise is what stands around the numbers: prompts, warnings, and what a tensor says of itself.
	noise = regexp.MustCompile(`(?m)^\s*(?:Out|In) ?\[\d*\]:|^>>> .*$|^.*Warning: .*(?:\n  [a-zA-Z_].*)?$|^Parameter containing:` +
		`|,\s*(?:grad_fn=<[^>]*>|dtype=[\w.]+|device='[^']*'|requires_grad=\w+|shape=\([^)]*\))` +
		`|\b(?:(?:np|numpy|torch|tf|jnp)\.)?(?:[aA]rray|[tT]ensor|matrix|float\d*)\(`)
	// A label is what print("gradW :", gradW) writes first.
	label       = regexp.MustCompile(`^[^\[\n]*[=:]|^\s*[\pL∇][^\[\n]*`)
	lookalikes  = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "−", "-", "\u00a0", " ", "\u202f", " ")
	parentheses = strings.NewReplacer("(", " ", ")", " ")
	tuples      = strings.NewReplacer("(", "[", ")", "]")
)

// Read returns the table in a text. A list of numbers is one row. Values may be NaN or infinite.
// An error is a french.Refusal.
func Read(text string) (*mat.Dense, error) {
	text = lookalikes.Replace(text)
	switch {
	case strings.Contains(text, "Traceback (most recent call last)"):
		return nil, errTraceback
	case strings.Contains(text, "...") || strings.Contains(text, "…"):
		return nil, errCut
	}
	text = withoutLabel(strings.TrimSpace(withoutNoise(text)))
	if strings.HasPrefix(text, "(") && !strings.Contains(text, "[") && strings.Count(text, "(") == strings.Count(text, ")") {
		text = tuples.Replace(text)
	}
	text = strings.TrimSpace(parentheses.Replace(text))

	read := readLines
	if strings.ContainsAny(text, "[]") {
		read = readBrackets
	}
	var t table
	if err := read(&t, text); err != nil {
		return nil, err
	}
	if len(t.values) == 0 {
		return nil, errEmpty
	}
	return mat.NewDense(t.rows, t.cols, t.values), nil
}

// withoutNoise skips the pattern for a bare list: it is slow, and those can be megabytes long.
func withoutNoise(text string) string {
	if !strings.ContainsAny(text, "(:>=") {
		return text
	}
	return noise.ReplaceAllString(text, " ")
}

func withoutLabel(text string) string {
	found := label.FindString(text)
	if fields := strings.Fields(strings.ReplaceAll(found, ",", " ")); len(fields) > 0 && !strings.ContainsAny(found, "=:") {
		if _, err := number(fields[0]); err == nil { // nan and inf are words too
			return text
		}
		if last := fields[len(fields)-1]; found == text && !strings.Contains(text, ",") { // « loss 1.379 »
			return last
		}
	}
	return strings.TrimSpace(text[len(found):])
}

// A table gathers rows of equal length.
type table struct {
	rows, cols int
	values     []float64
}

func (t *table) add(word string) error {
	v, err := number(word)
	if err != nil {
		return err
	}
	if t.values = append(t.values, v); len(t.values) > MostNumbers {
		return errMany
	}
	return nil
}

func (t *table) endRow() error {
	length := len(t.values) - t.rows*t.cols
	switch {
	case length == 0:
		return nil
	case t.rows > 0 && length != t.cols:
		return french.Refusal(fmt.Sprintf("La ligne %d a %s, alors que la première en a %d.", t.rows+1, french.Count(length, "nombre"), t.cols))
	}
	t.rows, t.cols = t.rows+1, length
	return nil
}
