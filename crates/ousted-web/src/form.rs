//! What the page builds its forms from: the library's policies, formats and settings, each with its default.

use ousted::cache::{PolicyInfo, ask, policies, server_policies, trace_formats};
use ousted::declared;
use ousted_render::lists;
use serde_json::{Value, json};

pub fn describe() -> Value {
    json!({
        "policies": Vec::from_iter(policies().iter().map(policy)),
        "servers": Vec::from_iter(server_policies().map(policy)),
        "formats": Vec::from_iter(trace_formats().iter().map(|it| it.name)),
        "explain": declared::<ask::Explain>(),
        "report": declared::<ask::Report>(),
    })
}

fn policy(info: &'static PolicyInfo) -> Value {
    let options = info.all_options().into_iter().enumerate().map(|(index, it)| {
        let is_own = index < info.options.len();
        json!({"name": it.name, "usual": it.default, "choices": it.choices, "about": it.about, "isOwn": is_own})
    });
    json!({
        "name": info.name,
        "aliases": info.aliases,
        "about": info.about,
        "group": lists::title(info.group()),
        "options": Vec::from_iter(options),
    })
}
