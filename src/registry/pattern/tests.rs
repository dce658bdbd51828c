use super::Piece::{Any, Known, Word};
use super::*;

#[test]
fn java_syntax_keeps_its_meaning() {
    // A pattern, a text that it matches whole, and one that it does not.
    let cases = [
        (r"[\w+=,.@-]{1,4}", "a=b", "é"),
        (r"\d\s\D", "1 a", "٣ a"),
        (r"[\p{L}\p{Z}]{1,256}", "é a", "1"),
        (r"\p{Alnum}\p{Punct}\P{Alpha}\pL\p{IsLatin}", "a$1éé", "é$1éé"),
        (r"[\p{Print}&&[^|:/]]+", "a-b", "a:b"),
        (r"[\w-.]+[a-z0-9-:]", "a-.:", "a/b"),
        (r"[+-\d]", "-", ","),
        (r"[]a][^]]", "]b", "]]"),
        (r"[a[bc]]", "c", "["),
        (r"[@[\]]+", "[]", "a"),
        (r"[a~~b+--]", "~", "d"),
        (r"\$\{a}{b}\<", "${a}{b}<", "a"),
        (r"\Qa.b\E+\.", "a.bb.", "axb."),
        (r"\u0041\x42\x{43}\0104\cI", "ABCD\t", "abcd\t"),
        (r"[\u0020-\uD7FF\uD800\uDC00-\uDBFF\uDFFF]*", "a😀", "\n"),
        (r"(?i)abc(?-i:d)", "ABCd", "ABCD"),
        (r"((?i)[^b-d][X-Z]\p{Lower})e", "AyQe", "CyQe"),
        (r"(?i:é(a)\1)b", "éaAb", "ÉaAb"),
        (r"(a)()()()()()()()()(b)\10\11", "abba1", "aba0a1"),
        (r"(?s).+?", "a\nb", ""),
        (r"(?!aws:)(?=.*\d).*(?<!-)", "a1", "aws:1"),
        (r"[a-z-]+(?<!--|x)(?<=-)", "a-", "a--"),
        (r"\bab\B.", "abc", "ab-"),
        (r"(?<twice>.)\k<twice>(.)\2", "aabb", "aabc"),
        (r"a*+b|(?>c+)c", "aab", "cc"),
        (r"a|b", "b", "ab"),
        (r"^a$", "a", "a\n"),
    ];
    for (source, good, bad) in cases {
        let pattern = Pattern::whole(source);
        assert_eq!((pattern.matches(good), pattern.matches(bad)), (Some(true), Some(false)), "{source}");
    }
}

#[test]
fn a_schema_pattern_matches_anywhere_and_before_a_final_line_break() {
    assert_eq!(Pattern::new("b+").matches("abc"), Some(true));
    assert_eq!(Pattern::new("^a$").matches("a\n"), Some(true));
    assert_eq!(Pattern::new(r"^a\Z").matches("a\n\n"), Some(false));
    assert_eq!(Pattern::new("(?m)^b$").matches("a\nb\nc"), Some(true));
    assert_eq!(Pattern::new("(^a)?b").matches("cb"), Some(true));
}

#[test]
fn malformed_and_costly_patterns_are_unusable() {
    let (deep, long, wide) = ("(".repeat(5000) + &")".repeat(5000), "a".repeat(20_000), r"\p{L}".repeat(100));
    for source in ["(", "a)(b", "[a", "[z-a]", "*", r"\", r"\y", r"\p{Nope}", "(?x)a b", &deep, &long, &wide] {
        let pattern = Pattern::whole(source);
        assert!(!pattern.is_usable() && pattern.matches("a").is_none(), "{source}");
    }
}

#[test]
fn work_is_bounded() {
    let text = "a".repeat(60);
    assert_eq!(Pattern::whole("(a+)+b").matches(&text), Some(false));
    assert_eq!(Pattern::whole("((a{1,1000}){1,1000}){1,1000}").matches(&text), Some(true));
    assert_eq!(Pattern::whole(".{0,262144}").matches(&"a".repeat(100_000)), Some(true));
    assert_eq!(Pattern::new("(?=.*b)").matches(&"a".repeat(5000)), None);
    assert_ne!(Pattern::whole(r"(a|aa)+\1b").matches(&text), Some(true));
}

#[test]
fn known_pieces_can_rule_a_match_out() {
    let could = |source, pieces: &[Piece]| Pattern::new(source).could_match(pieces).unwrap();
    assert!(could("^[a-z-]+$", &[Any, Known("-logs")]));
    assert!(!could("^[a-z-]+$", &[Any, Known("_logs"), Any]));
    assert!(!could("^.{1,4}$", &[Word, Known("logs")]));
    assert!(could("^arn:.+", &[Any]) && !could("^arn:.+", &[Word]));
    assert!(could(
        r"^arn:aws[a-z-]*:iam::\d{12}:role/",
        &[Known("arn:"), Word, Known(":iam::"), Word, Known(":role/a")]
    ));
    assert!(!could("^(?!aws:).*$", &[Known("aws:"), Any]) && could("^(?!aws:).*$", &[Known("aws"), Any]));
    assert!(!could("^.*(?<!-)$", &[Any, Known("-")]) && could("^.*(?<!-)$", &[Known("-"), Any]));
}

fn random_pattern(random: &mut fastrand::Rng, depth: usize) -> String {
    let leaves = ["a", "b", ":", "[ab]", "[^a]", ".", "^", r"\z", r"\b", "(?<!a)", "(?<=b:)", "(?<!ab)"];
    if depth == 0 {
        return random.choice(leaves).unwrap().into();
    }
    let (left, right) = (random_pattern(random, depth - 1), random_pattern(random, depth - 1));
    match random.usize(..9) {
        0 => format!("(?:{left}|{right})"),
        1 => format!("(?:{left}[ab:]){}", random.choice(["*", "+", "?", "{2}", "{1,2}"]).unwrap()),
        2 => format!("(?!{left}){right}"),
        3 => format!("(?={left}){right}"),
        4 => left,
        _ => left + &right,
    }
}

fn random_text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..3)).map(|_| random.choice(['a', 'b', ':']).unwrap()).collect()
}

#[test]
fn the_walk_agrees_with_backtracking_and_holes_never_hide_a_match() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let source = random_pattern(&mut random, 3);
        let (pattern, oracle) = (Pattern::new(&source), fancy_regex::Regex::new(&source).unwrap());
        for _ in 0..30 {
            let parts: Vec<_> = (0..random.usize(..5)).map(|_| random_text(&mut random)).collect();
            let text = parts.concat();
            let expected = oracle.is_match(text.as_str()).unwrap();
            assert_eq!(pattern.matches(&text), Some(expected), "{source} on {text}");

            let pieces: Vec<_> = (parts.iter())
                .map(|part| match random.usize(..4) {
                    0 => Any,
                    1 if !part.is_empty() && !part.contains(':') => Word,
                    _ => Known(part),
                })
                .collect();
            assert!(!expected || pattern.could_match(&pieces) == Some(true), "{source} on {text} as {pieces:?}");
        }
    }
}
