package embedtest

import "strings"

// Texts returns texts of the kinds on which tokenizers tend to differ. All are valid UTF-8.
func Texts() []string {
	return []string{
		// Code.
		"func (t *Transport) CloseIdleConnections() {\n\tt.idleMu.Lock()\n\tm := t.idleConn // don't copy\n}\n",
		"def parse_args(argv: list[str] | None = None) -> int:\r\n        return 0x1F + 3.14e-10 * 1234567890\r\n\r\n",
		"<?php echo \"$a->b {$c['d']}\"; ?> <div class=x>&amp;</div> a<<=b>>>c `x` ~/.config/a_b-c.json",
		"HTTPServerError XMLHttpRequest snake_case_name SCREAMING_CASE utf8Decode2x __init__",
		// Prose.
		"Where are idle HTTP connections closed?",
		"It's what they've said: we'll see, I'm sure you'd agree, WE'RE DONE. “Quoted” — and so on… isn’t it",
		// Accents and case.
		"Crème brûlée, naïve façade, Ångström, Việt Nam, Straße, İstanbul, ǅ, ΟΔΥΣΣΕΥΣ, Ёлка",
		"cafe\u0301 a\u0323\u0307 \u0301alone ﬁnal ｆｕｌｌ ½ x² ① ™ ㎒ ｶﾞ",
		// Other scripts.
		"连接池关闭空闲连接。日本語のテキスト、カタカナ。한국어 문장 𠀀𫝀 丽",
		"مرحبا بالعالم ١٢٣ שָׁלוֹם नमस्ते दुनिया สวัสดีครับ",
		// Emoji.
		"ship it 🚀🚀 👩‍👩‍👧‍👦 👍🏽 🇯🇵 ❤️ 1️⃣ a🙂b",
		// Control characters and white space.
		"a\x00b\x01c\x1b[31mred\x7f \u0085 \u00ad soft\u200bzero\u200djoin \ufeffbom \ufffd \ue000 \u202eover",
		" lead  two   three\t\ttabs\n\n\n \u00a0nbsp\u3000wide\u2028line\v\f trail  ",
		"", " ", "\n", "▁ ▁▁a▁",
		// Special tokens, as text.
		"[CLS] a[SEP]b [MASK] [unk] <s>x</s> a <mask> b<mask> <|im_start|>user<|endoftext|> <extra_id_10>",
		// Long words and long texts.
		strings.Repeat("a", 100), strings.Repeat("é", 101), strings.Repeat("Zm9vYmFy", 400),
		strings.Repeat("=", 700), strings.Repeat(" ", 700) + "end", strings.Repeat("語", 700),
		strings.Repeat("the pool closes idle connections ", 200),
		strings.Repeat("characterization internationalization responsibilities ", 200),
		strings.Repeat(strings.Repeat("q", 150)+" ", 60),
	}
}
