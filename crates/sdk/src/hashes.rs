//! The hashes from which ARM templates make names. Manifests have them too, so that both agree.

/// A name-based UUID (RFC 4122, version 5), in ARM's own namespace.
pub fn guid(parts: &[String]) -> String {
    const NAMESPACE: u128 = 0x11fb06fb_712d_4ddd_98c7_e71bbd588830;
    let mut hash = sha1_smol::Sha1::from(NAMESPACE.to_be_bytes());
    hash.update(parts.join("-").as_bytes());
    let mut bytes = hash.digest().bytes();
    bytes[6] = bytes[6] & 0x0f | 0x50;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex: String = bytes[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// Thirteen characters of base 32.
pub fn unique_string(parts: &[String]) -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
    let mut hash = murmur_64(parts.join("-").as_bytes());
    let mut text = String::new();
    for _ in 0..13 {
        text.push(ALPHABET[(hash >> 59) as usize].into());
        hash <<= 5;
    }
    text
}

/// MurmurHash3's 128-bit form for 32-bit machines, cut down to two lanes.
fn murmur_64(bytes: &[u8]) -> u64 {
    const FIRST: u32 = 0x239b_961b;
    const SECOND: u32 = 0xab0e_9789;
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
    let low = |bytes| word(bytes).wrapping_mul(FIRST).rotate_left(15).wrapping_mul(SECOND);
    let high = |bytes| word(bytes).wrapping_mul(SECOND).rotate_left(17).wrapping_mul(FIRST);
    let stir = |lane: u32, by, other: u32, added: u32| {
        lane.rotate_left(by).wrapping_add(other).wrapping_mul(5).wrapping_add(added)
    };
    let finish = |mut lane: u32| {
        lane = (lane ^ lane >> 16).wrapping_mul(0x85eb_ca6b);
        lane = (lane ^ lane >> 13).wrapping_mul(0xc2b2_ae35);
        lane ^ lane >> 16
    };

    let (blocks, tail) = bytes.as_chunks::<8>();
    let (mut one, mut two) = (0, 0);
    for block in blocks {
        one = stir(one ^ low(&block[..4]), 19, two, 0x561c_cd1b);
        two = stir(two ^ high(&block[4..]), 13, one, 0x0bca_a747);
    }
    let (first_half, second_half) = tail.split_at(tail.len().min(4));
    one ^= low(first_half) ^ bytes.len() as u32;
    two ^= high(second_half) ^ bytes.len() as u32;
    one = one.wrapping_add(two);
    two = two.wrapping_add(one);
    one = finish(one);
    two = finish(two);
    one = one.wrapping_add(two);
    two = two.wrapping_add(one);
    u64::from(two) << 32 | u64::from(one)
}
