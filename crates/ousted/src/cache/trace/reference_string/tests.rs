use crate::cache::trace::tests::{read, read_with, requests_of};
use crate::cache::{PageSize, Trace, TraceOptions};

/// The requests and the notes.
fn typed_with(refs: &str, options: &TraceOptions) -> (String, String) {
    let (summary, requests) = requests_of(Trace::from_refs(refs, options).unwrap()).unwrap();
    (requests, summary.note_texts().join("\n"))
}

fn typed(refs: &str) -> (String, String) {
    typed_with(refs, &TraceOptions::default())
}

fn as_keys() -> TraceOptions {
    TraceOptions { format: "keys".parse().ok(), ..TraceOptions::default() }
}

#[test]
fn punctuation_is_no_part_of_a_page() {
    for refs in [
        "7 10 1 7",
        "7, 10, 1, 7.",
        "7;10;1;7",
        "Reference string: 7, 10, 1, 7.",
        "7，10，1，7。",
        "7、10、1、7",
        "7\u{a0}10\u{2009}1\u{3000}7\u{202f}",
        "7,\u{200b}10,\u{a0}1,7",
        "7 → 10→1 -> 7",
        "7->10-->1->7",
        "7-10-1-7",
        "7—10−1—7",
        "«7 ⇒ 10､1､7»．",
        "7 - 10 – 1 - 7.",
        "[7, 10, 1, 7]",
        "[ 7, 10, 1, 7 ].",
        "(7 10 1 7.)",
        "{7-10-1-7}",
        "<7,10,1,7>",
        "（7，10，1，7）",
        "\"7,10,1,7\"",
    ] {
        assert_eq!(typed(refs), ("7 10 1 7".into(), String::new()), "{refs}");
        for end in ["", "\n", "\r\n\r\n"] {
            assert_eq!(read("t", format!("{refs}{end}")).unwrap().1, "7 10 1 7", "{refs}");
        }
    }
    for wrapped in ["7-10-\n1-7", "7-10\r\n1-7"] {
        assert_eq!(typed(wrapped).0, "7 10 1 7");
    }
    assert_eq!(typed("7\n-1").0, "7 -1");
}

#[test]
fn punctuation_that_belongs_to_a_key_stays() {
    for refs in
        ["user-1 user-2", "5 -3 -3", "-1 2", "1-2 3-4", "(1) (2)", "1. 2. 1.", "1.5 2", "a.b a", "2024-01-x"]
    {
        assert_eq!(typed(refs).0, refs);
    }
}

#[test]
fn a_letter_is_the_operation_only_among_numbers() {
    for refs in [
        "0r 1W 10w",
        "R0 w1 W10",
        "0 1w W10",
        "R 0 W 1 W 10",
        "R\u{a0}0, W 1, W  10",
        "0 r, 1 w, 10 w",
        "R(0) W:1 10(w)",
    ] {
        assert_eq!(typed(refs), ("0,read 1,write 10,write".into(), String::new()), "{refs}");
        assert_eq!(read("t", format!("{refs}\n")).unwrap().1, "0,read 1,write 10,write", "{refs}");
    }
    assert_eq!(typed("(0 1(w))").0, "0,read 1,write");
    assert_eq!(typed("123w").0, "123,write");
    for names in ["car cow", "Q1 R1 S1", "R W R", "1 R 2"] {
        assert_eq!(typed(names).0, names);
    }
}

#[test]
fn a_mark_that_could_be_a_name_is_refused() {
    for refs in ["a 0w b", "A B W0", "0r 1w x"] {
        let error = Trace::from_refs(refs, &TraceOptions::default()).unwrap_err().to_string();
        assert!(error.contains("could be a write or a name") && error.contains("(w)"), "{error}");
        assert_eq!(typed_with(refs, &as_keys()).0, refs);
    }
    assert_eq!(typed("V1 W1 X1").0, "V1 W1 X1");
}

#[test]
fn ranges_and_repeats_stand_for_their_pages() {
    for (refs, pages) in [
        ("1..3 9 3...1 5…5", "1 2 3 9 3 2 1 5"),
        ("08..10, A..C", "08 09 10 A B C"),
        ("W1..2 3..4r 5..6(w)", "1,write 2,write 3,read 4,read 5,write 6,write"),
        ("(1 2)x2", "1 2 1 2"),
        ("[0, (1, 2) × 2, 3].", "0 1 2 1 2 3"),
        ("((1)x2 2..3)x2(4-5)X1 [6]*2", "1 1 2 3 1 1 2 3 4-5 6 6"),
        ("(0 (1 (2)x2)x2)x2", "0 1 2 2 1 2 2 0 1 2 2 1 2 2"),
        ("(1-2)x2", "1 2 1 2"),
        ("(1 2(w))x2", "1,read 2,write 1,read 2,write"),
        ("(R 1 W 2)x2 R 3", "1,read 2,write 1,read 2,write 3,read"),
        ("f(1)x2 ../a", "f(1)x2 ../a"),
    ] {
        assert_eq!(typed(refs).0, pages, "{refs}");
        assert_eq!(read("t", format!("{refs}\n")).unwrap().1, pages, "{refs}");
    }
    assert_eq!(typed("(1..3 9)x2").1, "");
    assert_eq!(read("t", "1..3\n").unwrap().1, "1 2 3");
    assert_eq!(read_with("t", "1..3\n", &as_keys()).unwrap().1, "1..3");
    let (summary, _) = requests_of(Trace::from_refs("(1..7 9)x5000", &as_keys()).unwrap()).unwrap();
    assert_eq!((summary.requests, summary.distinct_keys), (40_000, 8));
}

#[test]
fn shorthand_that_is_too_long_or_unfinished_is_refused() {
    assert!(Trace::from_refs("((1..100)x1000)x1000", &TraceOptions::default()).is_ok());
    for (refs, phrase) in [
        ("((1..100)x1000)x1000 1", "100,000,000"),
        ("0..18446744073709551615", "100,000,000"),
        ("(1 2)x99999999999999999999999", "100,000,000"),
        ("1 ()x999999999", "100,000,000"),
        ("(1 2)x0", "count of 0"),
        ("1, 2, ..., 9", "as in 1..100"),
        ("1 .. 9", "as in 1..100"),
        ("0 1..99999999999999999999999", "as in 1..100"),
    ] {
        let typed = Trace::from_refs(refs, &TraceOptions::default()).and_then(requests_of);
        for error in [typed.unwrap_err(), read("t", refs).unwrap_err()] {
            assert!(error.to_string().contains(phrase), "{refs}: {error}");
        }
    }
}

#[test]
fn numbers_with_0x_are_addresses_as_in_a_file() {
    let paged = TraceOptions { page_size: Some(PageSize::Bytes(64)), ..TraceOptions::default() };
    for (refs, options, pages) in [
        ("0xA248 0xC28A 0xa262", &paged, "649,64 778,64 649,64"),
        ("0xA248", &paged, "649,64"),
        ("0 0x3f..0x40", &paged, "0,64 0,64 1,64"),
        ("W0x1000 R0x1fff", &TraceOptions::default(), "1,4096,write 1,4096,read"),
        ("0x10 0x20", &TraceOptions::default(), "0x10 0x20"),
    ] {
        assert_eq!(typed_with(refs, options).0, pages);
        assert_eq!(read_with("t", refs, options).unwrap().1, pages);
    }
    let error = read_with("t", "0x40 64 0x80", &paged).unwrap_err();
    assert!(error.cure().to_string().contains("--address-base"), "{error}");
}

#[test]
fn a_file_of_many_exercises_is_named_as_one() {
    let cases = "3\n206563488220\n4\n069984777473\n";
    for text in [cases, &format!("2\n{cases}"), &format!("{cases}0\n")] {
        assert!(read("t", text).unwrap().0.note_texts().join("\n").contains("several exercises"), "{text}");
    }
    let error = read("t", "3\n7 0 1 2\n4\n1 2 3 4 1\n").unwrap_err();
    assert!(error.fault().to_string().contains("several exercises"), "{error}");
}

#[test]
fn a_list_of_pages_may_have_ranges() {
    assert_eq!(super::listed_pages("7, 1..2(w)").unwrap(), ["7", "1(w)", "2(w)"]);
    assert!(super::listed_pages("1..10001").is_err());
}

#[test]
fn one_word_is_a_page_for_each_character() {
    for (refs, pages) in
        [("0172", "0 1 7 2"), ("ABCA.", "A B C A"), ("[1213]", "1 2 1 3"), ("абва", "а б в а")]
    {
        let (requests, notes) = typed(refs);
        assert_eq!((&*requests, notes.contains("4 pages, one for each character")), (pages, true));
    }
    for (refs, key) in [("123", "123"), ("12345,", "12345"), ("user:7", "user:7")] {
        assert_eq!(typed(refs).0, key);
    }
    assert_eq!(typed_with("12345", &as_keys()).0, "12345");
    assert_eq!(typed_with("7-0", &as_keys()).0, "7 0");
}

#[test]
fn a_file_of_one_request_stays_one_and_no_guess_is_silent() {
    for (text, requests, phrase) in [
        ("12345\n", "12345", "read as one key"),
        ("user-1,\n", "user-1", "read as one key"),
        ("end.\n", "end.", "read as one key"),
        ("12345", "1 2 3 4 5", "--trace-format keys"),
        ("01723271\n", "0 1 7 2 3 2 7 1", "--trace-format keys"),
        ("2024-01-15\n", "2024 01 15", "--trace-format keys"),
    ] {
        let (summary, found) = read("t", text).unwrap();
        assert_eq!(found, requests);
        assert!(summary.note_texts().join("\n").contains(phrase), "{text}: {:?}", summary.note_texts());
        assert_eq!(read_with("t", text, &as_keys()).unwrap().1.trim_matches('"'), text.trim());
    }
}

#[test]
fn what_may_not_be_a_page_is_named() {
    for (refs, phrase) in [
        ("7 0 1 -1", "even \"-1\""),
        ("Pages: a b a", "even \"Pages:\""),
        ("[a, b, a", "even \"[a\""),
        ("7-0-1 2-0-3", "in place of dashes"),
        ("７ ０ １ 7", "even \"７\""),
        ("7/0/1", "read as one key"),
        ("0x10 0x20", "--address-base 16"),
    ] {
        assert!(typed(refs).1.contains(phrase), "{refs}: {:?}", typed(refs));
    }
    assert_eq!(typed("a b a").1, "");
}

#[test]
fn addresses_are_grouped_into_pages() {
    let in_base = |base, page_size| TraceOptions {
        address_base: Some(base),
        page_size: Some(PageSize::Bytes(page_size)),
        ..TraceOptions::default()
    };
    assert_eq!(typed_with("0100, 0432, 199.", &in_base(10, 100)).0, "1,100 4,100 1,100");
    assert_eq!(typed_with("12345", &in_base(10, 100)).0, "123,100");
    assert_eq!(typed_with("1a3fw 0x200r", &in_base(16, 256)).0, "26,256,write 2,256,read");
    let error = requests_of(Trace::from_refs("100 1a3f", &in_base(10, 100)).unwrap()).unwrap_err();
    assert!(error.cure().to_string().contains("--address-base 16"), "{error}");
}

#[test]
fn a_string_that_is_not_alone_on_one_line_is_never_read_in_silence() {
    for text in [
        "0r\n1w\n0r\n",
        "R0\nW1\n",
        "1..9\n1..9\n",
        "[7,\n0,\n7]\n",
        "7-0-1\n2-0-3\n",
        "3\n7-0-1-2\n",
        "3\n0172327103\n",
    ] {
        assert!(read("t", text).unwrap().0.note_texts().join("\n").contains("alone on one line"), "{text}");
    }
    for text in ["2024-01-15\n2024-01-16\n", "[a]\n[b]\n", "12345678\n12345679\n"] {
        assert_eq!(read("t", text).unwrap().0.note_texts(), [""; 0]);
    }
    for text in ["7 0 1 2\n0 3 0 4\n", "7 1 1 2\n0 3 0 4\n", "7, 0, 1,\n2, 0, 3\n", "A B C\nA D B\n"] {
        let error = read("t", text).unwrap_err();
        assert!(error.cure().to_string().starts_with("if every value is a page, join the lines"), "{error}");
    }
}
