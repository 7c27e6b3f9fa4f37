"""Saves or runs model folders whose faults show only in use. Call it as `save|run CASE FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
TEXT = {**SIZES, "vocab_size": 64, "num_key_value_heads": 4, "initializer_range": 0.3}
VISION = {**SIZES, "image_size": 32, "patch_size": 8, "initializer_range": 0.3}
IDS = torch.arange(160)[None] % 50 + 5
PICTURE = (np.arange(60 * 80 * 3).reshape(60, 80, 3) // 60).astype("uint8")


def pixels(side=32):
    return torch.linspace(-1, 1, 3 * side * side).reshape(1, 3, side, side)


def words():
    names = ["<unk>", "<pad>", "<image>", "what", "is", "this"]
    model = tokenizers.models.WordLevel({name: number for number, name in enumerate(names)}, "<unk>")
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    names = ["input_ids", "attention_mask"]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", model_input_names=names
    )


def llava():
    config = transformers.LlavaConfig(
        text_config={**TEXT, "model_type": "llama"},
        vision_config={**VISION, "model_type": "clip_vision_model"},
        image_token_index=2,
        image_seq_length=16,
    )
    return transformers.LlavaForConditionalGeneration(config)


def save_adapter(base, folder, **options):
    import peft

    if not Path(f"{folder}-base").exists():
        base.save_pretrained(f"{folder}-base")
    base = type(base).from_pretrained(f"{folder}-base")
    peft.get_peft_model(base, peft.LoraConfig(init_lora_weights=False, **options)).save_pretrained(folder)


def load_adapter(cls, folder):
    import peft

    base = json.loads(Path(folder, "adapter_config.json").read_text())["base_model_name_or_path"]
    return peft.PeftModel.from_pretrained(cls.from_pretrained(base), folder).eval()


def long_window(folder, saving):
    if saving:
        window = {"use_sliding_window": True, "sliding_window": 64, "max_window_layers": 1}
        transformers.Qwen2ForCausalLM(transformers.Qwen2Config(**TEXT, **window)).save_pretrained(folder)
    return transformers.Qwen2ForCausalLM.from_pretrained(folder)(IDS).logits[0, -1]


def beam_groups(folder, saving):
    if saving:
        model = transformers.LlamaForCausalLM(transformers.LlamaConfig(**TEXT))
        settings = {"num_beams": 4, "num_beam_groups": 2, "diversity_penalty": 0.5, "max_new_tokens": 4}
        model.generation_config = transformers.GenerationConfig(**settings, pad_token_id=0)
        model.save_pretrained(folder)
    return transformers.LlamaForCausalLM.from_pretrained(folder).generate(IDS[:, :4])


def stretched_positions(folder, saving):
    if saving:
        transformers.Dinov2Model(transformers.Dinov2Config(**{**VISION, "image_size": 64})).save_pretrained(
            folder
        )
        transformers.BitImageProcessor(crop_size={"height": 32, "width": 32}).save_pretrained(folder)
    return transformers.Dinov2Model.from_pretrained(folder)(pixels()).last_hidden_state


def picture_tokens(folder, saving):
    if saving:
        llava().save_pretrained(folder)
        pictures = transformers.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
        tokenizer = words()
        tokenizer.add_special_tokens({"additional_special_tokens": ["<image>"]})
        transformers.LlavaProcessor(image_processor=pictures, tokenizer=tokenizer).save_pretrained(folder)
    processor = transformers.AutoProcessor.from_pretrained(folder)
    inputs = processor(images=PICTURE, text="<image> what is this", return_tensors="pt")
    model = transformers.LlavaForConditionalGeneration.from_pretrained(folder)
    return model(**{**inputs, "pixel_values": pixels()}).logits[0, -1]


def tied_head(folder, saving):
    if saving:
        text = {**SIZES, "vocab_size": 64, "encoder_hidden_size": 32, "bos_token_id": 1, "sep_token_id": 2}
        config = transformers.BlipConfig(text_config=text, vision_config=VISION)
        transformers.BlipForConditionalGeneration(config).save_pretrained(folder)
    return transformers.BlipForConditionalGeneration.from_pretrained(folder)(pixels(), IDS[:, :4]).logits


def timm_backbone(folder, saving):
    if saving:
        backbone = transformers.TimmBackboneConfig(backbone="resnet18", out_indices=[1, 2, 3, 4])
        sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "num_queries": 2}
        config = transformers.DetrConfig(backbone_config=backbone, **sizes)
        transformers.DetrForObjectDetection(config).save_pretrained(folder)
    return transformers.DetrForObjectDetection.from_pretrained(folder)(pixels(64)).logits


def sparse_encoder(folder, saving):
    from sentence_transformers import SparseEncoder

    if saving:
        for part in (transformers.BertForMaskedLM(transformers.BertConfig(**SIZES, vocab_size=64)), words()):
            part.save_pretrained(f"{folder}-base")
        SparseEncoder(f"{folder}-base", device="cpu").save(folder, create_model_card=False)
    return SparseEncoder(folder, device="cpu").encode(["what is this"]).to_dense()


def adapter_for_a_tower(folder, saving):
    if saving:
        save_adapter(llava(), folder, target_modules=["q_proj"])
    ids = torch.tensor([[2] * 16 + [3, 4, 5]])
    model = load_adapter(transformers.LlavaForConditionalGeneration, folder)
    return model(input_ids=ids, pixel_values=pixels()).logits[0, -1]


def adapter_for_renamed_layers(folder, saving):
    if saving:
        base = transformers.ViTModel(transformers.ViTConfig(**VISION))
        save_adapter(base, folder, target_modules="all-linear")
    return load_adapter(transformers.ViTModel, folder)(pixels()).last_hidden_state


def adapter_with_a_head(folder, saving):
    cls = transformers.BertForSequenceClassification
    if saving:
        save_adapter(
            cls(transformers.BertConfig(**SIZES, vocab_size=64)), folder, task_type="SEQ_CLS", bias="all"
        )
    return load_adapter(cls, folder)(IDS).logits


def main(action, case, folder):
    torch.manual_seed(0)
    with torch.no_grad():
        print(json.dumps(globals()[case](folder, action == "save").flatten().tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
