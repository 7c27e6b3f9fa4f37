"""A small job: under Lightning, resumed without it, and driven by the examples of the docs."""

import collections
import importlib
import importlib.util
import warnings

import torch
from common import described, serve, wave
from torch import nn

RATE = 0.05


def _filled(model):
    for parameter in model.parameters():
        parameter.data = wave(*parameter.shape) / 2
    return model


def network():
    # The gradient of a bias before BatchNorm is rounding noise, which Adam would scale up to whole steps.
    return _filled(
        nn.Sequential(nn.Linear(8, 16, bias=False), nn.BatchNorm1d(16), nn.Tanh(), nn.Linear(16, 1))
    )


def batches():
    inputs = wave(32, 8) * wave(32, 1)
    return torch.utils.data.DataLoader(torch.utils.data.TensorDataset(inputs, inputs.abs().sum(1, True)), 8)


def _training(parameters, rate):
    optimizer = torch.optim.AdamW(parameters, lr=rate, weight_decay=0.1)
    return optimizer, torch.optim.lr_scheduler.StepLR(optimizer, 3, gamma=0.5)


def _lightning():
    return importlib.import_module(
        "lightning.pytorch" if importlib.util.find_spec("lightning") else "pytorch_lightning"
    )


def module():
    class Regressor(_lightning().LightningModule):
        def __init__(self, rate):
            super().__init__()
            self.save_hyperparameters()
            self.net = network()
            self.losses = []

        def training_step(self, batch, index):
            loss = nn.functional.mse_loss(self.net(batch[0]), batch[1])
            self.log("loss", loss)
            self.losses.append(loss.item())
            return loss

        def configure_optimizers(self):
            optimizer, scheduler = _training(self.parameters(), self.hparams.rate)
            return [optimizer], [scheduler]

    return Regressor(RATE)


def fit(epochs, folder, source=None):
    """Trains up to `epochs`, and leaves the last one's checkpoint as FOLDER/last.ckpt."""
    lightning, model = _lightning(), module()
    keep = lightning.callbacks.ModelCheckpoint(folder, monitor="loss", save_last=True, save_top_k=-1)
    stop = lightning.callbacks.EarlyStopping("loss", patience=99)
    trainer = lightning.Trainer(
        max_epochs=epochs, callbacks=[keep, stop], logger=False, enable_progress_bar=False
    )
    trainer.fit(model, batches(), ckpt_path=source)
    return model.losses


def tensors(path):
    return described(torch.load(path))


def resume_by_hand(path, epochs):
    checkpoint = torch.load(path)
    model = nn.Sequential(collections.OrderedDict(net=network()))
    optimizer, scheduler = _training(model.parameters(), checkpoint["hyper_parameters"]["rate"])
    model.load_state_dict(checkpoint["state_dict"])
    optimizer.load_state_dict(checkpoint["optimizer_states"][0])
    scheduler.load_state_dict(checkpoint["lr_schedulers"][0])
    losses = []
    for _ in range(checkpoint["epoch"] + 1, epochs):
        for inputs, wanted in batches():
            loss = nn.functional.mse_loss(model(inputs), wanted)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        scheduler.step()
    return losses


def _run(code, model, epochs):
    import xcompat

    warnings.simplefilter("error", xcompat.CompatibilityWarning)
    exec(code, {"model": model, "loader": batches(), "epochs": epochs})


def run_loop(code, epochs):
    """Runs a training loop of the docs, and gives the weights that it ends with."""
    model = nn.Sequential(nn.Linear(8, 16), nn.Tanh(), nn.Linear(16, 1))
    _run(code, _filled(model), epochs)
    return nn.utils.parameters_to_vector(model.parameters()).tolist()


def run_trainer(code, epochs):
    model = module()
    _run(code, model, epochs)
    return model.losses


if __name__ == "__main__":
    serve(globals())
