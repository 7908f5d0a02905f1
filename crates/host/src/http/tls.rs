//! Which certificates are trusted.

use std::fmt;
use std::sync::{Arc, OnceLock};

use aws_lc_rs::digest::{SHA256, digest};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, OtherError, PeerMisbehaved,
    RootCertStore, SignatureScheme,
};

/// What a target says about its certificate.
#[derive(Debug, Clone, Default)]
pub(crate) struct Trust {
    /// If there are any, its certificate must be one of these, and nothing else about it counts.
    pub pins: Vec<Fingerprint>,
    /// If there are any, the only authorities for the target, and more for any other host.
    pub authorities: Vec<CertificateDer<'static>>,
    pub accepts_any: bool,
}

/// The SHA-256 digest of a whole certificate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fingerprint(Vec<u8>);

impl Fingerprint {
    /// Hex digits in either case, as browsers and `openssl x509 -fingerprint` show them.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace([':', ' '], "");
        let text = text.trim().trim_start_matches("sha256").trim_start_matches("fingerprint=");
        let digits: Vec<_> = text.chars().map(|it| it.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, []) = digits.as_chunks() else { return None };
        let bytes: Vec<_> = pairs.iter().map(|[high, low]| (high * 16 + low) as u8).collect();
        (bytes.len() == SHA256.output_len()).then_some(Self(bytes))
    }

    fn of(certificate: &[u8]) -> Self {
        Self(digest(&SHA256, certificate).as_ref().into())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(|it| format!("{it:02X}")).collect::<Vec<_>>().join(":"))
    }
}

/// Why a handshake was broken off.
#[derive(Debug, thiserror::Error)]
pub(super) enum Distrust {
    #[error(
        "the target's TLS certificate is not trusted ({cause}); name its authority in `ca_file`, \
         or check on the device that this is its certificate and add `tls_fingerprint: {shown}`"
    )]
    Target { cause: String, shown: Fingerprint },
    #[error(
        "the target's TLS certificate is not the one in `tls_fingerprint`; replace that only if \
         the device itself now shows {0}"
    )]
    NotPinned(Fingerprint),
    #[error(
        "the TLS certificate of {host} is not trusted ({cause}); add its authority to the \
         target's `ca_file`"
    )]
    Other { host: String, cause: String },
    #[error(
        "the server did not prove that it holds its TLS certificate's key; it is an impostor, \
         or the key is too weak, as RSA of under 2048 bits is"
    )]
    Unproven,
}

impl Distrust {
    /// The one that is behind an error, if any is.
    pub(super) fn behind<'e>(error: &'e (dyn std::error::Error + 'static)) -> Option<&'e Self> {
        if let Some(Error::InvalidCertificate(CertificateError::Other(other))) =
            error.downcast_ref()
        {
            return other.0.downcast_ref();
        }
        Self::behind(inside(error)?)
    }
}

/// The error behind this one that says that the two sides could agree on nothing.
pub(super) fn no_common_ground<'e>(
    error: &'e (dyn std::error::Error + 'static),
) -> Option<&'e Error> {
    use rustls::AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
    if let Some(
        found @ (Error::PeerIncompatible(_)
        | Error::AlertReceived(HandshakeFailure | InsufficientSecurity | ProtocolVersion)),
    ) = error.downcast_ref()
    {
        return Some(found);
    }
    no_common_ground(inside(error)?)
}

/// The source of an I/O error skips the error that it wraps.
fn inside<'e>(
    error: &'e (dyn std::error::Error + 'static),
) -> Option<&'e (dyn std::error::Error + 'static)> {
    match error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => error.source(),
    }
}

impl From<Distrust> for Error {
    fn from(distrust: Distrust) -> Self {
        CertificateError::Other(OtherError(Arc::new(distrust))).into()
    }
}

/// `target` is the target's host, if that is what this will connect to.
pub(super) fn config(trust: &Trust, target: Option<&str>) -> Result<ClientConfig, Error> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier = Verifier {
        trust: trust.clone(),
        target: target.and_then(|host| ServerName::try_from(host.to_owned()).ok()),
        provider: Arc::clone(&provider),
        system: OnceLock::new(),
    };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let mut config = builder
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    config.alpn_protocols = vec!["http/1.1".into()];
    Ok(config)
}

/// It is also asked about an HTTPS proxy on the way, which the target's pins do not describe.
#[derive(Debug)]
struct Verifier {
    trust: Trust,
    target: Option<ServerName<'static>>,
    provider: Arc<CryptoProvider>,
    system: OnceLock<Result<Arc<dyn ServerCertVerifier>, Error>>,
}

impl Verifier {
    fn authorities(&self, is_target: bool) -> Result<Arc<dyn ServerCertVerifier>, Error> {
        let (own, provider) = (self.trust.authorities.clone(), Arc::clone(&self.provider));
        if is_target && !own.is_empty() {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(own);
            let built = WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build();
            return Ok(built.map_err(|error| Error::General(error.to_string()))?);
        }
        let load = || rustls_platform_verifier::Verifier::new_with_extra_roots(own, provider);
        self.system.get_or_init(|| Ok(Arc::new(load()?))).clone()
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (is_target, shown) = (self.target.as_ref() == Some(name), Fingerprint::of(certificate));
        if is_target && self.trust.pins.contains(&shown) {
            return Ok(ServerCertVerified::assertion());
        } else if is_target && !self.trust.pins.is_empty() {
            return Err(Distrust::NotPinned(shown).into());
        }
        let verdict = (self.authorities(is_target))
            .and_then(|it| it.verify_server_cert(certificate, intermediates, name, ocsp, now));
        verdict.map_err(|error| match in_words(&error) {
            cause if is_target => Distrust::Target { cause, shown }.into(),
            cause => Distrust::Other { host: name.to_str().into(), cause }.into(),
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let mut known = self.provider.signature_verification_algorithms.mapping.iter();
        let (_, algorithms) = (known.find(|(scheme, _)| *scheme == signed.scheme))
            .ok_or(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme)?;
        let key = public_key(certificate)?;
        let key = webpki::RawPublicKeyEntity::try_from(&key).map_err(|_| Distrust::Unproven)?;
        // In TLS 1.2 a scheme does not name its curve.
        let mut verdicts =
            algorithms.iter().map(|it| key.verify_signature(*it, message, signed.signature()));
        let verdict = verdicts.find_map(Result::ok).ok_or(Distrust::Unproven);
        Ok(verdict.map(|()| HandshakeSignatureValid::assertion())?)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let (key, known) =
            (public_key(certificate)?, &self.provider.signature_verification_algorithms);
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key, signed, known)
            .map_err(|_| Distrust::Unproven.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

/// Read as an authority's is, because a factory certificate may be of X.509 version 1.
fn public_key(certificate: &CertificateDer<'_>) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    let anchor = webpki::anchor_from_trusted_cert(certificate);
    Ok(webpki::spki_for_anchor(&anchor.map_err(|_| CertificateError::BadEncoding)?))
}

fn in_words(error: &Error) -> String {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => {
            "its issuer is unknown".into()
        }
        Error::InvalidCertificate(CertificateError::BadSignature) => {
            "no known authority signed it".into()
        }
        Error::InvalidCertificate(CertificateError::Other(other)) => match other.0.downcast_ref() {
            Some(webpki::Error::CaUsedAsEndEntity) => "it is an authority's own".into(),
            Some(webpki::Error::UnsupportedCertVersion) => "it is of X.509 version 1".into(),
            _ => other.to_string(),
        },
        Error::InvalidCertificate(cause) => cause.to_string(),
        Error::General(cause) => cause.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_is_read_as_tools_show_it_and_only_whole() {
        let (fingerprint, shown) = (Fingerprint::of(b"x"), Fingerprint::of(b"x").to_string());
        let bare = shown.replace(':', "").to_lowercase();
        for text in [
            format!("sha256 Fingerprint={shown}\n"),
            format!("SHA256:{bare}"),
            shown.replace(':', " "),
        ] {
            assert_eq!(Fingerprint::parse(&text).as_ref(), Some(&fingerprint), "{text}");
        }
        for text in ["", &bare[1..], &bare[..40], &format!("{bare}0"), &format!("g{}", &bare[1..])]
        {
            assert_eq!(Fingerprint::parse(text), None, "{text}");
        }
    }
}
