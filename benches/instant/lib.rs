//! The BIG-IP plugin with a device that answers every read at once, with one and the same pool.
//! A plan through it costs what trueup itself does, and nothing for a network.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use trueup_bigip::BigIp;
use trueup_sdk::{
    Address, Answer, Change, Description, Error, Export, Field, Host, Listed, Live, Location,
    Origin, Outline, Plugin, Read, References, Result, Session, Side, Steps, Target, Write,
};

const POOL: &str = r#"{"kind":"tm:ltm:pool:poolstate","partition":"Common","generation":7,
"allowNat":"yes","allowSnat":"yes","loadBalancingMode":"round-robin","minActiveMembers":0,
"monitor":"/Common/http ","serviceDownAction":"none","slowRampTime":10,
"membersReference":{"isSubcollection":true,"items":[
{"name":"192.0.2.2:80","partition":"Common","address":"192.0.2.2","ratio":1,"state":"up"},
{"name":"192.0.2.1:80","partition":"Common","address":"192.0.2.1","ratio":1,"state":"up"}]}}"#;

/// The plugin.
#[derive(Default)]
pub struct Instant;

#[derive(Default)]
struct Device {
    reads: AtomicUsize,
}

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

    fn generated_rules(&self, name: &str) -> Result<String> {
        BigIp.generated_rules(name)
    }

    fn outline(&self, name: &str) -> Option<Outline> {
        BigIp.outline(name)
    }

    fn references(&self, location: &Location, have: &Value) -> Result<References> {
        BigIp.references(location, have)
    }

    fn tidy(&self, export: &mut Export) {
        BigIp.tidy(export);
    }

    fn connect(&self, _: &Target, _: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(Device::default()))
    }

    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        BigIp.normalise(name, text, side, context)
    }

    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        BigIp.compare(name, field)
    }
}

impl Session for Device {
    fn read(&self, _: &Read) -> Result<Live> {
        self.reads.fetch_add(1, Ordering::Relaxed);
        Ok(Live::found(POOL.into()))
    }

    /// A scope has one stray for each hundred pools that have been read, and nothing lies around it.
    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        let strays = scope.map_or(0, |_| self.reads.load(Ordering::Relaxed).div_ceil(100));
        let stray = |at| Listed::new(format!("/mgmt/tm/ltm/pool/~Common~stray-{at}"), Origin::User);
        Ok((0..strays).map(stray).collect())
    }

    fn write(&self, _: &Write) -> Result<()> {
        Err(Error::new("this plugin only reads"))
    }
}
