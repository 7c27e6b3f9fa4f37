"""Adapters of PEFT, all for one base model."""

import dataclasses

import peft
import torch
from xcompat_inside.model_probe import Unavailable, adapter_base, payload

_LORA = {"r": 4, "lora_alpha": 8, "target_modules": ["q_proj", "v_proj"]}


def adapter(name, description, class_name="LoraConfig", **options):
    if class_name == "LoraConfig":
        options = {**_LORA, **options}

    def save(folder):
        kind = getattr(peft, class_name, None)
        if kind is None or options.keys() - {field.name for field in dataclasses.fields(kind)}:
            raise Unavailable(f"peft lacks {name}")
        model = peft.get_peft_model(adapter_base(), kind(task_type="CAUSAL_LM", **options))
        # Most adapters start as the identity, which would hide every option.
        with torch.no_grad():
            for parameter in model.parameters():
                if parameter.requires_grad:
                    parameter.add_(0.2 * torch.randn_like(parameter))
        model.save_pretrained(str(folder))

    payload(f"adapters/{name}", description, save, library="peft", adapter={})


adapter("lora", "a plain LoRA")
adapter("rslora", "a rank-stabilized LoRA", use_rslora=True)
adapter("dora", "a DoRA", use_dora=True)
adapter(
    "patterns",
    "a LoRA with another rank and alpha in some layers",
    rank_pattern={"v_proj": 2},
    alpha_pattern={"q_proj": 32},
)
adapter(
    "rslora_patterns", "a rank-stabilized LoRA with two ranks", use_rslora=True, rank_pattern={"v_proj": 2}
)
adapter("one_layer", "a LoRA in one layer", layers_to_transform=[1])
adapter("excluded", "a LoRA that leaves a module out", exclude_modules=["layers.0.self_attn.q_proj"])
adapter("saved_module", "a LoRA with a fully trained module", modules_to_save=["norm"])
adapter("gaussian", "a LoRA that started from other values", init_lora_weights="gaussian", loftq_config={})
adapter("lora_bias", "a LoRA with a bias", lora_bias=True)
adapter("alora", "a LoRA that acts only after certain tokens", alora_invocation_tokens=[127, 126])
adapter(
    "ia3", "an IA3", "IA3Config", target_modules=["k_proj", "down_proj"], feedforward_modules=["down_proj"]
)
adapter("prompt", "a tuned prompt", "PromptTuningConfig", num_virtual_tokens=4)
adapter("loha", "a LoHa", "LoHaConfig", r=4, alpha=8, target_modules=["q_proj"])
