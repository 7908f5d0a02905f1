//! Which of the keys that rules name, as in `/list[key]`, an element goes by.

use std::cell::OnceCell;

use foldhash::HashMap;
use serde_json::{Value, json};

use super::trail::Element;
use crate::custom::Side;
use crate::doc::{Doc, Node};
use crate::path::wanted_position;
use crate::rules::Place;
use crate::scalar::Scalars;

/// For one list, the named keys by each form that they can take. A `remove` may name thousands.
#[derive(Default)]
pub(super) struct NamedKeys {
    as_values: OnceCell<ByForm>,
    as_keys: OnceCell<ByForm>,
}

type ByForm = HashMap<String, Vec<String>>;

impl NamedKeys {
    /// What a rule may call an element, in its own spelling or in the rule's.
    pub(super) fn labels(
        &self,
        element: &Element<'_>,
        list: Place<'_>,
        scalars: Scalars<'_>,
    ) -> Vec<String> {
        let mut labels = own_labels(element, scalars);
        if element.key.is_none() && element.node.is_container() {
            return labels;
        }
        let comparisons = &list.element().facts().comparisons;
        let as_element = |named: &str| match element.key {
            Some(key) => Doc::from(&json!({key.last_field_name(): named})),
            None => Doc::from(&Value::from(named)),
        };
        let forms = |node: Node<'_>, side| match element.key {
            Some(key) => key.forms(node, side, scalars),
            None => scalars.forms(comparisons, node, side),
        };
        let means = |named: &&String| {
            let named = as_element(named);
            let is_same = match element.key {
                Some(key) => key.is_same(named.root(), element.node, scalars),
                None => {
                    scalars.same_by(comparisons, named.root(), element.node).map(|by| by.is_some())
                }
            };
            is_same == Ok(true)
        };

        let by_form = if element.key.is_some() { &self.as_keys } else { &self.as_values };
        let by_form = by_form.get_or_init(|| {
            let mut by_form = ByForm::default();
            for named in list.named_keys() {
                for form in forms(as_element(named).root(), Side::Want) {
                    by_form.entry(form).or_default().push(named.to_owned());
                }
            }
            by_form
        });
        for form in forms(element.node, Side::Have) {
            labels.extend(by_form.get(&form).into_iter().flatten().filter(means).cloned());
        }
        labels
    }
}

/// Its key, or else its position or its own value.
fn own_labels(element: &Element<'_>, scalars: Scalars<'_>) -> Vec<String> {
    let Element { node, position, .. } = *element;
    let mut labels = match (element.key, element.key_label(scalars)) {
        (Some(key), Some(label)) => vec![label, key.last_field_text(node).to_owned()],
        _ if node.is_container() => vec![position.to_string()],
        _ if element.is_among_numbers => vec![node.text().to_owned()],
        _ => vec![node.text().to_owned(), position.to_string()],
    };
    labels.extend((element.side == Side::Want).then(|| wanted_position(position)));
    labels
}
