"""Pipelines, schedulers and networks of diffusers."""

import inspect

import transformers
from xcompat_inside.model_probe import Unavailable, needs, payload, randomize

from . import _tiny, _vocabularies

_BLOCKS = {"block_out_channels": [8, 8], "layers_per_block": 1, "norm_num_groups": 4, "sample_size": 8}
_UNET = {**_BLOCKS, "down_block_types": ["DownBlock2D"] * 2, "up_block_types": ["UpBlock2D"] * 2}
_CONDITIONAL = {
    **_BLOCKS,
    "down_block_types": ["DownBlock2D", "CrossAttnDownBlock2D"],
    "up_block_types": ["CrossAttnUpBlock2D", "UpBlock2D"],
    "cross_attention_dim": 32,
    "attention_head_dim": 2,
}
_VAE = {
    **_BLOCKS,
    "down_block_types": ["DownEncoderBlock2D"] * 2,
    "up_block_types": ["UpDecoderBlock2D"] * 2,
}
_DENOISE = {"sample": [1, 4, 8, 8], "timestep": 10, "encoder_hidden_states": [1, 5, 32]}


def _make(class_name, **options):
    import diffusers

    kind = getattr(diffusers, class_name, None)
    if kind is None or options.keys() - inspect.signature(kind.__init__).parameters.keys():
        raise Unavailable(f"diffusers lacks {class_name} or one of its options")
    return kind(**options)


def scheduler(name, description, class_name, **options):
    def save(folder):
        parts = {"unet": randomize(_make("UNet2DModel", **_UNET)), "scheduler": _make(class_name, **options)}
        _make("DDPMPipeline", **parts).save_pretrained(folder)

    payload(f"diffusion/{name}", description, save, library="diffusers", pipeline={})


def network(name, description, class_name, options, arguments, since="0.20", **saving):
    def save(folder):
        needs("diffusers", since)
        randomize(_make(class_name, **options)).save_pretrained(folder, **saving)

    payload(
        f"diffusion/{name}", description, save, library="diffusers", diffusion_model={"arguments": arguments}
    )


def _save_stable_diffusion(folder):
    encoder = transformers.CLIPTextModel(transformers.CLIPTextConfig(**_tiny.TWO_TOWERS["text_config"]))
    _make(
        "StableDiffusionPipeline",
        vae=randomize(_make("AutoencoderKL", **_VAE)),
        text_encoder=randomize(encoder),
        tokenizer=_vocabularies.clip("CLIPTokenizer"),
        unet=randomize(_make("UNet2DConditionModel", **_CONDITIONAL)),
        scheduler=_make("DDIMScheduler", steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(folder)


payload(
    "diffusion/stable_diffusion",
    "a pipeline with a tokenizer, a text encoder and a VAE",
    _save_stable_diffusion,
    library="diffusers",
    pipeline={"prompt": True},
)
scheduler("ddpm", "DDPM with its defaults", "DDPMScheduler")
scheduler("ddim", "DDIM with trailing steps", "DDIMScheduler", timestep_spacing="trailing")
scheduler("euler_karras", "Euler with Karras's sigmas", "EulerDiscreteScheduler", use_karras_sigmas=True)
scheduler(
    "euler_exponential",
    "Euler with exponential sigmas",
    "EulerDiscreteScheduler",
    use_exponential_sigmas=True,
)
scheduler(
    "zero_snr",
    "DDPM with rescaled betas",
    "DDPMScheduler",
    rescale_betas_zero_snr=True,
    prediction_type="v_prediction",
    timestep_spacing="trailing",
)
scheduler("dpm_solver", "DPM-Solver++ with its defaults", "DPMSolverMultistepScheduler")
scheduler("flow", "flow matching with a shift", "FlowMatchEulerDiscreteScheduler", shift=3.0)
network("unet", "a conditional UNet", "UNet2DConditionModel", _CONDITIONAL, _DENOISE)
network(
    "shards",
    "a UNet in shards",
    "UNet2DConditionModel",
    _CONDITIONAL,
    _DENOISE,
    "0.30",
    max_shard_size="60KB",
)
network(
    "pickle", "a VAE in a pickle", "AutoencoderKL", _VAE, {"sample": [1, 3, 8, 8]}, safe_serialization=False
)
network(
    "bare_vae",
    "a VAE without its last convolution",
    "AutoencoderKL",
    {**_VAE, "use_post_quant_conv": False},
    {"sample": [1, 3, 8, 8]},
)
