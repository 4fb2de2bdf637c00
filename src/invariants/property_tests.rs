//! Tries the invariants on seeded text.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Pieces of every syntax that we read, separated by `¦`.
const MARKUP: &str = "先備份¦再升級¦これは¦カ\u{3099}¦word ¦the ¦ＡＢ¦１¦e\u{301}¦🙂¦,¦.¦;¦:¦?¦!¦(¦)¦，¦。¦“¦”¦’¦…¦—¦\"¦ ¦ ¦\n¦\n\n¦\n\n¦\r\n¦\t¦    ¦\
    # ¦## ¦- ¦1. ¦> ¦| ¦\n|-|-|\n¦---\n¦+++\n¦a: ¦```¦`¦**¦*¦_¦~~¦$¦$$¦\\¦&amp;¦[¦]¦](a.md#b)¦![¦[1]¦[^a]¦[a]: ¦[[¦]]¦\
    <A>¦</A>¦<A b=\"¦/>¦<div>¦<code>¦<!--¦-->¦{¦}¦{/*¦*/}¦{#id}¦{{<¦>}}¦{%¦%}¦%%¦ ^id¦import A from './a'¦!!! note\n¦=== \"a\"\n¦:::¦\
    https://a.b/¦#tag¦see 04-2¦as of 2026-06¦Sources¦\u{200b}¦\u{feff}";
const SETTINGS: &str = "export default ¦const a = ¦module.exports = ¦import a from './a';¦defineConfig(¦a¦base¦nav¦path¦...¦{¦}¦[¦]¦(¦)¦:¦: ¦,¦=¦ = ¦=>¦?¦\
    '¦\"¦`¦${¦/¦//¦/*¦*/¦\\¦\n¦\n  ¦- ¦&a ¦*a¦!ENV ¦[rules]¦[[collection]]¦1¦字¦*** Add File: ¦rm -rf ¦$(¦|¦<<¦;";

fn text_of(pieces: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('¦').collect::<Vec<_>>()), 0..40)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_page_is_read(choice: u8, source in prop_oneof![4 => text_of(MARKUP), 1 => ".*"]) {
        super::page(choice, &source);
        super::frontmatter(choice, &format!("---\n{source}\n---\n"));
    }

    #[test]
    fn formatting_is_idempotent_and_keeps_structure(choice: u8, source in text_of(MARKUP)) {
        super::format(choice, &source);
    }

    #[test]
    fn any_settings_or_tool_input_is_read(choice: u8, source in text_of(SETTINGS)) {
        super::settings(choice, &source);
        super::tool_input(choice, &source);
    }
}
