"""Decoder-only speech models with tiny random weights, saved as a user's folder would be."""

import json
from importlib.resources import files

import torch
import transformers as tf
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

TEXT = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "initializer_range": 0.3,
}
ENCODER = {"encoder_layers": 2, "encoder_attention_heads": 2, "encoder_ffn_dim": 32, "d_model": 32}
AUDIO_TOKENS = {
    "audio_token": "<|AUDIO|>",
    "audio_bos_token": "<|audio_bos|>",
    "audio_eos_token": "<|audio_eos|>",
}
CHAT = (
    "{% for m in messages %}{{ m.role }}\n{% if m.content is string %}{{ m.content }}{% else %}"
    "{% for c in m.content %}{% if c.type == 'audio' %}<|audio_bos|><|AUDIO|><|audio_eos|>"
    "{% else %}{{ c.text }}{% endif %}{% endfor %}{% endif %}\n{% endfor %}"
    "{% if add_generation_prompt %}assistant\n{% endif %}"
)


def byte_tokenizer():
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({byte: index for index, byte in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    return tf.TokenizersBackend(
        tokenizer_object=backend,
        eos_token="<|end|>",
        pad_token="<|pad|>",
        extra_special_tokens=AUDIO_TOKENS,
        chat_template=CHAT,
    )


def voxtral(folder):
    """A 256-byte Tekken vocabulary, with the special tokens where Voxtral has them."""
    tekken = json.loads((files("mistral_common") / "data/tekken_240911.json").read_text("utf-8"))
    special = {
        token["rank"]: token["token_str"].value for token in Tekkenizer.DEPRECATED_SPECIAL_TOKENS
    }
    special |= {24: "[AUDIO]", 25: "[BEGIN_AUDIO]", 34: "[TRANSCRIBE]"}
    sizes = {"default_vocab_size": 356, "default_num_special_tokens": 100, "num_vocab_tokens": 256}
    encoding = {"num_mel_bins": 128, "hop_length": 160, "window_size": 400}
    document = {
        "config": tekken["config"] | sizes | {"version": "v7"},
        "vocab": tekken["vocab"][:256],
        "special_tokens": [
            {"rank": rank, "token_str": special.get(rank, f"<SPECIAL_{rank}>"), "is_control": True}
            for rank in range(100)
        ],
        "audio": {
            **{"sampling_rate": 16000, "frame_rate": 12.5, "chunk_length_s": 30.0},
            "audio_encoding_config": encoding,
        },
    }
    (folder / "tekken.json").write_text(json.dumps(document))
    extractor = tf.WhisperFeatureExtractor(feature_size=128)
    extractor.save_pretrained(folder)
    # Four encoder frames make one audio token, so the projector takes 4 * 32 values.
    audio = {
        "hidden_size": 32,
        "intermediate_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    }
    return tf.VoxtralConfig(
        audio_config=audio, text_config=TEXT | {"vocab_size": 356}, audio_token_id=24
    )


def save_tiny_model(family, folder):
    folder.mkdir(parents=True)
    tokenizer = byte_tokenizer()
    text = TEXT | {"vocab_size": len(tokenizer)}
    audio_id, end_id, pad_id = tokenizer.convert_tokens_to_ids(["<|AUDIO|>", "<|end|>", "<|pad|>"])
    if family == "voxtral":
        config, end_id, pad_id = voxtral(folder), 2, 11
    elif family == "qwen3_asr":
        audio = ENCODER | {"output_dim": 32, "downsample_hidden_size": 8}
        config = tf.Qwen3ASRConfig(
            audio_config=audio, text_config=text, audio_token_id=audio_id, pad_token_id=pad_id
        )
        tf.Qwen3ASRProcessor(tf.Qwen3ASRFeatureExtractor(), tokenizer, CHAT).save_pretrained(folder)
    elif family == "qwen2_audio":
        config = tf.Qwen2AudioConfig(
            audio_config=ENCODER, text_config=text, audio_token_index=audio_id
        )
        tf.Qwen2AudioProcessor(
            tf.WhisperFeatureExtractor(feature_size=128), tokenizer
        ).save_pretrained(folder)
    else:
        projector = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = tf.GraniteSpeechConfig(
            text_config={k: v for k, v in text.items() if k != "head_dim"},
            encoder_config={"num_layers": 2, "hidden_dim": 32, "num_heads": 2},
            projector_config=projector | {"intermediate_size": 32, "encoder_hidden_size": 32},
            audio_token_index=audio_id,
            has_lora_adapter=False,
        )
        tf.GraniteSpeechProcessor(tf.GraniteSpeechFeatureExtractor(), tokenizer).save_pretrained(
            folder
        )
    torch.manual_seed(0)
    model = tf.AutoModelForMultimodalLM.from_config(config)
    model.generation_config = tf.GenerationConfig(eos_token_id=end_id, pad_token_id=pad_id)
    model.save_pretrained(folder)
    return folder
