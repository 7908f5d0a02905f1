//! The plain traits, presented as the frozen table.

use abi_stable::std_types::{ROption, RResult, RSlice, RStr, RString};
use trueup_abi::{EndpointBox, Message, Table};

use super::endpoint::{Caller, Reply, Service, answered, decode, encode, message, reply, serve};
use super::{Found, operation, steps};
use crate::{
    Address, Configuration, Declared, Error, Field, Host, Location, Plugin, Result, Session, Side,
    Write,
};

pub(super) fn table<P: Plugin>() -> Table {
    Table { call: call::<P>, normalise: normalise::<P>, connect: connect::<P> }
}

extern "C" fn call<P: Plugin>(
    operation: RStr<'_>,
    json: RSlice<'_, u8>,
) -> RResult<Message, RString> {
    answered(|| answer_offline(&P::default(), operation.as_str(), &json).map(message))
}

extern "C" fn normalise<P: Plugin>(
    name: RStr<'_>,
    text: RStr<'_>,
    is_live: bool,
    context: RStr<'_>,
) -> RResult<ROption<RString>, RString> {
    let side = if is_live { Side::Have } else { Side::Want };
    answered(|| Ok(P::default().normalise(&name, &text, side, &context).map(RString::from).into()))
}

extern "C" fn connect<P: Plugin>(
    json: RSlice<'_, u8>,
    host: EndpointBox,
) -> RResult<EndpointBox, RString> {
    answered(|| {
        let host = Caller::new(host);
        let session = P::default().connect(&decode(&json)?, Host::new(host.clone()))?;
        Ok(serve(Connected { session, host }))
    })
}

fn answer_offline(plugin: &impl Plugin, operation: &str, json: &[u8]) -> Result<Reply> {
    match operation {
        operation::DESCRIBE => reply(&plugin.describe()),
        operation::LOCATE => locate(json, &|address| plugin.locate(address)),
        operation::STEPS => reply(&plugin.steps(&decode(json)?)?),
        operation::FLAT_STEPS => steps::answer(json, &|change| plugin.flat_steps(change)),
        operation::REFERENCES => {
            let (location, have) = decode(json)?;
            reply(&plugin.references(&location, &have)?)
        }
        operation::ID_PATTERNS => reply(&plugin.id_patterns(&decode::<String>(json)?)?),
        operation::COMPARE => {
            let (name, field): (String, Field) = decode(json)?;
            reply(&plugin.compare(&name, &field)?)
        }
        operation::IS_ERROR_REPLY => reply(&plugin.is_error_reply(&decode(json)?)),
        operation::GENERATED_RULES => reply(&plugin.generated_rules(&decode::<String>(json)?)?),
        operation::OUTLINE => reply(&plugin.outline(&decode::<String>(json)?)),
        operation::REMARKS_ON => reply(&plugin.remarks_on(&decode::<Vec<Write>>(json)?)),
        operation::READ_CONFIGURATION => {
            read_configuration(json, &|text| plugin.read_configuration(text))
        }
        operation::COMMANDS => reply(&plugin.commands(&decode(json)?)?),
        operation::EXPAND => reply(&plugin.expand(&decode(json)?)?),
        operation::OVERLAPS => {
            let (outer, inners): (Declared, Vec<Declared>) = decode(json)?;
            reply(&plugin.overlaps(&outer, &inners))
        }
        operation::RIVALS => reply(&plugin.rivals(&decode::<Vec<Declared>>(json)?)),
        operation::TIDY => {
            let mut export = decode(json)?;
            plugin.tidy(&mut export);
            reply(&export)
        }
        operation::DEFAULT_URL => reply(&plugin.default_url(&decode(json)?)?),
        _ => Err(Error::unsupported(&format!("the operation `{operation}`"))),
    }
}

// These two are not generic, so they are compiled here, for speed, and not with each plugin.
fn locate(json: &[u8], locate: &dyn Fn(&Address) -> Result<Location>) -> Result<Reply> {
    reply(&locate(&decode(json)?)?)
}

fn read_configuration(text: &[u8], read: &dyn Fn(&str) -> Result<Configuration>) -> Result<Reply> {
    reply(&read(str::from_utf8(text).map_err(|_| Error::new("the text is not UTF-8"))?)?)
}

struct Connected {
    session: Box<dyn Session>,
    host: Caller,
}

impl Service for Connected {
    fn answer(&self, operation: &str, json: &[u8], _: &[u8]) -> Result<Reply> {
        let Self { session, host } = self;
        match operation {
            operation::READ => {
                let live = session.read(&decode(json)?)?;
                Ok((encode(&(live.body.is_some(), &live))?, live.body.unwrap_or_default()))
            }
            operation::READ_MANY => reply(&Found::relay(decode(json)?, &**session, host)?),
            operation::READ_ALIKE => {
                reply(&Found::relay(super::reads::from_short(json)?, &**session, host)?)
            }
            operation::WRITE => reply(&session.write(&decode(json)?)?),
            operation::WRITE_ALL => reply(&session.write_all(&decode::<Vec<Write>>(json)?)),
            operation::VALIDATE => reply(&session.validate(&decode::<Vec<Write>>(json)?)?),
            operation::LIST => reply(&session.list(decode::<Option<String>>(json)?.as_deref())?),
            operation::LIST_AMONG => reply(&session.list_among(&decode::<Vec<String>>(json)?)?),
            operation::LIST_AROUND => reply(&session.list_around(&decode::<Vec<String>>(json)?)?),
            operation::LIST_INSIDE => reply(&session.list_inside(&decode::<Vec<String>>(json)?)?),
            operation::LOOK_UP => reply(&session.look_up(&decode::<String>(json)?)?),
            operation::UNLISTED => reply(&session.unlisted()),
            operation::USERS_OF => reply(&session.users_of(&decode::<Vec<String>>(json)?)?),
            operation::SYNC_GROUP => reply(&session.sync_group()?),
            operation::IDENTITY => reply(&session.identity()?),
            operation::UNFINISHED => reply(&session.unfinished(&decode(json)?)?),
            operation::FINISH => reply(&session.finish()?),
            operation::CLOSE => {
                session.close();
                reply(&())
            }
            _ => Err(Error::unsupported(&format!("the operation `{operation}`"))),
        }
    }
}
