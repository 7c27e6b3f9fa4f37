"""Models of timm, saved as for the Hub."""

from xcompat_inside.model_probe import Unavailable, needs, payload, randomize


def timm_model(name, description, architecture, arguments=None, settings=None, **saving):
    def save(folder):
        import timm
        from timm.models._hub import save_for_hf

        if not timm.is_model(architecture):
            raise Unavailable(f"timm lacks {architecture}")
        if arguments:
            needs("timm", "1.0")
        model = randomize(timm.create_model(architecture, num_classes=10, **(arguments or {})))
        model.pretrained_cfg = {**model.pretrained_cfg, "input_size": (3, 32, 32), **(settings or {})}
        given = {"model_args": arguments} if arguments else {}
        save_for_hf(model, str(folder), **{"safe_serialization": True, **given, **saving})

    payload(f"vision/{name}", description, save, library="timm", timm_model={})


_VIT = {"img_size": 32, "embed_dim": 24, "depth": 1}

timm_model("lcnet", "a convolutional network", "lcnet_035")
timm_model(
    "pickle",
    "weights in a pickle, and another crop",
    "lcnet_035",
    settings={"crop_pct": 0.6},
    safe_serialization=False,
)
timm_model("activation", "another activation, given as an argument", "lcnet_035", {"act_layer": "relu"})
timm_model("small_vit", "a ViT whose sizes are arguments", "vit_tiny_patch16_224", _VIT)
timm_model("newer", "an architecture of later versions", "test_resnet")
