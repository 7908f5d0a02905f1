//! Both ends of `FLAT_STEPS`.
//!
//! The call is three lines of JSON: the body, the live resource and the rest of the change. The
//! reply is the steps, and has a line for each request's body as its raw bytes.

use trueup_doc::Node;

use super::endpoint::{Reply, decode, encode, received};
use super::{Table, operation};
use crate::flat::{FlatChange, FlatSteps};
use crate::{Change, Error, ErrorKind, Result, Steps};

impl Table {
    /// The steps of a change with this `body`, which is JSON on one line, and this `have`.
    #[doc(hidden)]
    pub fn flat_steps(
        self,
        rest: &Change,
        body: Vec<u8>,
        have: Option<Node<'_>>,
    ) -> Result<FlatSteps> {
        let mut call = body;
        call.push(b'\n');
        match have {
            Some(have) => have.write_json(&mut call),
            None => call.extend(b"null"),
        }
        call.push(b'\n');
        call.extend(encode(rest)?);

        match received(self.0.call()(operation::FLAT_STEPS.into(), call.as_slice().into())) {
            Ok(answer) => {
                drop(call);
                let bodies = lines(&answer.bytes).map(<[u8]>::to_vec).collect();
                Ok(FlatSteps { rest: decode(&answer.json)?, bodies })
            }
            Err(error) if error.kind == ErrorKind::Unsupported => {
                let steps: Steps = self.call(operation::STEPS, &read_call(&call)?.with_trees()?)?;
                Ok(steps.into())
            }
            Err(error) => Err(error),
        }
    }
}

pub(super) fn answer(
    call: &[u8],
    plan: &dyn Fn(FlatChange<'_>) -> Result<FlatSteps>,
) -> Result<Reply> {
    let steps = plan(read_call(call)?)?;
    Ok((encode(&steps.rest)?, steps.bodies.join(&b'\n')))
}

fn read_call(call: &[u8]) -> Result<FlatChange<'_>> {
    let mut lines = lines(call);
    let mut next = || lines.next().ok_or_else(|| Error::new("a plugin message is cut short"));
    Ok(FlatChange { body: next()?, have: next()?, rest: decode(next()?)? })
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty())
}
