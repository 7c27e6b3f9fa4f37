"""Saves small releases with the real libraries, and says whether a library still loads a folder."""

import os
import shutil

import torch
from common import described, serve

SHARD = "20KB"


def bert(kind="BertModel"):
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    return getattr(transformers, kind)(transformers.BertConfig(vocab_size=64, **sizes))


def save_all():
    bert().save_pretrained("single")
    bert().save_pretrained("sharded", max_shard_size=SHARD)
    bert().half().save_pretrained("variant", max_shard_size="10KB", variant="fp16")
    _adapter()
    _pipeline()
    _sentence_model()
    _trainer()
    _accelerate_state().save_state("accelerate")


def _adapter():
    import peft

    config = peft.LoraConfig(r=2, target_modules=["query"], init_lora_weights=False)
    peft.get_peft_model(bert(), config).save_pretrained("adapter")


def _pipeline():
    import diffusers

    blocks = {"down_block_types": ("DownBlock2D",) * 2, "up_block_types": ("UpBlock2D",) * 2}
    unet = diffusers.UNet2DModel(
        8, block_out_channels=(8, 8), norm_num_groups=4, layers_per_block=1, **blocks
    )
    pipeline = diffusers.DDPMPipeline(unet, diffusers.DDPMScheduler())
    pipeline.save_pretrained("pipeline")
    pipeline.save_pretrained("pickled-pipeline", safe_serialization=False)
    pipeline.save_pretrained("pickled-shards", safe_serialization=False, max_shard_size=SHARD)


def _sentence_model():
    import transformers
    from sentence_transformers import SentenceTransformer, models

    shutil.copytree("single", "base")
    vocabulary = {word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a"])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained("base")
    modules = [models.Transformer("base"), models.Pooling(32), models.Dense(32, 4), models.Normalize()]
    SentenceTransformer(modules=modules, device="cpu").save("sentence", create_model_card=False)
    shutil.rmtree("base")


def _new_trainer(steps):
    import transformers

    data = [{"input_ids": torch.tensor([1, 2, 3]), "labels": torch.tensor(1)}] * 8
    arguments = transformers.TrainingArguments(
        "run", max_steps=steps, save_steps=2, report_to=[], use_cpu=True
    )
    return transformers.Trainer(bert("BertForSequenceClassification"), arguments, train_dataset=data)


def _trainer():
    _new_trainer(2).train()
    os.rename("run/checkpoint-2", "trainer")


def _accelerate_state():
    """An accelerator with two models, which it numbers in the names of their files."""
    import accelerate

    accelerator = accelerate.Accelerator(cpu=True)
    accelerator.prepare(torch.nn.Linear(64, 64), torch.nn.Linear(64, 32))
    return accelerator


def load(kind, folder):
    """Loads a folder as its library does, and describes the weights that result."""
    import diffusers
    import peft
    import sentence_transformers
    import transformers

    torch.manual_seed(1)
    if kind == "adapter":
        model = peft.PeftModel.from_pretrained(bert(), folder)
    elif kind.endswith("pipeline"):
        model = diffusers.DiffusionPipeline.from_pretrained(folder, low_cpu_mem_usage=False).unet
    elif kind == "sentence":
        model = sentence_transformers.SentenceTransformer(folder, device="cpu")
    elif kind == "accelerate":
        accelerator = _accelerate_state()
        accelerator.load_state(folder)
        model = accelerator._models
    elif kind == "trainer":
        trainer = _new_trainer(3)
        trainer.train(resume_from_checkpoint=folder)
        model = trainer.model
    else:
        model = transformers.AutoModel.from_pretrained(folder, variant="fp16" if kind == "variant" else None)
    return {place: facts[3] for place, facts in described(model).items()}


serve({"save_all": save_all, "load": load})
