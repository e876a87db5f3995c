package api

import (
	"context"
	"errors"
	"net/http"

	"retroprop/internal/dataset"
	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
	"retroprop/internal/table"
)

// Datasets stores a CSV file, and answers with what was understood of it.
func Datasets(uploads *dataset.Store, file []byte, labelName string) (Reply, error) {
	upload, err := uploads.Add(file)
	if err != nil {
		return nil, Refuse(err, "")
	}
	label, err := upload.Table.Find(labelName)
	if err != nil {
		return nil, Refuse(err, "label")
	}
	upload.Choice = upload.Table.Usual(label)
	s, err := upload.Table.Select(upload.Choice)
	if err != nil {
		return nil, Refuse(err, "")
	}
	return Reply{
		"id": upload.Name(), "rows": len(s.Rows), "skippedRows": s.Skipped, "label": s.Label.Name, "classes": s.Classes,
		"features": table.Names(s.Features), "means": s.Means(), "ignored": table.Names(s.Ignored),
	}, nil
}

type epochReply struct {
	TrainLoss     float64 `json:"trainLoss"`
	TrainAccuracy float64 `json:"trainAccuracy"`
	TestLoss      float64 `json:"testLoss"`
	TestAccuracy  float64 `json:"testAccuracy"`
}

// Train answers with the history of a run, once it has ended.
func Train(ctx context.Context, l *lab.Lab, body []byte) (Reply, error) {
	r := newRequest(body, "dataset", "hidden", "rate", "batch", "epochs", "activation", "init", "shuffle", "seed", "mistake")
	s := lab.Settings{Shuffle: true, Seed: 1}
	r.decode("dataset", "le nom d’un jeu de données, ou l’identifiant d’un fichier envoyé", &s.Dataset)
	s.Hidden, s.Rate = r.whole("hidden", 0, lab.MostHidden), r.rate()
	s.Batch, s.Epochs = r.whole("batch", 1, lab.MostBatch), r.whole("epochs", 1, lab.MostEpochs)
	s.Activation, s.Init = r.activation().Name, r.word("init", lab.Xavier, lab.Normal, lab.Zeros)
	if r.has("shuffle") {
		r.decode("shuffle", "true ou false", &s.Shuffle)
	}
	if r.has("seed") {
		s.Seed = r.whole("seed", 0, lab.MostSeed)
	}
	if r.has("mistake") {
		var ids []string
		for _, m := range mistake.Trainable() {
			ids = append(ids, m.ID)
		}
		s.Mistake = r.word("mistake", ids...)
	}
	if r.err != nil {
		return nil, r.err
	}
	if err := l.Library.Available(s.Dataset); err != nil {
		return nil, Refuse(err, "dataset")
	}

	progress, err := l.Finish(ctx, s)
	if err != nil {
		return nil, Refuse(err, "")
	}
	epochs := []epochReply{}
	for _, e := range progress.Epochs[min(1, len(progress.Epochs)):] {
		epochs = append(epochs, epochReply{e.TrainLoss, e.TrainAccuracy, e.TestLoss, e.TestAccuracy})
	}
	return Reply{"epochs": epochs, "diverged": progress.Diverged}, nil
}

// Refuse gives a French refusal its status. Any other error is returned as it is.
func Refuse(err error, field string) error {
	refusal, ok := errors.AsType[french.Refusal](err)
	if !ok {
		return err
	}
	status := http.StatusUnprocessableEntity
	switch refusal {
	case dataset.ErrExpired:
		status = http.StatusNotFound
	case lab.ErrFull:
		status = http.StatusServiceUnavailable
	}
	return &Error{status, refusal.Error(), field}
}

// BackpropRequest writes a network and a batch as the JSON that Backprop takes.
func BackpropRequest(net nn.Network, batch nn.Batch) Reply {
	classes := make([]int, batch.Len())
	for i := range classes {
		classes[i] = 1 + batch.Class(i)
	}
	request := Reply{"X": rowsOf(batch.X), "classes": classes}
	request.addWeights("", net.Weights)
	if net.HasHidden() {
		request["activation"] = net.Activation.Name
	}
	return request
}
