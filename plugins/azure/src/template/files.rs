//! A template's files: itself, and the one that holds its parameters.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;

use trueup_sdk::{Mistake, Template};

use super::fault::{Fault, MOST_BYTES, position};
use super::value::{Members, Value};
use super::{bicep, json};

#[derive(Clone)]
pub(super) struct Source {
    pub path: String,
    pub text: String,
    /// Whether the text is what Bicep made of the file.
    pub is_compiled: bool,
}

pub(super) struct Sources {
    pub template: Source,
    parameters: Option<Source>,
}

pub(super) fn mistake(file: &str, message: impl Display) -> Mistake {
    let mut mistake = Mistake::default();
    (mistake.file, mistake.message) = (file.into(), message.to_string());
    mistake
}

impl Source {
    fn read(path: &str) -> Result<Self, Mistake> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| mistake(path, format!("cannot read it: {error}")))?;
        if bytes.len() > MOST_BYTES {
            return Err(mistake(path, format!("it is over the limit of {} MiB", MOST_BYTES >> 20)));
        }
        let text = decode(&bytes).ok_or_else(|| mistake(path, "it is neither UTF-8 nor UTF-16"))?;
        Ok(Self { path: path.into(), text, is_compiled: false })
    }

    pub(super) fn parse(&self) -> Result<Value, Mistake> {
        json::parse_file(&self.text).map_err(|fault| self.mistake(&fault))
    }

    pub(super) fn mistake(&self, fault: &Fault) -> Mistake {
        let mut mistake = mistake(&self.path, &fault.message);
        match fault.offset.map(|offset| position(&self.text, offset)) {
            Some((line, _)) if self.is_compiled => {
                mistake.message += &format!(" (on line {line} of what Bicep builds from it)");
            }
            position => mistake.position = position,
        }
        mistake
    }
}

pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&Vec::from_iter(rest.as_chunks().0.iter().map(|it| unit(*it)))).ok()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
}

impl Sources {
    pub(super) fn read(input: &Template) -> Result<Self, Mistake> {
        // Only the first evaluation of a run has no live values, so only it has to compile.
        let may_reuse = !input.live.is_empty();
        if input.path.ends_with(".bicepparam") {
            if input.parameters_path.is_some() {
                return Err(mistake("", "a .bicepparam file takes no second file of parameters"));
            }
            let (template, parameters) = bicep::build_parameters(&input.path, None, may_reuse)?;
            let elsewhere = || mistake(&input.path, "its `using` must name a local file");
            let template = template.ok_or_else(elsewhere)?;
            return Ok(Self { template, parameters: Some(parameters) });
        }
        let bicep_file = Some(&*input.path).filter(|it| it.ends_with(".bicep"));
        let template = match bicep_file {
            Some(path) => bicep::build(path, may_reuse)?,
            None => Source::read(&input.path)?,
        };
        let parameters = match &input.parameters_path {
            Some(path) if path.ends_with(".bicepparam") => {
                Some(bicep::build_parameters(path, bicep_file, may_reuse)?.1)
            }
            Some(path) => Some(Source::read(path)?),
            None => None,
        };
        Ok(Self { template, parameters })
    }

    pub(super) fn of_text(path: &str, text: &str) -> Self {
        let template = Source { path: path.into(), text: text.into(), is_compiled: false };
        Self { template, parameters: None }
    }

    /// By name, each as `{value}` or `{reference}`.
    pub(super) fn arguments(&self, input: &Template) -> Result<Members, Mistake> {
        let mut arguments = Members::default();
        if let Some(file) = &self.parameters {
            file.parse().and_then(|document| {
                add_arguments(&document, &mut arguments).map_err(|fault| file.mistake(&fault))
            })?;
        }
        for (name, value) in &input.parameters {
            arguments.set(name, Value::object([("value", value.into())]));
        }
        Ok(arguments)
    }
}

fn add_arguments(document: &Value, arguments: &mut Members) -> Result<(), Fault> {
    let is_entry = |it: &Value| it.get("value").or(it.get("reference")).is_some();
    let is_wrapped = document.get("$schema").or(document.get("contentVersion")).is_some();
    let entries = match document.get("parameters") {
        Some(entries) if is_wrapped || !is_entry(entries) => entries,
        None if is_wrapped => return Ok(()),
        _ => document,
    };
    for (name, entry) in entries.members().map_err(|it| it.at(entries.offset))?.iter() {
        if !is_entry(entry) {
            return Err(entry.fault(format!("write `{name}` as {{\"value\": ...}}")));
        }
        // Without its offsets, which are not the template's.
        arguments.set(name, (&entry.to_json()).into());
    }
    Ok(())
}
