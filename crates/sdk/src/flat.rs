//! A change and its steps with each body as JSON on one line, which takes far less room than a tree.

use crate::boundary::decode;
use crate::{Change, Result, Steps};

/// A [`Change`] whose two sides stand beside it.
pub struct FlatChange<'c> {
    /// Its `body` and `have` are null.
    pub rest: Change,
    pub body: &'c [u8],
    pub have: &'c [u8],
}

/// [`Steps`] whose bodies stand beside them.
pub struct FlatSteps {
    /// The `body` of each request is null.
    pub rest: Steps,
    /// One for each request.
    pub bodies: Vec<Vec<u8>>,
}

impl FlatChange<'_> {
    pub fn with_trees(self) -> Result<Change> {
        Ok(Change { body: decode(self.body)?, have: decode(self.have)?, ..self.rest })
    }
}

impl FlatSteps {
    pub fn with_trees(mut self) -> Result<Steps> {
        for (request, body) in self.rest.requests.iter_mut().zip(self.bodies) {
            request.body = decode(&body)?;
        }
        Ok(self.rest)
    }
}

impl From<Steps> for FlatSteps {
    fn from(mut rest: Steps) -> Self {
        let mut bodies = Vec::new();
        for request in &mut rest.requests {
            bodies.push(request.body.take().to_string().into_bytes());
        }
        Self { rest, bodies }
    }
}
