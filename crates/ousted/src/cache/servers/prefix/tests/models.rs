//! The bytes of a token.

use super::super::token_bytes::{in_config, read};
use super::*;

fn bytes_of(fields: &str, value_bytes: u64) -> Result<u64> {
    in_config(
        &read(Input::from_bytes("config.json", format!("{{{}}}", fields.replace('\'', "\""))))?,
        value_bytes,
    )
}

const LLAMA: &str =
    "'num_hidden_layers': 80, 'num_attention_heads': 64, 'num_key_value_heads': 8, 'hidden_size': 8192";

#[test]
fn known_models_take_their_known_bytes() {
    let qwen =
        "'num_hidden_layers': 64, 'num_attention_heads': 64, 'num_key_value_heads': 8, 'hidden_size': 5120,
        'head_dim': 128, 'sliding_window': 32768, 'use_sliding_window': false";
    let deepseek =
        "'num_hidden_layers': 61, 'num_key_value_heads': 128, 'kv_lora_rank': 512, 'qk_rope_head_dim': 64";
    for (fields, value_bytes, bytes) in [
        (LLAMA, 2, 327_680),
        (LLAMA, 1, 163_840),
        (&format!("'text_config': {{{LLAMA}, 'head_dim': null}}, 'hidden_size': 1"), 2, 327_680),
        (&format!("{LLAMA}, 'sliding_window': null, 'layer_types': ['full_attention']"), 2, 327_680),
        (qwen, 2, 262_144),
        (deepseek, 2, 70_272),
        ("'num_hidden_layers': 32.0, 'num_attention_heads': '32', 'hidden_size': 4096", 2, 524_288),
    ] {
        assert_eq!(bytes_of(fields, value_bytes).unwrap(), bytes, "{fields}");
    }
}

#[test]
fn a_refusal_names_the_field() {
    for (fields, field) in [
        ("'hidden_size': 8", "no field num_hidden_layers"),
        ("'num_hidden_layers': 2, 'hidden_size': 8", "no field num_attention_heads"),
        ("'num_hidden_layers': 2, 'num_attention_heads': 8", "no field hidden_size"),
        ("'num_hidden_layers': 2, 'kv_lora_rank': 8", "no field qk_rope_head_dim"),
        (&format!("{LLAMA}, 'head_dim': -1"), "head_dim is \"-1\""),
        (&format!("{LLAMA}, 'head_dim': 9000000000000000000"), "16 EiB"),
        (&format!("{LLAMA}, 'sliding_window': 4096"), "sliding_window"),
        (&format!("{LLAMA}, 'layer_types': ['full_attention', 'linear_attention']"), "layer_types"),
        (&format!("'text_config': {{{LLAMA}, 'attention_chunk_size': 8192}}"), "attention_chunk_size"),
        (&format!("{LLAMA}, 'kv_lora_rank': 512, 'linear_attn_config': {{}}"), "linear_attn_config"),
        (&format!("{LLAMA},"), "line 1"),
    ] {
        let error = bytes_of(fields, 2).unwrap_err().to_string();
        assert!(error.contains(field) && error.contains("token-bytes"), "{error}");
    }
}

#[test]
fn a_model_is_found_from_the_hosts_folder_and_holds_for_every_policy() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("llama")).unwrap();
    std::fs::write(folder.path().join("llama/config.json"), format!("{{{}}}", LLAMA.replace('\'', "\"")))
        .unwrap();
    let settings =
        json!({"policy": ["vllm:model=llama/config.json:block=2/4", "sglang"], "capacity": ["10GB"]});
    let host = Host { folder: folder.path().into(), ..Host::default() };
    let text = text_of(&vec![(vec![1, 2], 8)]);
    let run = request::<ask::Simulate>(settings).unwrap().run(source(&text), &host).unwrap();
    assert_eq!(run.results.iter().map(|it| it.capacity).collect::<Vec<_>>(), [32_768; 3]);
}
