package tex

import (
	"regexp"
	"strings"
)

var (
	command = regexp.MustCompile(`\\([a-zA-Z]+|[,;])(?:\{([^{}]*)\})?`)
	// plainForms gives the characters of a command; @ stands for its argument.
	plainForms = map[string]string{
		"s": "s_@", "yh": "ŷ_@", "yt": "y*_@", "h": "h_@", "dl": "δ_@", "dh": "δʰ_@", "ind": "𝟙[@]",
		"vx": "x", "vu": "u", "vh": "h", "vs": "s", "vy": "ŷ", "vt": "y*", "vb": "b", "vd": "δ", "vdh": "δʰ",
		"mH": "H", "mS": "S", "mY": "Ŷ", "mD": "Δ", "mDh": "Δʰ", "cs": "c*", "Loss": "𝓛", "T": "ᵀ",
		"ell": "ℓ", "eta": "η", "sigma": "σ", "nabla": "∇", "partial": "∂", "sum": "Σ", "odot": "⊙", "times": "×", "neq": "≠",
		"ln": " ln ", ",": " ", ";": " ",
	}
	plainSigns = strings.NewReplacer("^h", "ʰ", "^2", "²", "^*", "*", "'", "′", "-", "−", "{", "(", "}", ")")
	noIndex    = regexp.MustCompile(`_([^\pL\d(]|$)`)
)

// Plain writes a simple formula in ordinary characters, for readers that get no typesetting.
// It leaves as they are the commands that it does not know.
func Plain(source string, slots []string) string {
	text := command.ReplaceAllStringFunc(source, func(found string) string {
		parts := command.FindStringSubmatch(found)
		if form, known := plainForms[parts[1]]; known {
			return strings.Replace(form, "@", Plain(parts[2], nil), 1)
		}
		return found
	})
	text = noIndex.ReplaceAllString(plainSigns.Replace(text), "$1")
	text = strings.NewReplacer("− ln", "−ln", "ln (", "ln(").Replace(strings.Join(strings.Fields(text), " "))
	for _, slot := range slots {
		text = strings.Replace(text, Slot, slot, 1)
	}
	return text
}
