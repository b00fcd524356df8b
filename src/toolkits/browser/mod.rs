//! Acts in the person's browser.

use futures_util::future::BoxFuture;

use super::{Call, Output, Services, Tool, Toolkit};
use crate::api::{Code, Problem};

/// The toolkit. It has no tools yet.
pub struct Kit;

impl Kit {
    pub(super) fn open(_: &Services) -> Result<Self, Problem> {
        Ok(Self)
    }
}

impl Toolkit for Kit {
    fn instructions(&self) -> &'static str {
        ""
    }

    fn tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    fn call<'a>(&'a self, _: &'a Call) -> BoxFuture<'a, Result<Output, Problem>> {
        Box::pin(async { Err(Code::BadRequest.into()) })
    }
}
