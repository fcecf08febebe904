//! What the page asks, as a request of `ask` and as the command that gives the same answer.

use std::collections::HashMap;

use clap::Args;
use ousted::cache::ask::Source;
use ousted::{Declared, Error, Input, as_one_word, declared, request_from};
use ousted_render::escape;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::wording::Refusal;
use crate::worker::FileReader;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub question: String,
    /// What was typed in each field. A form serves several questions, and each takes the settings that it declares.
    settings: HashMap<String, Vec<String>>,
    refs: Option<String>,
    files: Vec<File>,
    /// The columns that a table of text should fit.
    pub width: Option<usize>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    size: u64,
}

impl Request {
    pub fn source(&self) -> Source {
        let input = |(index, file): (usize, &File)| {
            Input::from_opener(file.name.clone(), file.size, move || FileReader::new(index))
        };
        let files = || Source::Inputs(self.files.iter().enumerate().map(input).collect());
        self.refs.clone().map_or_else(files, Source::Refs)
    }

    fn given<Asked: Args>(&self) -> impl Iterator<Item = (Declared, &[String])> {
        declared::<Asked>().into_iter().filter_map(|setting| {
            let texts = self.settings.get(&setting.name).filter(|texts| !texts.is_empty())?;
            Some((setting, &texts[..]))
        })
    }

    pub fn asked<Asked: Args + DeserializeOwned>(&self) -> Result<Asked, Refusal> {
        let mut settings = Map::new();
        for (Declared { name, takes, .. }, texts) in self.given::<Asked>() {
            let refusal =
                |value: Value| request_from::<Asked>(&Map::from_iter([(name.clone(), value)])).err();
            let value = match (takes, &*texts[0]) {
                ("switch", _) => true.into(),
                ("many", _) => texts.into(),
                ("commas", _) => texts.iter().flat_map(|text| text.split(',')).collect(),
                (_, text) if refusal("1".into()).is_some() && refusal(1.into()).is_none() => {
                    let cause = format!("\"{text}\" is not a whole number");
                    let not_a_count =
                        |_| Refusal::of(&name, &Error::usage(cause, "write it in digits alone"));
                    text.parse::<u64>().map_err(not_a_count)?.into()
                }
                (_, text) => Value::from(text),
            };
            if let Some(error) = refusal(value.clone()) {
                return Err(Refusal::of(&name, &error));
            }
            settings.insert(name, value);
        }
        Ok(request_from(&settings)?)
    }

    /// `output` holds the flags that say where the answer goes.
    pub fn command<Asked: Args>(&self, output: Option<&str>) -> String {
        let mut words = vec![format!("ousted cache {}", self.question)];
        for File { name, .. } in &self.files {
            words.push(as_one_word(&if name.starts_with('-') { format!("./{name}") } else { name.clone() }));
        }
        words.extend(self.refs.iter().map(|refs| flag("refs", refs)));
        for (Declared { name, takes, .. }, texts) in self.given::<Asked>() {
            let name = name.replace('_', "-");
            match takes {
                "switch" => words.push(format!("--{name}")),
                "commas" => words.push(flag(&name, &texts.join(","))),
                "many" => words.extend(texts.iter().map(|text| flag(&name, text))),
                _ => words.push(flag(&name, &texts[0])),
            }
        }
        words.extend(output.map(String::from));
        // A string that was pasted keeps its tabs and line breaks, which are harmless in quotes.
        let shown = |letter: char| match letter {
            '\t' | '\n' => letter.to_string(),
            _ => escape::terminal(letter.encode_utf8(&mut [0; 4])).into(),
        };
        words.join(" ").chars().map(shown).collect()
    }
}

fn flag(name: &str, value: &str) -> String {
    format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, as_one_word(value))
}
