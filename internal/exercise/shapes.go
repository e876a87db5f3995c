package exercise

import (
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/mistake"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// askShapes runs a real pass of the drawn sizes, so that a wrong formula gives its own wrong shape.
func askShapes(d *dice) *Question {
	sizes := d.list(4, func() int { return d.among(3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 20, 25, 32) }, apart(1))
	n, net := sizes[0], nn.NewNetwork(shape(sizes[1], sizes[2], sizes[3]), nn.Sigmoid)
	batch := nn.NewBatch(mat.NewDense(n, net.D, nil), make([]int, n), net.K)
	pass := nn.Backprop(net, batch)
	t := quantity.ForBatch(net, batch, pass)

	q := scene{Network: t}.pose()
	q.inputs = mistake.Tables(net, batch, pass)
	q.Statement = sheet.Say(`Un réseau a $D = #$ entrées, $L = #$ unités cachées et $K = #$ classes. On lui présente un lot de $N = #$ exemples. Donnez la forme de chaque tableau : son nombre de lignes, puis de colonnes.`,
		net.D, net.L, net.K, n)
	q.Hint = sheet.Say(`Un tableau qui dépend des exemples a une ligne par exemple. Un gradient a la forme de son paramètre, et un biais est une ligne.`)
	ask := func(table *quantity.Table, of mistake.Quantity, line, suspects, prompt, method string) {
		answer := &quantity.Table{Name: table.Name + "Shape", Symbol: table.Symbol, Values: dimensions(table.Values)}
		q.Parts = append(q.Parts, Part{Prompt: prompt, Method: method, Answer: answer, Shape: true, Line: "/cours/" + line, quantity: of, suspects: suspects})
	}
	ask(t.H, mistake.H, "modele#les-notations", "transposed",
		`Les activations cachées.`, `Une ligne par exemple, une colonne par unité : $N \times L$.`)
	ask(t.Delta, mistake.Delta, "formulaire", "transposed",
		`Les erreurs.`, `Une ligne par exemple, une colonne par classe : $N \times K$.`)
	ask(t.GradW, mistake.GradW, "gradient-poids#tout-le-tableau", "transposed x-for-h",
		`Le gradient des poids de sortie.`, `La forme de $W$, qui va des unités aux classes : $L \times K$.`)
	ask(t.GradB, mistake.GradB, "gradient-poids#ligne-biais-lot-moyenne", "wrong-axis bias-per-example bias-as-column",
		`Le gradient des biais de sortie.`, `La forme de $\vb$, une seule ligne, avec un biais par classe : $1 \times K$.`)
	ask(t.DeltaH, mistake.DeltaH, "couche-cachee#sur-tout-le-lot", "transposed dot-product",
		`Les erreurs cachées.`, `Une ligne par exemple, une colonne par unité : $N \times L$.`)
	ask(t.GradWh, mistake.GradWh, "couche-cachee#ligne-cachee-poids-resultat", "transposed h-for-x output-error-for-hidden",
		`Le gradient des poids cachés.`, `La forme de $W^h$, qui va des entrées aux unités : $D \times L$.`)
	return q
}

func dimensions(table *mat.Dense) *mat.Dense {
	rows, cols := table.Dims()
	return quantity.Row([]float64{float64(rows), float64(cols)})
}
