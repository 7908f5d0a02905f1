//! F5OS over RESTCONF: an rSeries appliance, a VELOS controller or a VELOS partition.
//!
//! `model.txt` says what the device can hold. A write is respelled (`body`), applied to a copy
//! of the tree (`edit`), checked (`checks`, `tenants`) and only then kept. A read adds defaults
//! and state (`view`).

mod body;
mod checks;
mod device;
mod edit;
mod images;
mod leaf;
mod login;
mod platform;
mod query;
mod refusal;
mod schema;
mod tenants;
mod tree;
mod uri;
mod view;

use crate::faults::Fault;
use crate::service::Vendor;

pub(crate) const VENDOR: Vendor = Vendor {
    build_pair: None,
    name: "f5os",
    faults: FAULTS,
    build: |_| Box::new(device::Device::new()),
};

const fn fault(name: &'static str, about: &'static str) -> Fault {
    Fault { name, about }
}

const FAULTS: &[Fault] = &[
    fault("velos-controller", "be a VELOS controller instead of an rSeries appliance"),
    fault("velos-partition", "be a VELOS partition instead of an rSeries appliance"),
    fault("api-root-only", "serve only /api/data, as port 443 does"),
    fault("restconf-root-only", "serve only /restconf/data, as port 8888 does"),
    // Logging in.
    fault("token-expired", "a token expires as it is used"),
    fault("token-replaced", "a reply carries a new token, and the old one stops working"),
    fault("no-token-renewal", "an ageing token is not renewed"),
    fault("basic-disabled", "a password works only at the root, and gets 403 elsewhere"),
    fault("login-limit", "a login within a minute of the last gets 401"),
    fault("lockout", "3 bad passwords, instead of 10, lock the account for a minute"),
    // Trouble on the way.
    fault("lock-denied", "a write gets 409 lock-denied"),
    fault("in-use", "a write gets 409 in-use"),
    fault("listener-restart", "the connection drops before the request is served"),
    fault("reply-lost", "the connection drops after a write is committed"),
    fault("plain-errors", "errors come under `errors`, without the module"),
    fault("html-errors", "errors come as HTML"),
    fault("tenant-stuck", "a status read brings a tenant no closer to its running state"),
    fault("tenant-no-room", "a tenant stays Pending, for want of slots"),
    fault("import-fails", "the transfer of an image ends with an HTTP error"),
    // Behaviour that varies between versions, or is unconfirmed.
    fault("keys-first", "a list entry that does not start with its keys gets 400"),
    fault("no-content-parameter", "?content= gets 400"),
    fault("content-ignored", "?content=config still shows state"),
    fault("no-depth-parameter", "?depth= gets 400"),
    fault("conditions-ignored", "If-Match and If-None-Match have no effect"),
    fault("one-per-post", "a POST of several entries gets 400"),
    fault("hostname-outlives", "a DELETE leaves logging's include-hostname as it was"),
    fault("put-always-204", "a PUT that creates gets 204"),
    fault("patch-200", "a PATCH gets 200 with a body"),
    fault("patch-absent-400", "a PATCH of something absent gets 400 instead of 404"),
    fault("merge-moves-items", "a PATCH moves the items it names to the end of an ordered list"),
    fault("reference-409", "an illegal reference gets 409 data-missing instead of 400"),
    fault("no-snmp-references", "an SNMP target may name a missing community or user"),
    fault(
        "tenant-frozen",
        "a deployed tenant's image, nodes, address, cryptos and VLANs are fixed",
    ),
    fault("max-nodes-fixed", "a tenant's max-nodes never changes"),
    fault("ordered-ciphers", "SSH cipher lists keep their order instead of being sorted"),
    fault("addresses-as-written", "addresses and domain names keep their spelling"),
    fault("expanded-ipv6", "IPv6 addresses read back uncompressed"),
    fault("no-vlan-ranges", "a trunk range such as 10..12 gets 400"),
    fault("keep-vlan-ranges", "a trunk range reads back as a range instead of single ids"),
    fault("no-proto-default", "a log server's proto has no default"),
    fault("empty-descriptions", "an unset description reads back as empty text"),
    fault("numbers-as-text", "vcpu-cores-per-node and prefix-length read back as strings"),
];
