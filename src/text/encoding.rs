//! Text is UTF-8. Anything else is named, never guessed at or converted.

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
    let cause = "it is not UTF-8, but perhaps Big5, GBK, Shift_JIS or Windows-1252";
    simdutf8::compat::from_utf8(bytes).map_err(|error| Fault {
        at: error.valid_up_to(),
        cause,
    })
}
