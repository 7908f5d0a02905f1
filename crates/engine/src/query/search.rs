//! Running a query over a flat document.
//!
//! The interpreter needs a tree, which takes twenty times the room. So names, pipes and new objects
//! are followed here, and it is given the elements of a projected list one at a time.

use std::collections::BTreeMap;

use jmespath::ast::{Ast, KeyValuePair};
use jmespath::{Context, DEFAULT_RUNTIME, Expression, JmespathError, Rcvar, Variable, interpret};
use serde_json::Value;

use crate::doc::{Doc, Node, Numbers, Shape, Writer};
use crate::sorting::Sorting;

type Searched<T> = Result<T, JmespathError>;

/// The members of each object in the result are sorted by name, as the interpreter has them.
pub(super) fn search(expression: &Expression<'_>, input: Node<'_>) -> Searched<Doc> {
    let mut search = Search(Context::new(expression.as_str(), &DEFAULT_RUNTIME));
    search.result(expression.as_ast(), input)
}

struct Search<'e>(Context<'e>);

impl Search<'_> {
    fn result(&mut self, ast: &Ast, data: Node<'_>) -> Searched<Doc> {
        let mut out = Writer::default();
        self.write(ast, data, &mut out)?;
        Ok(out.finish())
    }

    /// Gives `then` the result of an expression, which is not copied if it stands in `data`.
    fn with_result(
        &mut self,
        ast: &Ast,
        data: Node<'_>,
        then: impl FnOnce(&mut Self, Node<'_>) -> Searched<()>,
    ) -> Searched<()> {
        match follow(ast, data) {
            Some(found) => then(self, found),
            None => self.result(ast, data).and_then(|made| then(self, made.root())),
        }
    }

    fn write(&mut self, ast: &Ast, data: Node<'_>, out: &mut Writer) -> Searched<()> {
        if let Some(found) = follow(ast, data) {
            write_sorted(found, out);
            return Ok(());
        }
        match ast {
            Ast::Field { .. } => out.value(&Value::Null),
            Ast::Subexpr { lhs, rhs, .. } => {
                self.with_result(lhs, data, |search, left| search.write(rhs, left, out))?;
            }
            Ast::Projection { lhs, rhs, .. } => {
                self.with_result(lhs, data, |search, list| search.project(rhs, list, out))?;
            }
            Ast::MultiHash { elements, .. } if !data.is_null() && has_distinct_keys(elements) => {
                self.object(elements, data, out)?;
            }
            _ => write_tree(&*interpret(&tree(data), ast, &mut self.0)?, out),
        }
        Ok(())
    }

    fn project(&mut self, ast: &Ast, list: Node<'_>, out: &mut Writer) -> Searched<()> {
        if list.shape() != Shape::List {
            out.value(&Value::Null);
            return Ok(());
        }
        let projected = out.open(Shape::List);
        for element in list.elements() {
            let found = interpret(&tree(element), ast, &mut self.0)?;
            if !found.is_null() {
                write_tree(&found, out);
            }
        }
        out.close(projected);
        Ok(())
    }

    fn object(&mut self, pairs: &[KeyValuePair], data: Node<'_>, out: &mut Writer) -> Searched<()> {
        let mut pairs = Vec::from_iter(pairs);
        pairs.order_by(|one, other| one.key.cmp(&other.key));
        let object = out.open(Shape::Object);
        for pair in pairs {
            out.text(&pair.key);
            self.write(&pair.value, data, out)?;
        }
        out.close(object);
        Ok(())
    }
}

fn has_distinct_keys(pairs: &[KeyValuePair]) -> bool {
    let mut seen = foldhash::HashSet::default();
    pairs.iter().all(|pair| seen.insert(&pair.key))
}

/// The value that an expression leads to, if it is only names and they are all there.
fn follow<'n>(ast: &Ast, data: Node<'n>) -> Option<Node<'n>> {
    match ast {
        Ast::Identity { .. } => Some(data),
        Ast::Field { name, .. } => data.get(name),
        Ast::Subexpr { lhs, rhs, .. } => follow(rhs, follow(lhs, data)?),
        _ => None,
    }
}

fn tree(node: Node<'_>) -> Rcvar {
    Rcvar::new(match node.shape() {
        Shape::List => Variable::Array(node.elements().map(tree).collect()),
        Shape::Object => {
            let mut members = BTreeMap::new();
            for (name, value) in node.members() {
                members.entry(name.to_owned()).or_insert_with(|| tree(value));
            }
            Variable::Object(members)
        }
        _ => match node.to_value() {
            Value::String(text) => Variable::String(text),
            Value::Number(number) => Variable::Number(number),
            Value::Bool(flag) => Variable::Bool(flag),
            _ => Variable::Null,
        },
    })
}

fn write_tree(value: &Variable, out: &mut Writer) {
    match value {
        Variable::String(text) => out.text(text),
        Variable::Array(elements) => {
            let list = out.open(Shape::List);
            for element in elements {
                write_tree(element, out);
            }
            out.close(list);
        }
        Variable::Object(members) => {
            let object = out.open(Shape::Object);
            for (name, member) in members {
                out.text(name);
                write_tree(member, out);
            }
            out.close(object);
        }
        scalar => out.value(&serde_json::to_value(scalar).unwrap_or_default()),
    }
}

fn write_sorted(node: Node<'_>, out: &mut Writer) {
    if !node.is_container() {
        return out.copy(node, Numbers::KeepSpelling);
    }
    let container = out.open(node.shape());
    let mut members = Vec::from_iter(node.members());
    members.order_by_key(|(name, _)| *name);
    members.dedup_by_key(|(name, _)| *name);
    for (name, value) in members {
        out.text(name);
        write_sorted(value, out);
    }
    for element in node.elements() {
        write_sorted(element, out);
    }
    out.close(container);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_result_is_what_the_interpreter_makes_of_the_whole_tree() {
        let input = json!({
            "z": {"b": 1.5, "a": [null, true, "x"]},
            "list": [{"n": 2, "k": "b", "in": [1, 2]}, {"k": "a", "n": 10}, null, 7],
            "nothing": null,
        });
        let starts = ["@", "z", "z.a", "z.missing", "nothing", "list", "list[*]", "list[].in[]"];
        let ends = [
            "@",
            "a",
            "*",
            "[0]",
            "[1:]",
            "[*].k",
            "[?n > `2`]",
            "[?!in].{n: n, k: k}",
            "[a, b]",
            "{y: a, x: @}",
            "{x: a, x: b}",
            "{x: [*].n | [0]}",
            "length(@)",
            "[*].abs(k)",
            "a || b",
        ];
        for text in starts.iter().flat_map(|start| ends.map(|end| format!("{start} | {end}"))) {
            let expression = jmespath::compile(&text).unwrap();
            let expected = expression.search(&input).map(|it| json!(*it).to_string());
            let found = search(&expression, Doc::from(&input).root());
            assert_eq!(found.map(|it| it.root().to_value().to_string()), expected, "{text}");
        }
    }
}
