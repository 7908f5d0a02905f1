//! `config_query`: a JMESPath view of the live configuration.

mod input;
mod search;

use jmespath::ast::Ast;
use jmespath::{DEFAULT_RUNTIME, ErrorReason, Expression, JmespathError};

use crate::Problem;
use crate::doc::{Doc, Node, Numbers};
use crate::rules::Place;

/// The parser and the interpreter both recurse, and no honest query nests this far.
const MOST_OPERATORS: usize = 256;
/// Each step such as `[@, @]` multiplies the copies that the one before it made.
const MOST_COPIES: usize = 10_000;
/// Longer than any list, and short of overflowing the interpreter's index.
const LONGEST_STRIDE: i32 = 1 << 30;

/// A JMESPath expression that narrows `have` before it is compared.
///
/// A literal in a comparison matches a number however it is spelled: `'20'` and `` `20` `` both
/// select 20 and "20".
#[derive(Debug, Clone)]
pub struct Query(Expression<'static>);

impl Query {
    /// Compiles an expression.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let invalid =
            |cause: &str| Problem::new(format!("`config_query` is not valid JMESPath: {cause}"));
        // `==` needs no other operator to nest, but most stand beside one.
        let operators = text.matches(['(', '[', '{', '!', '&', '|', '.', '*', '<', '>']).count();
        if operators.max(text.matches("==").count()) > MOST_OPERATORS {
            return Err(
                invalid("it has too many operators").help("select a larger part in one step")
            );
        }
        let mut ast = jmespath::parse(text).map_err(|error| {
            invalid(&describe(&error)).help("a name that holds `-` or `:` needs double quotes")
        })?;
        if copies(&ast) > MOST_COPIES {
            let message = format!("`config_query` could copy a value over {MOST_COPIES} times");
            return Err(Problem::new(message).help("select what is wanted in fewer steps"));
        }
        adjust(&mut ast);
        Ok(Self(Expression::new(text, ast, &DEFAULT_RUNTIME)))
    }

    pub(crate) fn view(&self, have: Node<'_>, root: Place<'_>) -> Result<Doc, String> {
        let search = |input: Doc| search::search(&self.0, input.root());
        let found = if root.facts().query_sees_text {
            // Arithmetic fails on text, so such a query gets the numbers after all.
            search(input::config(have, root, Numbers::AllText))
                .or_else(|_| search(input::config(have, root, Numbers::KeepValue)))
        } else {
            search(input::reply(have, root))
        };
        found.map_err(|error| format!("`config_query` failed: {}", describe(&error)))
    }
}

fn describe(error: &JmespathError) -> String {
    let cause = match &error.reason {
        // The parser's own terms mean nothing to a user.
        ErrorReason::Parse(cause) => cause.replace(" nud ", " ").replace(" led ", " "),
        ErrorReason::Runtime(cause) => cause.to_string(),
    };
    format!("{cause} (at character {})", error.offset + 1)
}

/// At most how many times the input can stand in what an expression makes.
fn copies(ast: &Ast) -> usize {
    fn sum<'a>(all: impl IntoIterator<Item = &'a Ast>) -> usize {
        all.into_iter().map(copies).fold(0, usize::saturating_add).max(1)
    }
    match ast {
        Ast::Projection { lhs, rhs, .. } | Ast::Subexpr { lhs, rhs, .. } => {
            copies(lhs).saturating_mul(copies(rhs))
        }
        Ast::Comparison { lhs, rhs, .. }
        | Ast::And { lhs, rhs, .. }
        | Ast::Or { lhs, rhs, .. }
        | Ast::Condition { predicate: lhs, then: rhs, .. } => copies(lhs).max(copies(rhs)),
        Ast::Expref { ast: node, .. }
        | Ast::Flatten { node, .. }
        | Ast::Not { node, .. }
        | Ast::ObjectValues { node, .. } => copies(node),
        Ast::Function { name, args, .. } => {
            // `to_string` escapes each quote again, and `join` repeats its first argument.
            let own = match &**name {
                "to_string" => 2,
                "join" if !matches!(args.first(), Some(Ast::Literal { .. })) => 100,
                _ => args.len().max(1),
            };
            args.iter().map(copies).fold(own, usize::saturating_mul)
        }
        Ast::MultiList { elements, .. } => sum(elements),
        Ast::MultiHash { elements, .. } => sum(elements.iter().map(|pair| &pair.value)),
        _ => 1,
    }
}

/// Converts the other side of each comparison to the type of its numeric literal, and keeps each
/// slice's stride in range.
fn adjust(ast: &mut Ast) {
    let children: Vec<&mut Ast> = match ast {
        Ast::Slice { step, .. } => {
            *step = (*step).min(LONGEST_STRIDE);
            Vec::new()
        }
        Ast::Comparison { lhs, rhs, .. } => {
            coerce(lhs, rhs);
            coerce(rhs, lhs);
            vec![lhs, rhs]
        }
        Ast::Projection { lhs, rhs, .. }
        | Ast::And { lhs, rhs, .. }
        | Ast::Or { lhs, rhs, .. }
        | Ast::Subexpr { lhs, rhs, .. }
        | Ast::Condition { predicate: lhs, then: rhs, .. } => vec![lhs, rhs],
        Ast::Expref { ast: node, .. }
        | Ast::Flatten { node, .. }
        | Ast::Not { node, .. }
        | Ast::ObjectValues { node, .. } => vec![node],
        Ast::Function { args: all, .. } | Ast::MultiList { elements: all, .. } => {
            all.iter_mut().collect()
        }
        Ast::MultiHash { elements, .. } => {
            elements.iter_mut().map(|pair| &mut pair.value).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().for_each(adjust);
}

fn coerce(literal: &Ast, other: &mut Ast) {
    let Ast::Literal { offset, value } = literal else { return };
    let name = match value.as_string() {
        _ if matches!(other, Ast::Literal { .. }) => return,
        None if value.is_number() => "to_number",
        Some(text) if text.parse::<serde_json::Number>().is_ok() => "to_string",
        _ => return,
    };
    *other = Ast::Function { offset: *offset, name: name.into(), args: vec![other.clone()] };
}
