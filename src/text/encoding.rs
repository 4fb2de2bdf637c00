//! Text is UTF-8. Anything else is named, never guessed at or converted.

#[derive(Debug)]
pub struct Fault {
    /// The offset of the first byte that is not UTF-8.
    pub at: usize,
    pub cause: &'static str,
}

pub fn decode(bytes: Vec<u8>) -> Result<String, Fault> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, 0, ..] | [_, 0, _, 0, ..] = bytes.as_slice() {
        return Err(Fault { at: 0, cause: "it is UTF-16, not UTF-8" });
    }
    let cause = "it is not UTF-8, but perhaps Big5, GBK, Shift_JIS or Windows-1252";
    String::from_utf8(bytes).map_err(|error| Fault { at: error.utf8_error().valid_up_to(), cause })
}
