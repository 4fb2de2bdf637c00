//! Text is UTF-8. Anything else is named, never guessed at or converted.

use super::lines::line_start;

pub const PARTLY_UTF16: &str = "from here on it is UTF-16, as PowerShell's `>>` appends it";

#[derive(Debug)]
pub struct Fault {
    /// The offset of the first byte that is not UTF-8.
    pub at: usize,
    pub cause: &'static str,
}

pub fn decode(bytes: &[u8]) -> Result<&str, Fault> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, 0, ..] | [_, 0, _, 0, ..] = bytes {
        return Err(Fault {
            at: 0,
            cause: "it is UTF-16, not UTF-8",
        });
    }
    if let Some(at) = utf16_start(bytes) {
        return Err(Fault {
            at,
            cause: PARTLY_UTF16,
        });
    }
    let cause = "it is not UTF-8, but perhaps Big5, GBK, Shift_JIS or Windows-1252";
    simdutf8::compat::from_utf8(bytes).map_err(|error| Fault {
        at: error.valid_up_to(),
        cause,
    })
}

/// The start of the first line that has the zero bytes of UTF-16. For ASCII text, that is also valid UTF-8.
fn utf16_start(bytes: &[u8]) -> Option<usize> {
    let zero = memchr::memchr_iter(0, bytes).find(|&at| {
        matches!(
            bytes[at.saturating_sub(1)..],
            [b'\n', 0] | [1..=255, 0, 1..=255, 0, ..]
        )
    })?;
    Some(line_start(bytes, zero - 1))
}

/// JavaScript writes half an emoji into JSON as `\ud83d`, which no Rust string can hold. Each such
/// half becomes U+FFFD, which is as long in UTF-16, so columns stay right.
pub fn without_lone_surrogates(mut json: Vec<u8>) -> Vec<u8> {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit_at(&json, at), unit_at(&json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_half_a_surrogate_pair_is_replaced() {
        let json = without_lone_surrogates(br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#.to_vec());
        assert_eq!(
            serde_json::from_slice::<String>(&json).unwrap(),
            "\u{fffd} 😀 \u{fffd} \\ud83d"
        );
    }
    use super::*;

    #[test]
    fn appended_utf16_is_found_where_it_starts() {
        for appended in ["[x](gone.md)\r\n", "備份\r\n", "備份\n", "\u{feff}ab"] {
            let mut bytes = "字\n".as_bytes().to_vec();
            bytes.extend(appended.encode_utf16().flat_map(u16::to_le_bytes));
            let fault = decode(&bytes).unwrap_err();
            assert_eq!((fault.at, fault.cause), (4, PARTLY_UTF16), "{appended:?}");
        }
        assert!(decode(b"Split on \0 or on a tab.\n").is_ok());
    }
}
