//! The BIG-IP plugin with a device that answers every read at once, with one and the same pool.
//! A plan through it costs what trueup itself does, and nothing for a network.

use trueup_bigip::BigIp;
use trueup_sdk::{
    Address, Answer, Change, Description, Error, Field, Host, Live, Location, Plugin, Read, Result,
    Session, Side, Steps, Target, Write,
};

const POOL: &str = r#"{"kind":"tm:ltm:pool:poolstate","partition":"Common","generation":7,
"allowNat":"yes","allowSnat":"yes","loadBalancingMode":"round-robin","minActiveMembers":0,
"monitor":"/Common/http ","serviceDownAction":"none","slowRampTime":10,
"membersReference":{"isSubcollection":true,"items":[
{"name":"192.0.2.2:80","partition":"Common","address":"192.0.2.2","ratio":1,"state":"up"},
{"name":"192.0.2.1:80","partition":"Common","address":"192.0.2.1","ratio":1,"state":"up"}]}}"#;

/// The plugin, and its session.
#[derive(Default)]
pub struct Instant;

trueup_sdk::export_plugin!(Instant);

impl Plugin for Instant {
    fn describe(&self) -> Description {
        let mut description = BigIp.describe();
        (description.name, description.settings) = ("instant".into(), Vec::new());
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        BigIp.locate(address)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        BigIp.steps(change)
    }

    fn connect(&self, _: &Target, _: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(Self))
    }

    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        BigIp.normalise(name, text, side, context)
    }

    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        BigIp.compare(name, field)
    }
}

impl Session for Instant {
    fn read(&self, _: &Read) -> Result<Live> {
        Ok(Live::found(POOL.into()))
    }

    fn write(&self, _: &Write) -> Result<()> {
        Err(Error::new("this plugin only reads"))
    }
}
