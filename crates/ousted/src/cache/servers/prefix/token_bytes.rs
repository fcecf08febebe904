//! The bytes that a token takes in the cache, from a model's `config.json`.

use std::path::Path;

use serde_json::{Map, Value};

use crate::base::{Error, Result, quote};
use crate::cache::catalog::options::Settings;
use crate::input::{Input, Lines, Source, scan};

const MAX_CONFIG_LEN: usize = 16 << 20;
const USUAL_VALUE_BYTES: u64 = 2;
const BY_HAND: &str = "give the bytes of a token yourself, as token-bytes=N";

/// A field whose name starts with one of these, and that is switched on, tells of layers that follow other rules.
const OTHER_LAYERS: [&str; 13] = [
    "sliding_window",
    "attention_chunk_size",
    "linear_attn",
    "linear_num",
    "full_attention_interval",
    "hybrid_",
    "mamba_",
    "ssm_",
    "state_size",
    "attn_layer_",
    "block_types",
    "multi_query",
    "num_kv_heads",
];
/// Fields that list the kind of each layer.
const LAYER_LISTS: [&str; 3] = ["layer_types", "layers_block_type", "attn_type_list"];

/// `None` if the options do not tell. A relative path starts from `folder`.
pub(super) fn of(settings: &Settings, folder: &Path) -> Result<Option<u64>> {
    let (given, value_bytes) = (settings.size_if_given("token-bytes"), settings.number("value-bytes"));
    match settings.path("model") {
        Some(_) if given.is_some() => {
            Err(Error::usage("model and token-bytes both give the bytes of a token", "give only one of them"))
        }
        Some(path) => {
            let config = read(Input::named_in(folder, path.as_ref())?);
            config.and_then(|config| in_config(&config, value_bytes)).map(Some).map_err(|it| it.in_file(path))
        }
        None if value_bytes != USUAL_VALUE_BYTES => Err(Error::usage(
            "value-bytes has no use without a model",
            "add model=config.json, or leave it out",
        )),
        None => Ok(given),
    }
}

pub(super) fn read(input: Input) -> Result<Map<String, Value>> {
    let (mut lines, mut text) = (Lines::new(Source::open_text(input)?), String::new());
    let cure = "name the config.json that comes with the model";
    while lines.advance()? {
        text += &String::from_utf8_lossy(lines.line());
        text.push('\n');
        if text.len() > MAX_CONFIG_LEN {
            return Err(Error::limit("it is longer than the limit of 16 MiB", cure));
        }
    }
    serde_json::from_str(&text)
        .map_err(|error| Error::input(format!("it is not one JSON object: {error}"), cure).or_else(BY_HAND))
}

pub(super) fn in_config(config: &Map<String, Value>, value_bytes: u64) -> Result<u64> {
    let config = config.get("text_config").and_then(Value::as_object).unwrap_or(config);
    if let Some(field) = field_of_other_layers(config) {
        let cause = format!(
            "{} shows a kind of attention, such as a sliding window or a linear layer, whose cache follows other rules",
            quote(field)
        );
        return Err(Error::input(cause, format!("for a rough answer, {BY_HAND}")));
    }
    let optional = |name: &str| {
        let wrong = |value: &Value| {
            let cause = format!("{name} is {}, and not a whole number from 1", quote(value.to_string()));
            Error::input(cause, "mend it").or_else(BY_HAND)
        };
        let number = |value: &Value| {
            let number = scan::whole_number(scan::unquoted(value.to_string().as_bytes()));
            number.filter(|&it| it > 0).ok_or_else(|| wrong(value))
        };
        config.get(name).filter(|value| !value.is_null()).map(number).transpose()
    };
    let required = |name: &str| {
        optional(name)?
            .ok_or_else(|| Error::input(format!("it has no field {name}"), "add it").or_else(BY_HAND))
    };
    let layers = required("num_hidden_layers")?;
    let [vectors, length] = match optional("kv_lora_rank")? {
        Some(rank) => [1, rank.saturating_add(required("qk_rope_head_dim")?)],
        None => {
            let all_heads = || required("num_attention_heads");
            let heads = optional("num_key_value_heads")?.map_or_else(all_heads, Ok)?;
            let length = match optional("head_dim")? {
                Some(length) => length,
                None => required("hidden_size")? / all_heads()?,
            };
            // A key and a value for each head.
            [heads.saturating_mul(2), length]
        }
    };
    let bytes = [vectors, length, value_bytes].into_iter().try_fold(layers, u64::checked_mul);
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| {
        Error::input("its fields make a token take no bytes, or more than 16 EiB", "mend them")
            .or_else(BY_HAND)
    })
}

fn field_of_other_layers(config: &Map<String, Value>) -> Option<&str> {
    let is_full = |kind: &Value| *kind == "full_attention" || *kind == "attention" || *kind == 1;
    let is_all_full = |list: &Value| list.as_array().is_some_and(|kinds| kinds.iter().all(is_full));
    // Qwen gives the size of a window that it does not use.
    let has_no_window = config.get("use_sliding_window").is_some_and(|it| *it == false)
        || config.get("layer_types").is_some_and(is_all_full);
    let tells = |(name, value): &(&String, &Value)| match value {
        Value::Null | Value::Bool(false) => false,
        _ if LAYER_LISTS.contains(&name.as_str()) => !is_all_full(value),
        _ if name.starts_with(OTHER_LAYERS[0]) => !has_no_window,
        _ => OTHER_LAYERS.iter().any(|start| name.starts_with(start)),
    };
    config.iter().find(tells).map(|(name, _)| name.as_str())
}
